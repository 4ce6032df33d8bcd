"""Text that remembers where it is printed, and the edits that keep text and boxes in step."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Self

import numpy as np

from core.documents.blocks import BOX, Boxes

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|"  # a terminal's colours
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ufffc\ufffe\uffff\ud800-\udfff]"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_WORD = re.compile(r"\S+")


class Placed(str):
    """A string with a box for each character. Only this module's functions keep the boxes."""

    __slots__ = ("boxes",)
    boxes: Boxes

    def __new__(cls, text: str, boxes: Boxes) -> Self:
        placed = super().__new__(cls, text)
        placed.boxes = boxes
        return placed


def cut(text: str, start: int, end: int | None = None) -> str:
    if isinstance(text, Placed):
        return Placed(text[start:end], text.boxes[start:end])
    return text[start:end]


def join(pieces: Iterable[str], separator: str = "") -> str:
    """As `separator.join(pieces)`. Characters that had no place get an empty box."""
    pieces = list(pieces)
    text = separator.join(pieces)
    if not any(isinstance(piece, Placed) for piece in pieces):
        return text
    boxes = np.zeros(len(text), BOX)
    start = 0
    for piece in pieces:
        if isinstance(piece, Placed):
            boxes[start : start + len(piece)] = piece.boxes
        start += len(piece) + len(separator)
    return Placed(text, boxes)


def tidy(text: str) -> str:
    """One line of NFC text, with single spaces and nothing invisible."""
    clean = " ".join(_normalize(text).split())
    if not isinstance(text, Placed):
        return clean
    if clean == text:
        return text
    words = (_tidy_word(cut(text, *word.span())) for word in _WORD.finditer(text))
    return join(filter(None, words), " ")


def tidy_code(text: str) -> str:
    """As `tidy`, but lines and their indentation stay."""
    return "\n".join(line.rstrip() for line in _normalize(text).splitlines()).strip("\n")


def pair_surrogates(units: str) -> str:
    """Text from a format that stores UTF-16 one unit at a time."""
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _tidy_word(word: str) -> str:
    clean = _normalize(word)
    if not isinstance(word, Placed):
        return clean
    # Where the length changes, the new characters share the old ones' boxes evenly.
    return Placed(clean, word.boxes[np.linspace(0, len(word) - 1, len(clean)).round().astype(int)])


def _normalize(text: str) -> str:
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
