"""What every reader writes to: it files text under the headings that came before it."""

from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from core.documents.blocks import Block, Extraction, Kind
from core.documents.formats.placed import Placed, tidy, tidy_code

TITLE = 0  # the level above every heading
_LONGEST_HEADING = 200


@dataclass(slots=True)
class _Heading:
    level: int
    text: str
    page: int | None
    is_kept: bool = False  # whether some block holds its words, as text or as a heading


class Outline:
    def __init__(self) -> None:
        self.page: int | None = None  # of text that carries no boxes
        self.notes: list[str] = []
        self._blocks: list[Block] = []
        self._path: list[_Heading] = []

    def heading(self, level: int, text: str, *, quotable: bool = False) -> None:
        """Open a section. Only blocks can be quoted, so a `quotable` heading is one as well."""
        text = tidy(text)
        self.close(level)
        repeats_parent = bool(self._path) and self._path[-1].text.casefold() == text.casefold()
        if 0 < len(text) <= _LONGEST_HEADING and not repeats_parent:
            self._path.append(_Heading(level, str(text), self.page))
        # Some authors give a statement, or a whole paragraph, a heading's style.
        is_statement = text.endswith(".") and text.count(" ") >= 4
        if quotable or is_statement or len(text) > _LONGEST_HEADING:
            self.add(text)

    def label(self, level: int, name: str) -> None:
        """Open a sheet or a slide. Its name is not text, so an empty one leaves no block."""
        self.close(level)
        self._path.append(_Heading(level, tidy(name), self.page, is_kept=True))

    def close(self, level: int) -> None:
        """End the sections at this level and below. One with nothing in it becomes a block."""
        while self._path and self._path[-1].level >= level:
            heading = self._path.pop()
            if not heading.is_kept:
                self._append(Block(heading.text, page=heading.page))

    def add(self, text: str, kind: Kind = Kind.PARAGRAPH) -> None:
        text = tidy_code(text) if kind is Kind.CODE else tidy(text)
        if isinstance(text, Placed) and text:
            self._append(_placed_block(text, kind))
        elif text:
            self._append(Block(text, kind, page=self.page))

    def finish(self) -> Extraction:
        self.close(TITLE)
        return Extraction(self._blocks, self.notes)

    def _append(self, block: Block) -> None:
        for heading in self._path:
            heading.is_kept = True
        self._blocks.append(replace(block, headings=tuple(h.text for h in self._path)))


def note_pages(numbers: list[int], sentence: str) -> list[str]:
    """A note about these pages, if there are any, with "page 2" or "pages 2, 5-9" for {}."""
    runs = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    spans = [[number for _, number in run] for _, run in runs]
    listed = ", ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)
    return [sentence.format(f"page{'s' * (len(numbers) > 1)} {listed}")] if numbers else []


def _placed_block(text: Placed, kind: Kind) -> Block:
    boxes = text.boxes.copy()
    # An inserted character takes the page of the next printed one, so that any span has a page.
    printed = np.flatnonzero(boxes["page"])
    following = np.searchsorted(printed, np.arange(len(boxes))).clip(max=len(printed) - 1)
    boxes["page"] = boxes["page"][printed[following]]
    return Block(str(text), kind, page=int(boxes["page"][0]), boxes=boxes)
