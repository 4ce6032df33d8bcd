from datetime import date

import pytest
from openpyxl import Workbook

from core.documents.formats import extract
from tests.core.documents.formats.makers import saved, texts

TABLE = "Depot|Manager|Budget\nPorto|João Peña|1250,50\nFaro|Zoë Müller|980,00\n"
ROWS = [
    "Depot: Porto; Manager: João Peña; Budget: 1250,50",
    "Depot: Faro; Manager: Zoë Müller; Budget: 980,00",
]


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", [";", "\t", "|"])
@pytest.mark.parametrize(
    "layout",
    [
        TABLE,
        f"sep=|\n{TABLE}",
        f"Depots, by size\n\n{TABLE}",
        f"Depots||\n||\n{TABLE}",
        TABLE.replace("\n", "\n||\n"),
        TABLE.replace("\n", "|\n"),
    ],
)
def test_tables_as_spreadsheets_save_them(layout, delimiter, encoding):
    content = layout.replace("|", delimiter).replace("\n", "\r\n").encode(encoding)
    assert texts("a.csv", content) == ROWS


def test_quoted_cells_and_korean():
    content = '이름,주소\n김철수,"서울시, 종로구\n1번지"\n'.encode("cp949")
    assert texts("a.csv", content) == ["이름: 김철수; 주소: 서울시, 종로구 1번지"]


def test_a_title_above_the_header_is_the_heading():
    (block,) = extract("a.csv", b"Depots,\nCity,Staff\nPorto,12\n").blocks
    assert (block.headings, block.text) == (("Depots",), "City: Porto; Staff: 12")


def test_a_table_without_a_header_loses_no_row():
    assert texts("a.csv", "Porto,12\nFaro,7\n") == ["Porto: 12", "Faro: 7"]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.256, "0.0%", "25.6%"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (501, "00000", "00501"),
        (0.1 + 0.2, "General", "0.3"),
        (123456789012345, "General", "123456789012345"),
        (date(2024, 3, 5), "d mmm yyyy", "5 Mar 2024"),
        (date(2024, 3, 5), "mm-dd-yy", "2024-03-05"),
    ],
)
def test_cells_read_as_the_sheet_shows_them(value, number_format, shown):
    book = workbook(["Item", "Value"], ["x", value])
    book.active["B2"].number_format = number_format
    assert texts("a.xlsx", saved(book)) == [f"Item: x; Value: {shown}"]


def test_sheets_are_named_and_hidden_ones_left_out():
    book = workbook(["Region", "Depot"], ["North", "Porto"], [None, "Braga"])
    book.active.title = "Depots"
    book.active.merge_cells("A2:A3")
    book.create_sheet("Empty")
    book.create_sheet("Pay").append(["secret"])
    book["Pay"].sheet_state = "hidden"
    assert [(b.headings, b.text) for b in extract("a.xlsx", saved(book)).blocks] == [
        (("Depots",), "Region: North; Depot: Porto"),
        (("Depots",), "Region: North; Depot: Braga"),
    ]


def test_a_second_table_on_a_sheet_has_its_own_header():
    book = workbook(["Depot", "Staff"], ["Porto", 12], [], ["Van", "Seats"], ["Ford", 3])
    assert texts("a.xlsx", saved(book)) == ["Depot: Porto; Staff: 12", "Van: Ford; Seats: 3"]


def test_formulas_that_were_never_calculated_are_reported():
    (note,) = extract("a.xlsx", saved(workbook(["Item", "Sum"], ["x", "=1+2"]))).notes
    assert "formulas with no saved result" in note


def test_equal_neighbours_are_not_taken_for_a_merged_cell():
    book = workbook(["Name", "Drives", "Lifts"], ["Ana", "Yes", "Yes"])
    assert texts("a.xlsx", saved(book)) == ["Name: Ana; Drives: Yes; Lifts: Yes"]
