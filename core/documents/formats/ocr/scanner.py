"""A picture of a page, as lines with a box for each character."""

import math
import re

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
from core.documents.formats.ocr.reading import Reading, Strip
from core.documents.formats.outline import note_pages
from core.documents.formats.placed import Placed, tidy

_SHORTER_SIDE = 1280  # pixels; about 150 dpi on A4 or Letter
_MOST_PIXELS = 4_000_000
_HANGUL = re.compile("[가-힣]")
_NOTEWORTHY_LOSS = 0.15  # of the length of a page's lines
_TYPE_SIZE = 0.75  # of the height of a line's picture


def best_scale(size: Span) -> float:
    return min(_SHORTER_SIDE / min(size), math.sqrt(_MOST_PIXELS / math.prod(size)))


class Scanner:
    def __init__(self) -> None:
        self._unread: list[int] = []

    def read(self, image: Image, number: int, size: Span) -> Page:
        """Read an RGB picture of a page that measures `size` in points."""
        from core.documents.formats.ocr import rapid

        left, top, *_ = region = _inked(image)
        strips, corners = rapid.find_lines(image.crop(region))
        if not strips:
            return Page(number, size[1])
        readings = _recognize(strips)
        if _loss(strips, readings) > _NOTEWORTHY_LOSS:
            self._unread.append(number)
        corners = ((corners + (left, top)) / image.size - 0.5) * size
        across, down = (corners[:, 1] - corners[:, 0]).sum(axis=0)
        angle = math.atan2(down, across)
        lines = [
            _line(_placed(reading, quad, number, size), turn(quad, angle))
            for reading, quad in zip(readings, corners, strict=True)
            if reading
        ]
        _even_sizes(lines)
        return Page(number, size[0] if abs(down) > abs(across) else size[1], lines)

    def notes(self) -> list[str]:
        from core.documents.formats.ocr import korean

        if not self._unread or korean.is_installed():
            remedy = "is blurred or in a script that OCR lacks; add a sharper scan or a text copy."
        else:
            remedy = "is blurred or in a script that OCR lacks; for Korean, install Tesseract with its Korean data (tesseract-ocr-kor) and add the file again."
        return note_pages(self._unread, f"Text on {{}} {remedy}")


def _inked(image: Image) -> tuple[int, int, int, int]:
    """The part that is not white, with a margin, since time goes by area."""
    left, top, right, bottom = ImageChops.invert(image).getbbox() or (0, 0, 0, 0)
    width, height = image.size
    return max(left - 32, 0), max(top - 32, 0), min(right + 32, width), min(bottom + 32, height)


def _recognize(strips: list[Strip]) -> list[Reading | None]:
    """A reading of each line, or None rather than nonsense."""
    from core.documents.formats.ocr import korean, rapid

    pairs = zip(rapid.recognize(strips), strips, strict=True)
    readings = [reading if reading.is_credible(strip) else None for reading, strip in pairs]
    if _loss(strips, readings) > 0.02 and korean.is_installed():
        for index, reading in enumerate(korean.recognize(strips)):
            first = readings[index]
            if _HANGUL.search(reading.text) and reading.is_credible(strips[index]):
                readings[index] = first if first and _says_as_much(first, reading) else reading
    if _loss(strips, readings) > 0.5:  # what passed on such a page may have passed by luck
        return [r if r and r.confidence > 0.97 and len(r.centres) > 9 else None for r in readings]
    return readings


def _says_as_much(first: Reading, second: Reading) -> bool:
    return first.confidence > 0.95 and len(first.centres) >= len(second.centres)


def _loss(strips: list[Strip], readings: list[Reading | None]) -> float:
    """The share of text that has no reading. Specks and icons, being short, don't count."""
    lengths = np.array([max(strip.shape[1] / strip.shape[0] - 1.5, 0) for strip in strips])
    return float(lengths[[reading is None for reading in readings]].sum() / max(lengths.sum(), 1))


def _placed(reading: Reading, quad: Floats, number: int, size: Span) -> str:
    text = " ".join(reading.text.split())
    letters = [index for index, character in enumerate(text) if character != " "]
    known = np.interp(
        np.linspace(0, 1, len(letters)), np.linspace(0, 1, len(reading.centres)), reading.centres
    )
    centres = np.interp(range(len(text)), letters, known)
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
