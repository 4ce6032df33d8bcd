"""What is on a page. Lengths are in points from its centre, with the page turned upright."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from core.documents.blocks import BOX, BOX_SCALE, Boxes
from core.documents.formats.placed import join

Floats = NDArray[np.float64]
Span = tuple[float, float]


@dataclass(slots=True, eq=False)
class Rectangle:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def is_upright(self) -> bool:
        return self.bottom - self.top > self.width

    def holds(self, other: "Rectangle") -> bool:
        return self.left <= other.centre <= self.right and self.top <= other.middle <= self.bottom


@dataclass(slots=True, eq=False)
class Line(Rectangle):
    """Words on one baseline with no wide gap between them: a line of a column, or of a cell."""

    text: str
    size: float
    is_bold: bool = False

    def leaves_no_room(self, following: "Line", edge: float) -> bool:
        """Whether the next line's first word could not have fitted between this one and `edge`."""
        first_word = following.width * len(following.text.split()[0]) / len(following.text)
        return self.right + first_word + 1.5 * self.size > edge


Cells = list[list[Line]]  # a table's row: the lines of each cell


@dataclass(slots=True, eq=False)
class Table(Rectangle):
    columns: list[Span]
    rows: list[Cells]  # a merged cell is the same list in each of its places


@dataclass(slots=True)
class Page:
    number: int
    height: float
    lines: list[Line] = field(default_factory=list)  # in the order of the source
    rules: list[Rectangle] = field(default_factory=list)
    stamps: list[Line] = field(default_factory=list)  # text that runs in another direction


def bounds(parts: Sequence[Rectangle]) -> tuple[float, float, float, float]:
    return (
        min(part.left for part in parts),
        min(part.top for part in parts),
        max(part.right for part in parts),
        max(part.bottom for part in parts),
    )


def merge(lines: Sequence[Line]) -> Line:
    if len(lines) == 1:
        return lines[0]
    longest = max(lines, key=lambda line: len(line.text))
    text = join((line.text for line in lines), " ")
    return Line(*bounds(lines), text, longest.size, longest.is_bold)


def rows_of(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines that share a baseline, from top to bottom and from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=attrgetter("middle")):
        if rows and line.middle - rows[-1][0].middle < min(line.size, rows[-1][0].size) / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=attrgetter("left")) for row in rows]


def usual(lines: Iterable[Line], measure: str) -> float:
    """The median size or width, with each character counting once."""
    ordered = sorted(lines, key=attrgetter(measure))
    remaining = sum(len(line.text) for line in ordered) / 2
    for line in ordered:
        if (remaining := remaining - len(line.text)) <= 0:
            return float(getattr(line, measure))
    return 0.0


def overlapped(part: Span, columns: Sequence[Span]) -> list[int]:
    return [n for n, (left, right) in enumerate(columns) if part[0] < right and left < part[1]]


def turn(points: Floats, angle: float) -> Floats:
    """Turn points so that a baseline at this clockwise angle becomes level."""
    cos, sin = np.cos(angle), np.sin(angle)
    turned: Floats = points @ np.array([[cos, -sin], [sin, cos]])
    return turned


def edges(corners: Floats) -> Floats:
    """Left, top, right and bottom around each set of corners."""
    by_corner = np.ascontiguousarray(corners.swapaxes(0, 1))  # reduces many times faster
    return np.hstack([by_corner.min(axis=0), by_corner.max(axis=0)])


def to_boxes(corners: Floats, page: int, size: Span) -> Boxes:
    """Boxes around sets of corners that are measured from the centre of the page as shown."""
    scaled = (edges(corners / size + 0.5).clip(0, 1) * BOX_SCALE).round()
    return np.column_stack([np.full(len(scaled), page), scaled]).astype("<u2").view(BOX)[:, 0]
