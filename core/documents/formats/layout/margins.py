"""Removes what is printed around the text: running heads, page numbers and line numbers."""

import re
from collections.abc import Sequence
from itertools import pairwise

from core.documents.formats.layout.page import Line, Page, rows_of, usual

_MARGIN = 0.18  # of the page's height
_MOST_ROWS = 3
_LARGEST_HEAD = 1.4  # times the size of the text
_FEWEST_LINE_NUMBERS = 12
_PAGE_NUMBER = re.compile(
    r"[-–—|\s]*(page|p\.)?\s*(\d{1,3}|[ivx]{1,5})(\s*(of|/)\s*\d+)?\s*(쪽|페이지)?[-–—|\s]*",
    re.IGNORECASE,
)


def strip_margins(pages: Sequence[Page]) -> None:
    marginal = [[line for line in page.lines if _in_margin(line, page)] for page in pages]
    stamps = [page.stamps for page in pages]
    largest = _LARGEST_HEAD * usual((line for page in pages for line in page.lines), "size")
    for index, page in enumerate(pages):
        rows = rows_of(page.lines)
        repeated = {
            line
            for row in rows[:_MOST_ROWS] + rows[-_MOST_ROWS:]
            for line in row
            if line in marginal[index] and line.size < largest and _recurs(line, index, marginal)
        }
        heads = {*_running(rows, repeated), *_running(rows[::-1], repeated)}
        numbers = {*_page_numbers(rows, page), *_page_numbers(rows[::-1], page)}
        # Where there is nothing else on the pages, what they repeat is their text.
        _remove(page, numbers if heads == set(page.lines) else heads | numbers)
        _remove(page, set(_line_numbers(page.lines)))
        page.stamps = [stamp for stamp in page.stamps if not _recurs(stamp, index, stamps)]


def _remove(page: Page, unwanted: set[Line]) -> None:
    page.lines = [line for line in page.lines if line not in unwanted]


def _running(rows: list[list[Line]], repeated: set[Line]) -> list[Line]:
    """The outermost rows that nearby pages repeat, as far as a gap parts them from the body."""
    count = 0
    for number, (row, inner) in enumerate(pairwise([*rows, []][: _MOST_ROWS + 1])):
        if 2 * len(repeated.intersection(row)) < len(row) or _align(row, inner):
            break
        if _is_apart(row, inner, 1.6) or abs(row[0].size - inner[0].size) > 0.5:
            count = number + 1
    return [line for row in rows[:count] for line in row]


def _page_numbers(rows: list[list[Line]], page: Page) -> list[Line]:
    return [
        row[0]
        for row, inner in pairwise(rows[:3])
        if len(row) == 1 and _in_margin(row[0], page) and _is_apart(row, inner, 1.6)
        if _PAGE_NUMBER.fullmatch(row[0].text)
    ]


def _in_margin(line: Line, page: Page) -> bool:
    if abs(line.middle) < (0.5 - _MARGIN) * page.height:
        return False
    walls = sum(rule.top < line.middle < rule.bottom for rule in page.rules)
    return walls < 3  # two are a frame, and more are a table


def _is_apart(row: list[Line], other: list[Line], sizes: float) -> bool:
    return not other or abs(other[0].middle - row[0].middle) > sizes * row[0].size


def _align(row: list[Line], other: list[Line]) -> bool:
    """Whether two rows are of one table, whose header is repeated but is no running head."""
    aligned = sum(
        min(abs(a.left - b.left), abs(a.centre - b.centre), abs(a.right - b.right)) < 2
        for a in row
        for b in other
    )
    is_alike = aligned > 1 or len(row) == len(other) > 2
    return is_alike and not _is_apart(row, other, 2.5)


def _recurs(line: Line, index: int, pages: list[list[Line]]) -> bool:
    # Two pages away too, since left and right pages have different heads.
    return any(
        abs(other.middle - line.middle) < line.size and _same_but_for_page(line, other, step)
        for step in (1, -1, 2, -2)
        if 0 <= index + step < len(pages)
        for other in pages[index + step]
    )


def _same_but_for_page(line: Line, other: Line, step: int) -> bool:
    ours, theirs = (re.findall(r"\d{1,9}|[^\W\d]", each.text.lower()) for each in (line, other))
    return len(ours) == len(theirs) and all(
        a == b or (a.isdecimal() and b.isdecimal() and int(b) - int(a) == step)
        for a, b in zip(ours, theirs, strict=True)
    )


def _line_numbers(lines: list[Line]) -> list[Line]:
    """Transcripts and pleadings count their lines from 1, in a column that holds nothing else."""
    first = min(lines, key=lambda line: line.right, default=None)
    if first is None or not first.text.isdecimal():
        return []
    column = sorted((line for line in lines if line.left < first.right), key=lambda x: x.top)
    counts = all(line.text == str(number) for number, line in enumerate(column, start=1))
    return column if counts and len(column) >= _FEWEST_LINE_NUMBERS else []
