"""PowerPoint presentations: text, tables, charts and speaker's notes."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape
from pptx.slide import Slide

from core.documents.blocks import Kind
from core.documents.formats.archive import open_zip
from core.documents.formats.office.xlsx import display
from core.documents.formats.outline import Outline
from core.documents.formats.tables import Cell, add_table, is_figure, spread
from core.documents.formats.text import add_paragraph

Shape = Any  # python-pptx's many shape classes tell what they hold by flags, not by type

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)


def read(content: bytes, outline: Outline) -> None:
    open_zip(content)
    for number, slide in enumerate(Presentation(BytesIO(content)).slides, start=1):
        if slide.element.get("show") not in ("0", "false"):
            outline.page = number
            _add_slide(outline, slide, number)


def _add_slide(outline: Outline, slide: Slide, number: int) -> None:
    title = slide.shapes.title
    words = title.text_frame.text.replace("\v", " ").strip() if title else ""
    outline.label(1, f"Slide {number}: {words}" if words else f"Slide {number}")
    outline.add(words)
    for shape in _in_reading_order(slide.shapes):
        if shape.has_text_frame and shape != title:
            _add_text(outline, shape)
        elif getattr(shape, "has_table", False):
            add_table(outline, spread(map(_cells, shape.table.rows)))
        elif getattr(shape, "has_chart", False):
            _add_chart(outline, shape.chart)
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
        for paragraph in notes.paragraphs:
            add_paragraph(outline, paragraph.text)


def _in_reading_order(shapes: Iterable[Shape]) -> Iterator[Shape]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if shape.element.xpath("./*/p:cNvPr[@hidden='1']"):
            continue
        yield from _in_reading_order(shape.shapes) if isinstance(shape, GroupShape) else [shape]


def _add_text(outline: Outline, shape: Shape) -> None:
    role = shape.placeholder_format.type if shape.is_placeholder else None
    paragraphs = [paragraph for paragraph in shape.text_frame.paragraphs if paragraph.text.strip()]
    number = 0
    for paragraph in [] if role in _FURNITURE else paragraphs:
        if paragraph._p.xpath("a:pPr/a:buAutoNum"):
            number += 1
            outline.add(f"{number}. {paragraph.text}", Kind.ITEM)
        elif paragraph._p.xpath("a:pPr/a:buChar") or (role in _BULLETED and len(paragraphs) > 1):
            outline.add(paragraph.text, Kind.ITEM)
        else:
            add_paragraph(outline, paragraph.text)


def _cells(row: Any) -> list[Cell]:
    cells = [cell for cell in row.cells if not cell.is_spanned]
    return [Cell(cell.text, cell.span_width, cell.span_height) for cell in cells]


def _add_chart(outline: Outline, chart: Any) -> None:
    """Read from the XML, since python-pptx raises on the kinds of chart that it can't draw."""
    outline.add("".join(chart.element.xpath("c:chart/c:title//a:t/text()")))
    rows: dict[str, dict[int, str]] = {}
    all_series = chart.element.xpath(".//c:ser")
    for column, series in enumerate(all_series, start=1):
        categories = _points(series, "cat")
        for index, value in _points(series, "val").items():
            rows.setdefault(index, {0: categories.get(index, "")})[column] = value
    header = ["", *("".join(series.xpath("c:tx//c:v/text()")) for series in all_series)]
    body = [[row.get(column, "") for column in range(len(header))] for row in rows.values()]
    add_table(outline, [header, *body], header_rows=int(any(header)))


def _points(series: Any, axis: str) -> dict[str, str]:
    number_format = "".join(series.xpath(f"c:{axis}//c:numCache/c:formatCode/text()"))
    points = {point.get("idx"): point[0].text or "" for point in series.xpath(f"c:{axis}//c:pt")}
    if not number_format:
        return points
    return {
        index: display(float(text), number_format) if is_figure(text) else text
        for index, text in points.items()
    }
