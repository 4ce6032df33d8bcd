"""Reading order: a page is cut at the gutters between its columns of prose."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import inf
from operator import attrgetter

from core.documents.formats.layout.page import Line, Rectangle, usual
from core.documents.formats.text import breaks_sentence

_NARROWEST_COLUMN = 9  # in type sizes
_FEWEST_LINES = 3
_TALLEST_CELL = 5  # lines
_MOST_CANDIDATES = 12


def split_columns(parts: list[Rectangle]) -> list[list[Rectangle]]:
    """Lines and tables, given in the source's order, as single columns in reading order."""
    candidates = [(run, x) for x in _left_edges(parts) for run in _beside(parts, x)]
    for run, x in sorted(candidates, key=lambda candidate: -len(candidate[0])):
        trimmed = set(_trim(run, x))
        if found := _side_by_side([part for part in parts if part in trimmed], x):
            left, right = ([p for p in found if (p.left > x) == side] for side in (False, True))
            top, taken = min(part.middle for part in found), set(found)
            above = [part for part in parts if part not in taken and part.middle <= top]
            below = [part for part in parts if part not in taken and part.middle > top]
            regions = filter(None, (above, left, right, below))
            return [column for region in regions for column in split_columns(region)]
    return [parts]


def _left_edges(parts: Sequence[Rectangle]) -> list[float]:
    """Where a gutter could end: just before lines of prose, with something to their left."""
    first_end = min((part.right for part in parts), default=0.0)
    starts = Counter(
        part.left // 2 * 2 - 2
        for part in parts
        if part.left > first_end and (not isinstance(part, Line) or _is_wide(part))
    )
    return sorted(x for x, _ in starts.most_common(_MOST_CANDIDATES))


def _beside(parts: Sequence[Rectangle], x: float) -> Iterator[list[Rectangle]]:
    """The stretches of the page in which nothing crosses `x`."""
    run: list[Rectangle] = []
    for part in sorted(parts, key=attrgetter("middle")):
        if part.left <= x < part.right:
            yield run
            run = []
        else:
            run.append(part)
    yield run


def _trim(run: list[Rectangle], x: float) -> list[Rectangle]:
    """Leave out a masthead or a table that stands apart, above or below the columns."""
    chunks: list[list[Rectangle]] = []
    bottom, gap = -inf, 1.2 * usual(_lines(run), "size")
    for part in sorted(run, key=attrgetter("top")):
        if part.top - bottom > gap:
            chunks.append([])
        chunks[-1].append(part)
        bottom = max(bottom, part.bottom)
    for end in (0, -1):
        while chunks and _stands_apart(chunks[end], x, is_above=end == 0):
            chunks.pop(end)
    return [part for chunk in chunks for part in chunk]


def _stands_apart(chunk: list[Rectangle], x: float, *, is_above: bool) -> bool:
    left, right = _sides(chunk, x)
    is_in_place = not right if is_above else not (left and right)
    return (
        not is_in_place
        and len(left) + len(right) == len(chunk)
        and not any(map(_is_mostly_wide, (left, right)))
    )


def _side_by_side(parts: list[Rectangle], x: float) -> list[Rectangle]:
    """Those of the parts that are two columns of prose, and not the cells of a table."""
    if not _are_level(parts, x):
        return []
    # A table is written row by row. A source that finishes one side first means it as a column.
    turns = [list(turn) for _, turn in groupby(parts, lambda part: part.left > x)]
    if len(turns) <= 3 + len(parts) / 16 and _could_flow(parts, x):
        return parts
    for first, second in pairwise(turns):
        is_tall = first[0].left <= x and len(first) > _TALLEST_CELL
        if is_tall and _are_level(first + second, x) and _could_flow(first + second, x):
            return first + second
    left, right = _sides(parts, x)
    are_both_prose = _is_prose(left) and _is_prose(right)
    return parts if are_both_prose or _ignores(left, right) or _ignores(right, left) else []


def _ignores(side: list[Line], other: list[Line]) -> bool:
    """Whether sentences run on down one side, however much is said beside them on the other."""
    wide = sorted(filter(_is_wide, side), key=attrgetter("top"))
    wrapped = [b for a, b in pairwise(wide) if breaks_sentence(a.text, b.text)]
    accompanied = sum(any(abs(o.middle - w.middle) < w.size / 2 for o in other) for w in wrapped)
    return len(wrapped) > _TALLEST_CELL and _is_prose(wide) and accompanied > 0.6 * len(wrapped)


def _are_level(parts: list[Rectangle], x: float) -> bool:
    right_starts = min((part.top for part in parts if part.left > x), default=inf)
    return any(part.left <= x and part.bottom > right_starts for part in parts)


def _could_flow(parts: list[Rectangle], x: float) -> bool:
    sides = _sides(parts, x)
    has_table = len(_lines(parts)) < len(parts)
    return has_table or any(map(_is_prose, sides)) or all(map(_is_mostly_wide, sides))


def _is_prose(lines: list[Line]) -> bool:
    """Whether most of the text is in wide lines that were wrapped to one width."""
    width = usual(lines, "width")
    full = [line for line in lines if _is_wide(line) and abs(line.width - width) < 0.15 * width]
    return len(full) >= _FEWEST_LINES and _length(full) * 2 >= _length(lines)


def _is_mostly_wide(lines: list[Line]) -> bool:
    return _length(list(filter(_is_wide, lines))) * 3 > _length(lines) * 2


def _is_wide(line: Line) -> bool:
    return line.width >= _NARROWEST_COLUMN * line.size and line.text.count(" ") >= 2


def _sides(parts: Sequence[Rectangle], x: float) -> tuple[list[Line], list[Line]]:
    lines = _lines(parts)
    return [line for line in lines if line.left <= x], [line for line in lines if line.left > x]


def _lines(parts: Sequence[Rectangle]) -> list[Line]:
    return [part for part in parts if isinstance(part, Line)]


def _length(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines)
