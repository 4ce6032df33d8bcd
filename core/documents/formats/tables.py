"""Tables of any format, as rows that can be read alone: "Header: cell; Header: cell"."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from core.documents.blocks import Kind
from core.documents.formats.outline import Outline
from core.documents.formats.placed import join, tidy

Row = Sequence[str]

_FIGURE = re.compile(r"[\W\d]*\d[\W\d]*")
_YEAR = re.compile(r"(19|20)\d\d")
_CAPTION_LEVEL = 100  # below any heading
_LONGEST_CAPTION = 120
_SAMPLE_ROWS = 50
_MAX_SPAN = 1000


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    columns: int = 1
    rows: int = 1


def spread(rows: Iterable[Iterable[Cell]]) -> list[list[str]]:
    """A grid in which a merged cell's text stands in every place that it covers."""
    grid: list[list[str]] = []
    hanging: dict[tuple[int, int], str] = {}
    for number, cells in enumerate(rows):
        row: list[str] = []
        for cell in cells:
            while (number, len(row)) in hanging:
                row.append(hanging.pop((number, len(row))))
            for _ in range(min(cell.columns, _MAX_SPAN)):
                for below in range(1, min(cell.rows, _MAX_SPAN)):
                    hanging[number + below, len(row)] = cell.text
                row.append(cell.text)
        while (number, len(row)) in hanging:
            row.append(hanging.pop((number, len(row))))
        grid.append(row)
    return grid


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


def _lift_captions(outline: Outline, rows: list[Row]) -> list[Row]:
    """Make headings of the titles and remarks above the header, and return the rest."""
    width = max((len(_distinct(row)) for row in rows), default=0)
    for number, row in enumerate(rows):
        cells = _distinct(row)
        labels_later_columns = not row[0] and (len(cells) > 1 or width == 2)
        if len(cells) * 2 > width or labels_later_columns:
            return rows[number:]
        caption = join(cells, " ")
        if len(caption) > _LONGEST_CAPTION:
            outline.add(caption)
        else:
            outline.heading(_CAPTION_LEVEL + number, caption)
    return []


def _count_header_rows(rows: list[Row]) -> int:
    if not rows:
        return 0
    first = _distinct(rows[0])
    is_form = all(_distinct(row)[0].endswith(":") for row in rows)
    is_list = all(len(_distinct(row)) == 1 for row in rows) and len(rows) < _SAMPLE_ROWS
    is_data = any(map(is_figure, first)) and (len(first) <= 2 or is_figure(first[0]))
    if is_form or is_list or is_data:
        return 0
    groups_columns = len(first) < sum(map(bool, rows[0])) or not all(rows[0][1:])
    subheads = _distinct(rows[1]) if len(rows) > 2 else []
    return 2 if groups_columns and _are_subheads(subheads, rows[2:]) else 1


def _are_subheads(cells: list[str], body: list[Row]) -> bool:
    """Whether a row of words stands over rows that all hold figures."""
    has_figures = [any(map(is_figure, row)) for row in (cells, *body)]
    return bool(cells) and not has_figures[0] and all(has_figures[1:])


def _label(row: Row, header: Row) -> str:
    fields: list[str] = []
    previous = None
    for cell, name in zip_longest(row, header, fillvalue=""):
        # A cell merged across columns is one object, and is said once.
        if cell and not (cell is previous and len(cell) > 1):
            fields.append(join([name.removesuffix(":"), cell], ": ") if name else cell)
        previous = cell
    pieces: list[str] = []
    for field in fields:
        pieces += [field, " " if field.endswith(":") else "; "]
    return join(pieces[:-1])


def _columns(rows: list[Row]) -> Iterable[Row]:
    return zip_longest(*rows, fillvalue="")


def _distinct(cells: Row) -> list[str]:
    return [cell for cell in dict.fromkeys(cells) if cell]
