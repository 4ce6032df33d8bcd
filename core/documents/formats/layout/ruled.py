"""Tables whose cells are drawn."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from core.documents.formats.layout.aligned import fill_rows
from core.documents.formats.layout.page import Cells, Line, Page, Rectangle, Table, bounds, rows_of
from core.documents.formats.tables import is_figure

_SLACK = 3.0  # points by which rules may miss each other
_TALLEST_CELL = 30  # lines; more, and the rules are between a newspaper's columns


def lift_ruled_tables(page: Page) -> list[Rectangle]:
    """The page's lines, with a table in place of those inside each grid."""
    parts: list[Rectangle] = [*page.lines]
    for grid in sorted(_grids(page.rules), key=lambda grid: grid.width):
        inside = [part for part in parts if isinstance(part, Line) and grid.holds(part)]
        if table := grid.table(inside):
            position, taken = parts.index(inside[0]), set(inside)
            parts[position] = table
            parts = [part for part in parts if part not in taken]
    return parts


def join_rules(pieces: list[Rectangle]) -> list[Rectangle]:
    """Join rules that were drawn one cell at a time."""
    level = [(r.middle, r.left, r.right) for r in pieces if not r.is_upright]
    upright = [(r.centre, r.top, r.bottom) for r in pieces if r.is_upright]
    return [Rectangle(start, y, end, y) for y, start, end in _joined(level)] + [
        Rectangle(x, start, x, end) for x, start, end in _joined(upright)
    ]


class _Grid(Rectangle):
    def __init__(self, rules: list[Rectangle]) -> None:
        super().__init__(*bounds(rules))
        self._upright = [rule for rule in rules if rule.is_upright]
        self._level = [rule for rule in rules if not rule.is_upright]
        self._xs = _distinct([self.left, self.right, *(rule.left for rule in self._upright)])
        self._ys = _distinct([self.top, self.bottom, *(rule.top for rule in self._level)])

    def table(self, lines: list[Line]) -> Table | None:
        if len(self._xs) < 3 or len(self._ys) < 3:
            return None
        cells = self._empty_cells()
        for text_row in rows_of(lines):
            for line in text_row:
                cells[_slot(self._ys, line.middle)][_slot(self._xs, line.left + 1)].append(line)
        rows = [row for row in cells if any(row)]
        if len(rows) < 2 or all(len({id(cell) for cell in row if cell}) < 2 for row in rows):
            return None
        columns = list(pairwise(self._xs))
        if any(map(_holds_records, rows)):
            rows = fill_rows(rows_of(lines), columns, self._level)
        if any(len(cell) > _TALLEST_CELL for row in rows for cell in row) and len(rows) < 4:
            return None
        return Table(self.left, self.top, self.right, self.bottom, columns, rows)

    def _empty_cells(self) -> list[Cells]:
        """Places that no rule parts are one cell."""
        walls = [[r for r in self._upright if abs(r.left - x) <= 2 * _SLACK] for x in self._xs]
        cells: list[Cells] = []
        for top, bottom in pairwise(self._ys):
            ceilings = [rule for rule in self._level if abs(rule.top - top) <= 2 * _SLACK]
            row: Cells = []
            for column, (left, right) in enumerate(pairwise(self._xs)):
                if row and not any(r.top < (top + bottom) / 2 < r.bottom for r in walls[column]):
                    row.append(row[-1])
                elif cells and not any(r.left < (left + right) / 2 < r.right for r in ceilings):
                    row.append(cells[-1][column])
                else:
                    row.append([])
            cells.append(row)
        return cells


def _holds_records(row: Cells) -> bool:
    """Whether figures are stacked between two rules, as where only the header is ruled off."""
    stacked = sum(sum(is_figure(line.text) for line in cell) > 1 for cell in row)
    return len(row[0]) > 1 and stacked > 0 and all(len(cell) != 1 for cell in row)


def _grids(rules: list[Rectangle]) -> Iterator[_Grid]:
    """Each group of rules that touch."""
    if not any(rule.is_upright for rule in rules):
        return
    left, top, right, bottom = np.array([(r.left, r.top, r.right, r.bottom) for r in rules]).T
    reaches = (left[:, None] <= right + _SLACK) & (top[:, None] <= bottom + _SLACK)
    touches = reaches & reaches.T
    unseen = np.ones(len(rules), bool)
    while unseen.any():
        group = touches[unseen.argmax()]
        while ((grown := touches[group].any(axis=0)) != group).any():
            group = grown
        unseen &= ~group
        yield _Grid([rules[index] for index in np.flatnonzero(group)])


def _joined(pieces: list[tuple[float, float, float]]) -> list[tuple[float, float, float]]:
    joined: list[tuple[float, float, float]] = []
    for at, start, end in sorted((round(at), start, end) for at, start, end in pieces):
        if joined and joined[-1][0] == at and start <= joined[-1][2] + _SLACK:
            joined[-1] = (at, joined[-1][1], max(end, joined[-1][2]))
        else:
            joined.append((at, start, end))
    return joined


def _distinct(positions: list[float]) -> list[float]:
    ordered = sorted(positions)
    return ordered[:1] + [b for a, b in pairwise(ordered) if b - a > _SLACK]


def _slot(edges: list[float], position: float) -> int:
    return min(max(bisect(edges, position) - 1, 0), len(edges) - 2)
