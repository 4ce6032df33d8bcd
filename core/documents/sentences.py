"""Sentence boundaries, in English and Korean."""

import re
from typing import NamedTuple

MOST_CHARACTERS = 700  # text without punctuation is cut, so that every part fits the models

_END = re.compile(r"""[.!?。]+["'”’)\]]*\s+|(?<=[가-힣]{2}[다요])\.(?=[가-힣])""")
_NO_END = re.compile(
    r"""(?: (?<![\w'’])[A-Za-z]                      # an initial, or the end of "e.g." or "U.S."
          | \b(?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Ltd|Corp|Co|Nos?|Figs?|Sec|Art|Vol|Gen|Rev|Ph
                |Jan|Feb|Aug|Sept?|Oct|Nov|Dec|vs|cf|ca|al|approx|pp)
          | ^\W*[\d.]+                               # a list's or clause's number
        )$""",
    re.VERBOSE,
)


class Extent(NamedTuple):
    """A range of characters."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Extent") -> bool:
        return self.start < other.end and other.start < self.end


def split_sentences(text: str) -> list[Extent]:
    sentences, start = [], 0
    for match in _END.finditer(text):
        before = text[max(start, match.start() - 20) : match.start()]
        goes_on = text[match.end() : match.end() + 1].islower()
        if not (goes_on or (match[0].rstrip() == "." and _NO_END.search(before))):
            sentences += cut_to_size(text, start, match.end())
            start = match.end()
    return sentences + cut_to_size(text, start, len(text))


def cut_to_size(text: str, start: int, end: int) -> list[Extent]:
    """Pieces of the range that are short enough, without white space at their ends."""
    pieces = []
    while start < end:
        stop = end if end - start <= MOST_CHARACTERS else _best_cut(text, start)
        piece = text[start:stop]
        if piece.strip():
            pieces.append(Extent(stop - len(piece.lstrip()), start + len(piece.rstrip())))
        start = stop
    return pieces


def _best_cut(text: str, start: int) -> int:
    earliest, latest = start + MOST_CHARACTERS // 2, start + MOST_CHARACTERS
    cuts = (text.rfind(mark, earliest, latest) for mark in ("\n", "; ", ". ", ", ", " "))
    return next((cut + 1 for cut in cuts if cut > 0), latest)
