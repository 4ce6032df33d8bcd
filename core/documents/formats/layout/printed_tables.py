"""Tables found on pages: their continuation on the next page, and their headers."""

from core.documents.formats.layout.hyphens import LineJoiner
from core.documents.formats.layout.page import Cells, Table, overlapped
from core.documents.formats.outline import Outline
from core.documents.formats.tables import add_table, is_header, labels_each_row

_LONGEST_HEADER = 50


def add_printed_table(outline: Outline, table: Table, joiner: LineJoiner) -> None:
    texts = {id(cell): joiner.join(cell) for row in table.rows for cell in row}
    rows = ([texts[id(cell)] for cell in row] for row in table.rows)
    add_table(outline, rows, 0 if _lacks_header(table) else None)


def extend_table(start: Table, rest: Table) -> bool:
    """Add the rows of `rest` to `start`, if it has the same columns and no other header."""
    places = _match_columns(start, rest)
    if not places or _has_new_header(start, rest):
        return False
    for row in rest.rows:
        cells = dict(zip(places, row, strict=True))
        start.rows.append([cells.get(number, []) for number in range(len(start.columns))])
    return True


def _match_columns(start: Table, rest: Table) -> list[int]:
    """Which earlier column each one goes on from. An empty column may be missing."""

    def overlaps(shift: float) -> list[list[int]]:
        return [overlapped((a + shift + 2, b + shift - 2), start.columns) for a, b in rest.columns]

    # The table may have moved to the next column, or to a facing page's margin.
    in_step = sum(number in hits for number, hits in enumerate(overlaps(start.left - rest.left)))
    if len(start.columns) == len(rest.columns) and in_step >= 0.75 * len(rest.columns):
        return list(range(len(rest.columns)))
    places = [hits[0] for hits in overlaps(0) if len(hits) == 1]
    return places if len(set(places)) == len(rest.columns) else []


def _has_new_header(start: Table, rest: Table) -> bool:
    first, *body = map(_words, rest.rows[:4])
    stands_out = _is_bold(rest.rows[0]) and not _is_bold(rest.rows[-1])
    return (stands_out or is_header(first, body)) and first not in map(_words, start.rows[:3])


def _lacks_header(table: Table) -> bool:
    reads_as_text = any(map(_reads_as_text, _words(table.rows[0])[1:]))
    bold = [[_is_bold([cell]) for cell in row if cell] for row in table.rows]
    return not _is_bold(table.rows[0]) and (reads_as_text or labels_each_row(bold))


def _reads_as_text(cell: str) -> bool:
    is_phrase = cell.count(" ") >= 2 and (cell[0].islower() or cell.endswith("."))
    return is_phrase or len(cell) > _LONGEST_HEADER


def _words(row: Cells) -> list[str]:
    return [" ".join(line.text for line in cell) for cell in row]


def _is_bold(row: Cells) -> bool:
    return all(line.is_bold for cell in row for line in cell)
