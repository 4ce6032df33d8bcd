"""Excel workbooks, with each cell as the sheet shows it."""

import re
import warnings
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from xlfmt import format_value

from core.documents.formats import limits
from core.documents.formats.archive import open_zip, read_entry
from core.documents.formats.outline import Outline
from core.documents.formats.tables import add_sheet

# Excel shows these two in the viewer's own date order, so we choose the one that all read alike.
_REGIONAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}
_MERGED_RANGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCALCULATED = re.compile(rb"</f>(<v ?/>|<v></v>)?</c>")


def read(content: bytes, outline: Outline) -> None:
    archive = open_zip(content)
    with warnings.catch_warnings(action="ignore"):  # about features that saving would lose
        workbook = load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)
        cells = 0
        for sheet in workbook.worksheets:
            if sheet.sheet_state == "visible":
                cells += _add_worksheet(outline, sheet, archive, cells)


def rows(content: bytes) -> list[list[str]]:
    """Those of the first sheet."""
    workbook = load_workbook(BytesIO(content), data_only=True, keep_links=False)
    return [_displayed(row) for row in workbook.worksheets[0].iter_rows()]


def display(value: object, number_format: str) -> str:
    if isinstance(value, str):
        return value
    if type(value) is int and number_format == "General":
        return str(value)  # in full, where a narrow column would show 1.23457E+11
    return str(format_value(value, _REGIONAL_DATES.get(number_format, number_format))).strip()


def _add_worksheet(outline: Outline, sheet: Any, archive: ZipFile, earlier_cells: int) -> int:
    # openpyxl's streaming mode reports neither merged cells nor formulas without a result.
    xml = read_entry(archive, archive.getinfo(sheet._worksheet_path))
    cells = xml.count(b"</c>")
    limits.CELLS.check(earlier_cells + cells)
    if _UNCALCULATED.search(xml):
        outline.notes.append(
            f"Sheet {sheet.title} has formulas with no saved result;"
            " open it in a spreadsheet program and save it again."
        )
    sheet.reset_dimensions()  # some writers state them wrongly
    rows = [_displayed(row) for row in sheet.iter_rows()]
    for merged in _MERGED_RANGE.findall(xml):
        _fill(rows, merged.decode())
    outline.label(1, sheet.title)
    add_sheet(outline, rows)
    return cells


def _displayed(row: Any) -> list[str]:
    cells = ["" if c.value is None else display(c.value, c.number_format) for c in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _fill(rows: list[list[str]], merged: str) -> None:
    left, top, right, bottom = (edge or 1 for edge in range_boundaries(merged))
    covered = rows[top - 1 : bottom]
    if covered and len(covered[0]) >= left:
        text = covered[0][left - 1]
        for row in filter(None, covered):
            row += [""] * (right - len(row))
            row[left - 1 : right] = [text] * (right - left + 1)
