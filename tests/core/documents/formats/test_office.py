import docx
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from core.documents.blocks import Block, Kind
from core.documents.formats import extract
from tests.core.documents.formats.makers import saved, texts, zipped

HANDBOOK = [
    Block("You get 15 days.", headings=("Leave",)),
    Block("1. Ask", Kind.ITEM, ("Leave",)),
    Block("Then:", headings=("Leave",)),
    Block("2. Go", Kind.ITEM, ("Leave",)),
    Block("Region: North; Depot: Porto", Kind.ROW, ("Leave",)),
    Block("Region: North; Depot: Braga", Kind.ROW, ("Leave",)),
]


def word_handbook():
    document = docx.Document()
    document.add_heading("Leave")
    paragraph = document.add_paragraph("You get ")
    for change in (
        "<w:del {}><w:r><w:t>10</w:t></w:r></w:del>",
        "<w:ins {}><w:r><w:t>15</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    paragraph.add_run("hidden").font.hidden = True
    document.add_comment(paragraph.add_run(" days."), "a remark")
    for text, style in [("Ask", "List Number"), ("Then:", None), ("Go", "List Number")]:
        document.add_paragraph(text, style)
    table = document.add_table(3, 2)
    table.cell(1, 0).merge(table.cell(2, 0)).text = "North"
    table.cell(0, 0).text = "Region"
    for row, text in enumerate(["Depot", "Porto", "Braga"]):
        table.cell(row, 1).text = text
    return saved(document)


def open_document_handbook():
    content = """<document-content xmlns="urn:any">
    <list-style name="L"><list-level-style-number level="1" num-format="1" num-suffix="."/>
    </list-style><body><text><tracked-changes><p>10</p></tracked-changes>
    <h outline-level="1">Leave</h>
    <p>You get<s/><span>15</span><annotation><p>a remark</p></annotation> days.</p>
    <list style-name="L"><list-item><p>Ask</p></list-item></list><p>Then:</p>
    <list style-name="L" continue-numbering="true"><list-item><p>Go</p></list-item></list>
    <table><table-row><table-cell><p>Region</p></table-cell><table-cell><p>Depot</p></table-cell>
    </table-row><table-row><table-cell number-rows-spanned="2"><p>North</p></table-cell>
    <table-cell><p>Porto</p></table-cell></table-row>
    <table-row><covered-table-cell/><table-cell><p>Braga</p></table-cell></table-row></table>
    </text></body></document-content>"""
    return zipped({"content.xml": content})


def rich_text_handbook():
    return rb"""{\rtf1\ansi{\fonttbl{\f0\fcharset0 Arial;}}{\header Acme\par}
    \pard\outlinelevel0 Leave\par
    \pard You get {\deleted 10}15{\v hidden}{\*\annotation a remark} days.\par
    {\listtext 1.\tab}Ask\par Then:\par {\listtext 2.\tab}Go\par
    \pard\intbl Region\cell Depot\cell\row North\cell Porto\cell\row North\cell Braga\cell\row}"""


@pytest.mark.parametrize(
    ("name", "make"),
    [("a.docx", word_handbook), ("a.odt", open_document_handbook), ("a.rtf", rich_text_handbook)],
)
def test_word_processors_give_the_same_blocks_without_deletions_or_comments(name, make):
    assert extract(name, make()).blocks == HANDBOOK


def test_rich_text_in_code_pages_and_unicode():
    content = rb"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f1\fnil\fcharset129 Gulim;}}
    caf\'e9 {\f1 \'bf\'ac\'c2\'f7} \u-10179?\u-8704? \{x\}\par}"""
    assert texts("a.rtf", content) == ["café 연차 😀 {x}"]


def test_a_word_title_heads_the_document_and_can_be_quoted():
    document = docx.Document()
    document.add_heading("Handbook", level=0)
    document.add_heading("Leave")
    document.add_paragraph("Ask first.")
    assert extract("a.docx", saved(document)).blocks == [
        Block("Handbook", headings=("Handbook",)),
        Block("Ask first.", headings=("Handbook", "Leave")),
    ]


def test_slides_keep_their_numbers_when_one_is_hidden():
    show = pptx.Presentation()
    hidden, slide = (show.slides.add_slide(show.slide_layouts[5]) for _ in range(2))
    hidden.shapes.title.text = "Secret"
    hidden.element.set("show", "0")
    slide.shapes.title.text = "Sales"
    data = CategoryChartData(number_format="0%")
    data.categories = ["Porto"]
    data.add_series("Growth", [0.25])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 9_000_000, 100, 100, data)
    slide.shapes.add_textbox(0, 5_000_000, 100, 100).text = "A good year."
    slide.notes_slide.notes_text_frame.text = "Thank Ana."

    blocks = extract("a.pptx", saved(show)).blocks
    assert [b.text for b in blocks] == ["Sales", "A good year.", "Porto; Growth: 25%", "Thank Ana."]
    assert {(block.page, block.headings) for block in blocks} == {(2, ("Slide 2: Sales",))}
