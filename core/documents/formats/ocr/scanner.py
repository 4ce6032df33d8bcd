"""A picture of a page, as lines with a box for each character."""

import math

import numpy as np
from PIL import ImageChops
from PIL.Image import Image

from core.documents.formats.layout.page import (
    Floats,
    Line,
    Page,
    Span,
    edges,
    to_boxes,
    turn,
    usual,
)
from core.documents.formats.ocr import korean
from core.documents.formats.ocr.reading import Reading
from core.documents.formats.outline import note_pages
from core.documents.formats.placed import Placed, tidy

_SHORTER_SIDE = 1280  # pixels; about 150 dpi on A4 or Letter
_MOST_PIXELS = 4_000_000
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
        lines = [
            _line(_placed(reading, quad, number, size), turn(quad, math.atan2(down, across)))
            for (reading, _), quad in zip(found, corners, strict=True)
        ]
        _even_sizes(lines)
        return Page(number, size[0] if abs(down) > abs(across) else size[1], lines)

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


def _placed(reading: Reading, quad: Floats, number: int, size: Span) -> str:
    text = " ".join(reading.text.split())
    letters = [index for index, character in enumerate(text) if character != " "]
    centres = np.interp(range(len(text)), letters, reading.centres)
    cuts = np.concatenate([[0], (centres[1:] + centres[:-1]) / 2, [1]])[:, None]
    tops, bottoms = quad[0] + cuts * (quad[1] - quad[0]), quad[3] + cuts * (quad[2] - quad[3])
    corners = np.stack([tops[:-1], tops[1:], bottoms[1:], bottoms[:-1]], axis=1)
    return tidy(Placed(text, to_boxes(corners, number, size)))


def _line(text: str, quad: Floats) -> Line:
    left, top, right, bottom = edges(quad[None])[0].tolist()
    size = _TYPE_SIZE * float(np.linalg.norm(quad[3] - quad[0]))
    margin = (bottom - top - size) / 2
    # OCR can't see weight, so capitals stand in for it as the mark of a heading.
    is_bold = text.isupper() and not any(map(str.isdigit, text))
    return Line(left + margin, top + margin, right - margin, bottom - margin, text, size, is_bold)


def _even_sizes(lines: list[Line]) -> None:
    """A line's height varies with its letters, so only a clear difference is another size."""
    body_size = usual(lines, "size")
    for line in lines:
        if 0.7 < line.size / body_size < 1.35:
            line.size = body_size
