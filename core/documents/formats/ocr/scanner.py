"""A picture of a page, as lines with a box for each character."""

import math
from collections.abc import Iterator

import numpy as np
from PIL import ImageChops
from PIL.Image import Image

from core.documents.formats.layout.page import (
    Floats,
    Line,
    Page,
    Rectangle,
    Span,
    edges,
    to_boxes,
    turn,
    usual,
)
from core.documents.formats.layout.ruled import join_rules
from core.documents.formats.ocr import korean
from core.documents.formats.ocr.reading import Reading
from core.documents.formats.outline import note_pages
from core.documents.formats.placed import Placed, cut, tidy

_SHORTER_SIDE = 1280  # pixels; about 150 dpi on A4 or Letter
_MOST_PIXELS = 4_000_000
_DASH = 32  # pixels; longer than any stroke of a letter
_WIDE_GAP = 3.2  # times the usual step from one letter to the next
_NOTEWORTHY_LOSS = 0.15  # of the length of a page's lines
_TYPE_SIZE = 0.75  # of the height of a line's picture


def best_scale(size: Span) -> float:
    return min(_SHORTER_SIDE / min(size), math.sqrt(_MOST_PIXELS / math.prod(size)))


class Scanner:
    def __init__(self) -> None:
        self._unread: list[int] = []

    def read(self, image: Image, number: int, size: Span) -> Page:
        """Read an RGB picture of a page that measures `size` in points."""
        # Slow to load, and most PDFs never need it.
        from core.documents.formats.ocr.recognition import read_lines

        region = _inked(image)
        found, loss = read_lines(image.crop(region))
        if loss > _NOTEWORTHY_LOSS:
            self._unread.append(number)
        if not found:
            return Page(number, size[1])
        corners = ((np.array([quad for _, quad in found]) + region[:2]) / image.size - 0.5) * size
        across, down = (corners[:, 1] - corners[:, 0]).sum(axis=0)
        angle = math.atan2(down, across)
        lines = [
            line
            for (reading, _), quad in zip(found, corners, strict=True)
            for line in _lines(reading, quad, angle, number, size)
        ]
        _even_sizes(lines)
        height = size[0] if abs(down) > abs(across) else size[1]
        return Page(number, height, lines, _level_rules(image, angle, size))

    def notes(self) -> list[str]:
        remedy = "add a sharper scan or a text copy"
        if self._unread and not korean.is_installed():
            remedy = "if it is Korean, install Tesseract with Korean (tesseract-ocr-kor) and retry"
        cause = "Text on {} is too blurred for OCR, or in a script that it lacks"
        return note_pages(self._unread, f"{cause}; {remedy}.")


def _inked(image: Image) -> tuple[int, int, int, int]:
    """The part that is not white, with a margin, since time goes by area."""
    left, top, right, bottom = ImageChops.invert(image).getbbox() or (0, 0, 0, 0)
    width, height = image.size
    return max(left - 32, 0), max(top - 32, 0), min(right + 32, width), min(bottom + 32, height)


def _level_rules(image: Image, angle: float, size: Span) -> list[Rectangle]:
    """Thin lines across the page, which show where a table's rows end."""
    level = image.convert("L").rotate(math.degrees(angle), expand=True, fillcolor=255)
    dark = np.asarray(level)[:, : level.width // _DASH * _DASH] < 200
    thin = (dark | np.roll(dark, 1, 0)) & ~np.roll(dark, 5, 0) & ~np.roll(dark, -5, 0)
    dashes = thin.reshape(level.height, level.width // _DASH, _DASH).min(axis=2)
    points = size[0] / image.width
    rules = []
    for row in np.flatnonzero(dashes.sum(axis=1) >= 4):
        xs = (np.flatnonzero(dashes[row]) * _DASH - level.width / 2) * points
        y = (row - level.height / 2) * points
        rules.append(Rectangle(xs[0] - _DASH * points, y, xs[-1] + 2 * _DASH * points, y))
    return join_rules(rules)


def _lines(reading: Reading, quad: Floats, angle: float, page: int, size: Span) -> Iterator[Line]:
    """The detector runs across a narrow gutter, so a line is cut again at its wide gaps."""
    text = " ".join(reading.text.split())
    letters = np.flatnonzero([character != " " for character in text])
    centres = np.interp(range(len(text)), letters, reading.centres)
    cuts = np.concatenate([[0], (centres[1:] + centres[:-1]) / 2, [1]])[:, None]
    tops, bottoms = quad[0] + cuts * (quad[1] - quad[0]), quad[3] + cuts * (quad[2] - quad[3])
    corners = np.stack([tops[:-1], tops[1:], bottoms[1:], bottoms[:-1]], axis=1)
    placed = Placed(text, to_boxes(corners, page, size))

    steps = np.diff(reading.centres)
    are_gaps = (steps > _WIDE_GAP * np.median(steps if len(steps) else 1)) & (np.diff(letters) > 1)
    for run in np.split(letters, np.flatnonzero(are_gaps) + 1):
        start, end = run[0], run[-1] + 1
        around = np.array([tops[start], tops[end], bottoms[end], bottoms[start]])
        yield _line(tidy(cut(placed, start, end)), turn(around, angle))


def _line(text: str, quad: Floats) -> Line:
    left, top, right, bottom = edges(quad[None])[0].tolist()
    size = _TYPE_SIZE * float(np.linalg.norm(quad[3] - quad[0]))
    margin = (bottom - top - size) / 2
    # OCR can't see weight, so capitals stand in for it as the mark of a heading.
    is_bold = text.isupper() and not any(map(str.isdigit, text))
    return Line(left, top + margin, right, bottom - margin, text, size, is_bold)


def _even_sizes(lines: list[Line]) -> None:
    """A line's height varies with its letters, so only a clear difference is another size."""
    body_size = usual(lines, "size")
    for line in lines:
        if 0.7 < line.size / body_size < 1.35:
            line.size = body_size
