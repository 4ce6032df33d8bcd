"""Tables of any format, as rows that can be read alone: "Header: cell; Header: cell"."""

import re
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass
from itertools import chain, count, filterfalse, islice, pairwise, takewhile, zip_longest

from core.documents.blocks import Kind
from core.documents.formats import limits
from core.documents.formats.outline import Outline
from core.documents.formats.placed import Placed, join, tidy

Row = Sequence[str]

_FIGURE = re.compile(r"[\W\d]*\d[\W\d]*")
_LABEL = re.compile(r"[^:]{0,40}:( |$)")
_YEAR = re.compile(r"(19|20)\d\d")
_CAPTION_LEVEL = 100  # below any heading
_LONGEST_CAPTION = 120
_SAMPLE_ROWS = 50


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    columns: int = 1
    rows: int = 1


def spread(rows: Iterable[Iterable[Cell]]) -> list[list[str]]:
    """A grid in which a merged cell's text stands in every place that it covers."""
    listed = [list(row) for row in rows]
    grid: list[dict[int, str]] = [{} for _ in listed]
    places = 0
    for number, cells in enumerate(listed):
        free = filterfalse(grid[number].__contains__, count())
        for cell in cells:
            covered = grid[number : number + max(cell.rows, 1)]
            limits.CELLS.check(places := places + cell.columns * len(covered))
            for column in islice(free, max(cell.columns, 1)):
                for row in covered:
                    row[column] = cell.text
    return [[row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in grid]


def holds_data(rows: Sequence[Sized]) -> bool:
    """A single row or column of cells is only a frame around ordinary text."""
    return len(rows) > 1 and any(len(row) > 1 for row in rows)


def labels_each_row(bold: Sequence[Sequence[bool]]) -> bool:
    """Whether the bold cells run down the left side only, so that the top row is no header."""
    return all(list(row[:2]) == [True, False][: len(row)] for row in bold)


def is_figure(cell: str) -> bool:
    """Whether a cell is a number or a date, as no header is, unless it is a year."""
    return bool(_FIGURE.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def add_table(outline: Outline, rows: Iterable[Row], header_rows: int | None = None) -> None:
    """Add a table. Where the format doesn't say how many rows are its header, find out."""
    filled = filter(any, ([tidy(cell) for cell in row] for row in rows))
    top: list[Row] = list(islice(filled, _SAMPLE_ROWS))
    if header_rows is None:
        top = _lift_captions(outline, top)
        header_rows = _count_header_rows(top)
    if header_rows >= len(top):
        header_rows = 0
    header = [" ".join(_distinct(column)) for column in _columns(top[:header_rows])]
    for row in chain(top[header_rows:], filled):
        if row not in top[:header_rows]:  # printed tables repeat their header
            outline.add(_label(row, header), Kind.ROW)
    outline.close(_CAPTION_LEVEL)


def add_sheet(outline: Outline, rows: Sequence[Row]) -> None:
    """Add a sheet, which may hold several tables with empty rows between them."""
    starts = [n for n in range(3, len(rows)) if not any(rows[n - 1]) and _starts_table(rows, n)]
    for start, end in pairwise([0, *starts, len(rows)]):
        add_table(outline, rows[start:end])


def is_header(row: Row, body: Iterable[Row]) -> bool:
    """Whether a row has only words, and one of them stands over a column of figures."""
    columns = zip(row, _columns(list(body)), strict=False)
    over_figures = any(name and all(map(is_figure, column)) for name, column in columns)
    return over_figures and not any(map(is_figure, row))


def _starts_table(rows: Sequence[Row], number: int) -> bool:
    """Whether a full header follows, perhaps under a title, after rows of figures."""
    if not any(rows[number]) or not any(map(is_figure, chain(*rows[number - 3 : number]))):
        return False
    following = takewhile(any, rows[number : number + 4])
    header, *body = [row for row in following if len(_distinct(row)) > 1] or [[]]
    return is_header(header, body) and len(_distinct(header)) >= len(_distinct(body[0]))


def _lift_captions(outline: Outline, rows: list[Row]) -> list[Row]:
    """Make headings of the titles and remarks above the header, and return the rest."""
    width = max((len(_distinct(row)) for row in rows), default=0)
    for number, row in enumerate(rows):
        cells = _distinct(row)
        labels_later_columns = not row[0] and (len(cells) > 1 or width == 2)
        if len(cells) * 2 > width or labels_later_columns:
            return rows[number:]
        caption = join(cells, " ")
        if len(cells) > 1 or len(caption) > _LONGEST_CAPTION:
            outline.add(caption)
        else:  # on a printed page this is more of a guess, so the words stay quotable
            outline.heading(_CAPTION_LEVEL + number, caption, quotable=isinstance(caption, Placed))
    return []


def _count_header_rows(rows: list[Row]) -> int:
    if not rows:
        return 0
    first = _distinct(rows[0])
    is_form = all(any(map(_LABEL.match, row)) for row in rows[:2])
    is_list = all(len(_distinct(row)) == 1 for row in rows) and len(rows) < _SAMPLE_ROWS
    is_data = any(map(is_figure, first)) and (len(first) <= 2 or is_figure(first[0]))
    if is_form or is_list or is_data:
        return 0
    groups_columns = len(first) < sum(map(bool, rows[0])) or not all(rows[0][1:])
    return 2 if groups_columns and len(rows) > 2 and is_header(rows[1], rows[2:4]) else 1


def _label(row: Row, header: Row) -> str:
    if len(row) > 2 and len(set(row)) == 1 and not is_figure(row[0]):
        return row[0]  # a title merged across the table
    fields: list[str] = []
    for cell, name in zip_longest(row, header, fillvalue=""):
        field = join([name.removesuffix(":"), cell], ": ") if name else cell
        is_merged = fields[-1:] == [field] and not is_figure(cell)
        if cell and not is_merged:
            fields.append(field)
    separator = ": " if not header and len(row) == 2 else "; "  # a label and its value
    pieces: list[str] = []
    for field in fields:
        pieces += [field, " " if field.endswith(":") else separator]
    return join(pieces[:-1])


def _columns(rows: list[Row]) -> Iterable[Row]:
    return zip_longest(*rows, fillvalue="")


def _distinct(cells: Row) -> list[str]:
    return [cell for cell in dict.fromkeys(cells) if cell]
