"""Reads a page's lines with whichever recognizer knows their script, or not at all."""

import re

import numpy as np
from PIL.Image import Image

from core.documents.formats.layout.page import Floats
from core.documents.formats.ocr import korean, rapid
from core.documents.formats.ocr.reading import Reading, Strip

_HANGUL = re.compile("[가-힣]")
_CONFIDENT, _CONFIDENT_IN_KOREAN, _CERTAIN = 0.8, 0.7, 0.97
_SOME, _MOST = 0.02, 0.5  # of a page's text


def read_lines(image: Image) -> tuple[list[tuple[Reading, Floats]], float]:
    """Lines with their corners, clockwise from the first letter's top, and the share unread."""
    strips, corners = rapid.find_lines(image)
    if not strips:
        return [], 0.0
    is_flipped = rapid.seem_upside_down(strips)
    readings = _read(strips, is_flipped)
    if _loss(strips, readings) > _MOST:
        others = _read(strips, not is_flipped)
        if _loss(strips, others) <= _MOST:
            readings, is_flipped = others, not is_flipped
        else:  # what passed on such a page may have passed by luck
            readings = [
                r if r and r.confidence > _CERTAIN and r.text[9:] else None for r in readings
            ]
    lines = zip(readings, np.roll(corners, 2 * is_flipped, axis=1), strict=True)
    return [(reading, quad) for reading, quad in lines if reading], _loss(strips, readings)


def _read(strips: list[Strip], is_flipped: bool) -> list[Reading | None]:
    strips = [np.rot90(strip, 2 * is_flipped).copy() for strip in strips]
    pairs = zip(rapid.recognize(strips), strips, strict=True)
    readings = [guess if guess.is_credible(strip, _CONFIDENT) else None for guess, strip in pairs]
    if _loss(strips, readings) > _SOME and korean.is_installed():
        return list(map(_choose, readings, korean.recognize(strips), strips))
    return readings


def _choose(first: Reading | None, in_korean: Reading, strip: Strip) -> Reading | None:
    if first and first.confidence > _CERTAIN and len(first.centres) >= len(in_korean.centres):
        return first
    is_korean = _HANGUL.search(in_korean.text) and in_korean.is_credible(
        strip, _CONFIDENT_IN_KOREAN
    )
    return in_korean if is_korean else first


def _loss(strips: list[Strip], readings: list[Reading | None]) -> float:
    """The share of text that has no reading. Specks and icons, being short, don't count."""
    lengths = np.array([max(strip.shape[1] / strip.shape[0] - 1.5, 0) for strip in strips])
    return float(lengths[[reading is None for reading in readings]].sum() / max(lengths.sum(), 1))
