"""Tables that only their alignment gives away."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.documents.formats.layout.page import (
    Cells,
    Line,
    Rectangle,
    Span,
    Table,
    bounds,
    merge,
    overlapped,
    rows_of,
)
from core.documents.formats.tables import is_figure
from core.documents.formats.text import is_marker

Row = list[Line]

# Distances between baselines, in type sizes.
_WRAPPED = 1.5
_FARTHEST_ROW = 4.0


def lift_aligned_tables(lines: list[Line], rules: list[Rectangle]) -> Iterator[Line | Table]:
    """One column's tables and whole lines, from top to bottom."""
    rows = [_attach_markers(row) for row in rows_of(lines)]
    start = 0
    while start < len(rows):
        run = _aligned_run(rows, start)
        if run and (table := _table(run, rules, is_first=start == 0)):
            yield table
            start += len(run)
        else:
            yield merge(rows[start])
            start += 1


def fill_rows(rows: list[Row], columns: list[Span], rules: Sequence[Rectangle]) -> list[Cells]:
    """Sort lines into cells, taking the lines of a wrapped cell together."""
    cells = [_cells(row, columns) for row in rows]
    pitches = [_pitch(above, row) for above, row in pairwise(rows)]
    parted = [
        pitch > max(_WRAPPED, 1.15 * min(pitches)) or pitch > 1.8 or _is_ruled_off(a, b, rules)
        for pitch, (a, b) in zip(pitches, pairwise(rows), strict=True)
    ]
    # Where most rows are set apart by space or rules, lines that are not belong together.
    is_paced = sum(parted) >= max(2, len(parted) / 4)
    table = cells[:1]
    for row, pitch, is_parted in zip(cells[1:], pitches, parted, strict=True):
        is_close = is_paced or pitch < 0.9  # or is a line of a cell that is centred in its row
        if not is_parted and _continues(table[-1], row, columns, is_close=is_close):
            table[-1] = [above + cell for above, cell in zip(table[-1], row, strict=True)]
        else:
            table.append(row)
    return table


def _continues(above: Cells, row: Cells, columns: list[Span], *, is_close: bool) -> bool:
    ends = [*(left for left, _ in columns[1:]), columns[-1][1]]
    pairs = [(a[-1], b[0], end) for a, b, end in zip(above, row, ends, strict=True) if a and b]
    if any(is_figure(upper.text) and is_figure(lower.text) for upper, lower, _ in pairs):
        return False
    could_wrap = all(upper.leaves_no_room(lower, end) for upper, lower, end in pairs)
    if is_close:
        return could_wrap or not (all(row) and all(above))
    lacks_figures = _has_figure(above[1:]) and not _has_figure(row[1:])
    lacks_words = any(a and not b and not _has_figure([a]) for a, b in zip(above, row, strict=True))
    starts_record = row[0] and any(row[1:]) and not row[0][0].text[0].islower()
    return could_wrap and not all(row) and (not starts_record or (lacks_figures and lacks_words))


def _has_figure(cells: Cells) -> bool:
    return any(is_figure(line.text) for cell in cells for line in cell)


def _aligned_run(rows: list[Row], start: int) -> list[Row]:
    """The rows from here on that leave the same gaps open."""
    if len(rows[start]) < 2:
        return []
    run, columns = [rows[start]], _columns([rows[start]])
    for row in rows[start + 1 :]:
        bridges = sum(len(overlapped((line.left, line.right), columns)) > 1 for line in row)
        if bridges * 3 > len(row) or _pitch(run[-1], row) > _FARTHEST_ROW:
            break
        if len(row) == 1 and row[0].left < columns[0][1] and _is_set_off(run, row):
            break
        run.append(row)
        columns = _columns([row], columns) if len(row) <= len(columns) else _columns(run)
    while len(run[-1]) == 1 and not _hangs_from(run[-2], run[-1], columns):
        run.pop()
    return run


def _is_set_off(run: list[Row], row: Row) -> bool:
    """Whether a line has larger type, or more space above it, than the table's rows have."""
    spacing = max((_pitch(a, b) for a, b in pairwise(run[-6:])), default=_WRAPPED)
    is_larger = row[0].size > 1.15 * run[-1][0].size
    return is_larger or _pitch(run[-1], row) > max(1.15 * spacing, _WRAPPED)


def _hangs_from(above: Row, row: Row, columns: list[Span]) -> bool:
    is_later_cell = row[0].left > columns[0][1]
    return _pitch(above, row) < _WRAPPED and (is_later_cell or row[0].text[0].islower())


def _table(run: list[Row], rules: list[Rectangle], *, is_first: bool) -> Table | None:
    columns = _columns(run)
    split = [row for row in run if len(row) > 1]
    if len(columns) < 2 or (len(split) == 1 and not (is_first and len(columns) > 2)):
        return None  # but one row at the top of a page may be the end of a table
    # Justified lines have wide gaps too, but the gaps don't stay open for long.
    fitting = sum(all(len(cell) <= 1 for cell in _cells(row, columns)) for row in split)
    gutter = max(right[0] - left[1] for left, right in pairwise(columns)) / run[0][0].size
    if fitting < 0.6 * len(split) or gutter * fitting < 2.5:
        return None
    lines = [line for row in run for line in row]
    columns = _pair_headers(columns, run)
    return Table(*bounds(lines), columns, fill_rows(run, columns, rules))


def _columns(rows: list[Row], known: Sequence[Span] = ()) -> list[Span]:
    """The fullest rows go first, so that a cell across two columns doesn't make them one."""
    columns = list(known)
    for row in sorted(rows, key=len, reverse=True):
        for line in row:
            hits = overlapped((line.left, line.right), columns)
            if not hits:
                columns.append((line.left, line.right))
            elif len(hits) == 1:
                left, right = columns[hits[0]]
                columns[hits[0]] = (min(left, line.left), max(right, line.right))
    return sorted(columns)


def _pair_headers(columns: list[Span], run: list[Row]) -> list[Span]:
    """A header set to the left may not overlap the figures set to the right beneath it."""
    header, *body = (_cells(row, columns) for row in run)
    uses = [(bool(cell), any(row[n] for row in body)) for n, cell in enumerate(header)]
    only_header, only_body = (True, False), (False, True)
    paired: list[Span] = []
    for n, (left, right) in enumerate(columns):
        is_other_half = set(uses[max(n - 1, 0) : n + 1]) == {only_header, only_body}
        if is_other_half and paired[-1] == columns[n - 1]:
            left = paired.pop()[0]
        paired.append((left, right))
    return paired


def _cells(row: Row, columns: list[Span]) -> Cells:
    cells: Cells = [[] for _ in columns]
    for line in row:
        hits = overlapped((line.left + 1, line.right), columns)
        cells[hits[0] if hits else 0].append(line)
    return cells


def _attach_markers(row: Row) -> Row:
    """A bullet or a currency sign stands apart from its text, but is not a cell."""
    attached: Row = []
    for line in row:
        mark = attached[-1].text if attached else ""
        if mark in ("$", "€", "£", "₩") or (len(row) == 2 and is_marker(mark)):
            attached[-1] = merge([attached[-1], line])
        else:
            attached.append(line)
    return attached


def _pitch(above: Row, below: Row) -> float:
    return (below[0].middle - above[0].middle) / min(above[0].size, below[0].size)


def _is_ruled_off(above: Row, below: Row, rules: Sequence[Rectangle]) -> bool:
    return any(
        above[0].middle < rule.top and rule.bottom < below[0].middle
        for rule in rules
        if rule.left < below[0].centre < rule.right
    )
