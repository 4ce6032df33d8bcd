from io import BytesIO

import pytest
from pypdfium2 import PdfDocument
from reportlab.platypus import SimpleDocTemplate, Table

from core.documents.formats import extract, render_page
from core.errors import NotFoundError
from tests.core.documents.formats.makers import ink_inside, lines, pdf, saved, texts

LEFT = [
    "Every depot keeps a record of all the goods",
    "that arrive there, and of the people who have",
    "signed for them, so that the yearly audit can",
    "follow each parcel from the gate right through",
]
RIGHT = [
    "to the shelf on which it was put, and then on",
    "to the van that took it away again, without any",
    "need to ask the staff what they can remember",
    "about a day that was many long months ago.",
]
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]


def table_pdf(rows, style=(), **options):
    SimpleDocTemplate(file := BytesIO()).build([Table(rows, style=style, **options)])
    return file.getvalue()


@pytest.mark.parametrize("is_written_across", [False, True])
def test_columns_are_read_one_after_the_other(is_written_across):
    drawings = [
        lines(text, x=x, y=120 + 14 * row)
        for x, column in [(60, LEFT), (320, RIGHT)]
        for row, text in enumerate(column)
    ]
    if is_written_across:
        drawings = [drawings[n // 2 + n % 2 * 4] for n in range(8)]
    assert texts("a.pdf", pdf(drawings)) == [" ".join(LEFT + RIGHT)]


def test_a_sentence_crosses_a_footnote_a_page_number_and_a_running_head():
    head = lines("Depot manual", y=40)
    first = [head, lines(*LEFT, y=640), lines("See the annex.", y=720, size=8), lines("1", y=770)]
    content = pdf(first, [head, lines(*RIGHT), lines("2", y=770)])
    sentence, footnote = extract("a.pdf", content).blocks
    assert (sentence.text, footnote.text) == (" ".join(LEFT + RIGHT), "See the annex.")
    pages = [sentence.boxes["page"][sentence.text.index(word)] for word in ("gate", "shelf")]
    assert (sentence.page, pages) == (1, [1, 2])


def test_pages_that_differ_only_in_their_figures_keep_their_text():
    facts = [f"Room {number} has the code {number * 17}." for number in range(1, 5)]
    assert texts("a.pdf", pdf(*([lines(fact, y=50)] for fact in facts))) == facts


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("docu-", "ment", "document"),
        ("hand-", "book", "handbook"),
        ("well-", "known", "well-known"),
        ("FAA-", "approved", "FAA-approved"),
        ("Rolls-", "Royce", "Rolls-Royce"),
        ("pre-", "and post-war", "pre- and post-war"),
    ],
)
def test_hyphens_at_the_end_of_a_line(end, start, joined):
    content = pdf([lines(f"This is what they call the {end}", f"{start} one.")])
    assert texts("a.pdf", content) == [f"This is what they call the {joined} one."]


def test_headings_are_guessed_from_type_and_stay_quotable():
    page = [
        lines("Depot manual", y=80, size=20),
        lines("Records", y=110, font="Helvetica-Bold"),
        lines(*LEFT, y=130),
    ]
    title, heading, body = extract("a.pdf", pdf(page)).blocks
    assert (title.text, heading.text) == body.headings == ("Depot manual", "Records")


def test_a_transcript_loses_its_line_numbers():
    page = [lines(*map(str, range(1, 21)), x=30), lines(*LEFT, *RIGHT)]
    assert texts("a.pdf", pdf(page)) == [" ".join(LEFT + RIGHT)]


@pytest.mark.parametrize("style", [GRID, ()], ids=["ruled", "borderless"])
@pytest.mark.parametrize("repeated", [0, 1])
def test_rows_carry_a_header_from_an_earlier_page(style, repeated):
    rows = [[f"Depot {n}", f"Agent {n}", n * 7 if n % 5 else ""] for n in range(1, 100)]
    content = table_pdf([["Site", "Manager", "Staff"], *rows], style, repeatRows=repeated)
    blocks = extract("a.pdf", content).blocks
    assert [block.text for block in blocks] == [
        f"Site: {site}; Manager: {manager}" + (f"; Staff: {staff}" if staff else "")
        for site, manager, staff in rows
    ]
    assert set(blocks[-1].boxes["page"]) == {blocks[-1].page} == {3}


@pytest.mark.parametrize("style", [GRID, ()], ids=["ruled", "borderless"])
def test_a_wrapped_cell_stays_in_its_row(style):
    rows = [
        ["Site", "Duty", "Staff"],
        ["Porto", "Checks all goods\non arrival", 4],
        ["Faro", "Rests", 2],
    ]
    assert texts("a.pdf", table_pdf(rows, style)) == [
        "Site: Porto; Duty: Checks all goods on arrival; Staff: 4",
        "Site: Faro; Duty: Rests; Staff: 2",
    ]


def test_a_cell_merged_down_a_ruled_table_is_in_each_row():
    rows = [["Region", "Site"], ["North", "Porto"], ["", "Braga"]]
    content = table_pdf(rows, [*GRID, ("SPAN", (0, 1), (0, 2))])
    assert texts("a.pdf", content) == ["Region: North; Site: Porto", "Region: North; Site: Braga"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_boxes_lie_on_the_ink_of_a_turned_and_cropped_page(rotation):
    document = PdfDocument(pdf([lines(*LEFT[:2], x=100, y=200)]))
    document[0].set_cropbox(50, 100, 500, 700)
    document[0].set_rotation(rotation)
    content = saved(document)
    (block,) = extract("a.pdf", content).blocks
    picture = render_page("a.pdf", content, 1)
    assert block.text == " ".join(LEFT[:2])
    assert len(block.boxes) == len(block.text)
    assert picture.width == pytest.approx(1200, abs=1)
    assert ink_inside(picture, block.boxes) > 0.99


def test_boxes_stay_with_their_characters_through_clean_up():
    content = pdf(
        [lines("A   very  long and rather dull docu-", "ment"), lines("ends", x=95, y=133.75)]
    )
    (block,) = extract("a.pdf", content).blocks
    only_word = render_page("a.pdf", pdf([lines("ends", x=95, y=133.75)]), 1)
    assert block.text == "A very long and rather dull document ends"
    assert ink_inside(only_word, block.boxes[-4:]) > 0.99


def test_a_page_that_is_not_there():
    with pytest.raises(NotFoundError):
        render_page("a.pdf", pdf([lines("One.")]), 2)


def test_words_parted_only_by_letter_spacing():
    def draw(canvas):
        canvas.drawString(60, 600, "an inde")
        canvas.drawString(60 + canvas.stringWidth("an inde"), 600, "xi", charSpace=3)
        canvas.drawString(63 + canvas.stringWidth("an indexi"), 600, "nto", charSpace=0)

    assert texts("a.pdf", pdf([draw])) == ["an index into"]


def test_a_figure_printed_close_to_the_next_cell():
    def draw(canvas):
        for y, site, staff, manager in [
            (686, "Porto", "12", "Ana Silva"),
            (672, "Faro", "7", "Rui"),
        ]:
            canvas.drawString(60, y, site)
            canvas.drawRightString(196, y, staff)
            canvas.drawString(200, y, manager)

    header = [
        lines(name, x=x, y=100) for name, x in [("Site", 60), ("Staff", 160), ("Run by", 200)]
    ]
    assert texts("a.pdf", pdf([*header, draw])) == [
        "Site: Porto; Staff: 12; Run by: Ana Silva",
        "Site: Faro; Staff: 7; Run by: Rui",
    ]
