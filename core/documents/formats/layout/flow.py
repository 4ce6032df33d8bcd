"""Pages, as one stream of headings, paragraphs and tables."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from core.documents.formats.layout.aligned import lift_aligned_tables
from core.documents.formats.layout.columns import split_columns
from core.documents.formats.layout.hyphens import LineJoiner
from core.documents.formats.layout.margins import strip_margins
from core.documents.formats.layout.page import Line, Page, Rectangle, Table, overlapped, usual
from core.documents.formats.layout.paragraphs import Paragraph, paragraphs_of, same_size
from core.documents.formats.layout.ruled import lift_ruled_tables
from core.documents.formats.outline import Outline
from core.documents.formats.tables import add_table, is_header, labels_each_row
from core.documents.formats.text import add_paragraph, starts_item

Item = Paragraph | Table

_LONGEST_HEADING = 150
_SMALLEST_HEADING_LEVEL = 50


def add_pages(outline: Outline, pages: Sequence[Page]) -> None:
    strip_margins(pages)
    lines = [line for page in pages for line in page.lines]
    flow = _Flow(body_size=usual(lines, "size"))
    for page in pages:
        for column in split_columns(lift_ruled_tables(page)):
            flow.add_column(list(_items(column, page.rules)))
        flow.add_stamps(page.stamps)

    joiner = LineJoiner(lines)
    for item in flow.items:
        if isinstance(item, Table):
            bold = [[_is_bold([cell]) for cell in row if cell] for row in item.rows]
            add_table(outline, _cell_texts(item, joiner), 0 if labels_each_row(bold) else None)
        elif level := flow.heading_level(item):
            outline.heading(level, joiner.join(item.lines), quotable=True)
        else:
            add_paragraph(outline, joiner.join(item.lines))


class _Flow:
    """Mends the paragraphs and tables that the end of a column or page has cut."""

    def __init__(self, body_size: float) -> None:
        self.items: list[Item] = []
        self._body_size = body_size
        self._open: list[Item] = []  # what the next column could continue

    def add_column(self, items: list[Item]) -> None:
        earlier, self._open = self._open, []
        for item in items:
            start = next((other for other in earlier if _are_alike(other, item)), None)
            kept = start if start and self._extend(start, item) else item
            if kept is item:
                self.items.append(item)
            earlier = self._surviving(earlier, item)
            self._open = [*self._surviving(self._open, item), kept]
        if len(items) < 3:  # such as a figure's caption, or a page's footnotes
            self._open += earlier

    def add_stamps(self, stamps: list[Line]) -> None:
        for stamp in stamps:
            stamp.size, stamp.is_bold = self._body_size, False
            self.items.append(Paragraph([stamp], fills_last_line=False))

    def heading_level(self, paragraph: Paragraph) -> int | None:
        text = " ".join(line.text for line in paragraph.lines)
        is_short = len(text) <= _LONGEST_HEADING and sum(map(str.isalpha, text)) > 1
        if not is_short or text.endswith((".", ",", ";")):
            return None
        if paragraph.size > 1.12 * self._body_size:
            return max(_SMALLEST_HEADING_LEVEL - round(paragraph.size), 1)
        is_bold = all(line.is_bold for line in paragraph.lines)
        return (
            _SMALLEST_HEADING_LEVEL if is_bold and paragraph.size > 0.85 * self._body_size else None
        )

    def _surviving(self, candidates: list[Item], item: Item) -> list[Item]:
        """Text goes on past tables and footnotes, and a footnote past text, but nothing else."""
        others = [other for other in candidates if not _are_alike(other, item)]
        if isinstance(item, Table) or self._is_small(item):
            return others
        says_continued = "continued" in item.lines[-1].text.lower()
        return [
            o for o in others if (says_continued if isinstance(o, Table) else self._is_small(o))
        ]

    def _is_small(self, paragraph: Paragraph) -> bool:
        return paragraph.size < 0.92 * self._body_size

    def _extend(self, start: Item, rest: Item) -> bool:
        if isinstance(start, Table) and isinstance(rest, Table):
            return _extend_table(start, rest)
        if isinstance(start, Paragraph) and isinstance(rest, Paragraph):
            is_heading = self.heading_level(start) or self.heading_level(rest)
            return not is_heading and _extend_paragraph(start, rest)
        return False


def _items(column: list[Rectangle], rules: list[Rectangle]) -> Iterator[Item]:
    parts: list[Rectangle] = []
    for is_line, run in groupby(sorted(column, key=lambda part: part.top), _is_line):
        parts += lift_aligned_tables(_lines(list(run)), rules) if is_line else run
    width = max((p.right for p in column), default=0) - min((p.left for p in column), default=0)
    for is_line, run in groupby(parts, _is_line):
        if is_line:
            yield from paragraphs_of(_lines(list(run)), width)
        else:
            yield from (part for part in run if isinstance(part, Table))


def _are_alike(a: Item, b: Item) -> bool:
    if isinstance(a, Paragraph) and isinstance(b, Paragraph):
        return same_size(a.size, b.size)
    return type(a) is type(b)


def _extend_paragraph(start: Paragraph, rest: Paragraph) -> bool:
    text = rest.lines[0].text
    if not start.is_unfinished or starts_item(text):
        return False
    if runs_on := text[0].islower() or start.fills_last_line:
        start.lines += rest.lines
        start.fills_last_line = rest.fills_last_line
    return runs_on


def _extend_table(start: Table, rest: Table) -> bool:
    places = [overlapped((left + 2, right - 2), start.columns) for left, right in rest.columns]
    if len(start.columns) == len(rest.columns):
        shift = rest.left - start.left  # to the next column, or to a facing page's margin
        places = [
            overlapped((a - shift + 2, b - shift - 2), start.columns) for a, b in rest.columns
        ]
        if sum(number in hits for number, hits in enumerate(places)) >= 0.75 * len(places):
            places = [[number] for number in range(len(places))]
    if any(len(hits) != 1 for hits in places) or len({hits[0] for hits in places}) < len(places):
        return False
    first, *body = (_words(row) for row in rest.rows[:4])
    if is_header(first, body) or _is_bold(rest.rows[0]) > _is_bold(rest.rows[-1]):
        if not any(first == _words(row) for row in start.rows[:3]):
            return False
    for row in rest.rows:
        cells = {hits[0]: cell for hits, cell in zip(places, row, strict=True)}
        start.rows.append([cells.get(number, []) for number in range(len(start.columns))])
    return True


def _cell_texts(table: Table, joiner: LineJoiner) -> Iterator[list[str]]:
    for row in table.rows:
        texts = {id(cell): joiner.join(cell) for cell in row}
        yield [texts[id(cell)] for cell in row]


def _words(row: list[list[Line]]) -> list[str]:
    return [" ".join(line.text for line in cell) for cell in row]


def _is_bold(row: list[list[Line]]) -> bool:
    return all(line.is_bold for cell in row for line in cell)


def _is_line(part: Rectangle) -> bool:
    return isinstance(part, Line)


def _lines(parts: list[Rectangle]) -> list[Line]:
    return [part for part in parts if isinstance(part, Line)]
