"""Pages, as one stream of headings, paragraphs and tables."""

from collections.abc import Iterable, Iterator, Sequence

from core.documents.formats.layout.aligned import lift_aligned_tables
from core.documents.formats.layout.columns import split_columns
from core.documents.formats.layout.hyphens import LineJoiner
from core.documents.formats.layout.margins import strip_margins
from core.documents.formats.layout.page import Line, Page, Rectangle, Table, bounds, usual
from core.documents.formats.layout.paragraphs import Paragraph, paragraphs_of, same_size
from core.documents.formats.layout.printed_tables import add_printed_table, extend_table
from core.documents.formats.layout.ruled import lift_ruled_tables
from core.documents.formats.outline import Outline
from core.documents.formats.text import add_paragraph, starts_item

Item = Paragraph | Table

_LONGEST_HEADING = 150
_SMALLEST_HEADING_LEVEL = 50


def add_pages(outline: Outline, pages: Sequence[Page]) -> None:
    strip_margins(pages)
    lines = [line for page in pages for line in page.lines]
    flow = _Flow(body_size=usual(lines, "size"))
    for page in pages:
        for column in filter(None, split_columns(lift_ruled_tables(page))):
            flow.add_column(list(_items(column, page.rules)))
        flow.add_stamps(page.stamps)

    joiner = LineJoiner(lines)
    for item in flow.items:
        if isinstance(item, Table):
            add_printed_table(outline, item, joiner)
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
            return extend_table(start, rest)
        if isinstance(start, Paragraph) and isinstance(rest, Paragraph):
            is_heading = self.heading_level(start) or self.heading_level(rest)
            return not is_heading and _extend_paragraph(start, rest)
        return False


def _items(column: list[Rectangle], rules: list[Rectangle]) -> Iterator[Item]:
    left, _, right, _ = bounds(column)
    for part in _gather_lines(sorted(column, key=lambda part: part.top)):
        pieces = [part] if isinstance(part, Table) else lift_aligned_tables(part, rules)
        for piece in _gather_lines(pieces):
            yield from [piece] if isinstance(piece, Table) else paragraphs_of(piece, right - left)


def _gather_lines(parts: Iterable[Rectangle]) -> Iterator[Table | list[Line]]:
    lines: list[Line] = []
    for part in parts:
        if isinstance(part, Line):
            lines.append(part)
        elif isinstance(part, Table):
            yield from (lines, part)
            lines = []
    yield lines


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
