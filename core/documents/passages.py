"""Gather blocks into passages: the pieces that are searched, read and cited."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from core.documents.blocks import BOX, Block, Boxes, Kind
from core.documents.sentences import Extent, cut_to_size, split_sentences

USUAL_CHARACTERS = 900  # short paragraphs are gathered up to this
MOST_CHARACTERS = 1400  # a longer paragraph or list is divided
HEADING_CHARACTERS = 150
HEADING_SEPARATOR = " > "
BULLET = "• "
LIST_MARK = re.compile(rf"{BULLET}|\(?(?:\d+|[a-z])[.)] ")


@dataclass(frozen=True, slots=True)
class Passage:
    text: str  # one block to a line
    sentences: tuple[Extent, ...]
    heading: str = ""
    page: int | None = None
    member: str | None = None
    is_row: bool = False
    boxes: Boxes | None = field(default=None, compare=False)

    def page_at(self, offset: int) -> int | None:
        return self.page if self.boxes is None else int(self.boxes["page"][offset]) or self.page


@dataclass(frozen=True, slots=True)
class _Piece:
    """A block, or as much of a long one as fits a passage."""

    block: Block
    sentences: list[Extent]

    @property
    def extent(self) -> Extent:
        return Extent(self.sentences[0].start, self.sentences[-1].end)

    def __len__(self) -> int:
        return self.extent.end - self.extent.start


def split_passages(blocks: Iterable[Block]) -> list[Passage]:
    passages = []
    for _, section in groupby(blocks, lambda block: (block.member, block.headings, block.page)):
        pieces = (piece for block in section for piece in _divide(block))
        passages += [_join(group) for group in _gather(pieces)]
    return passages


def _divide(block: Block) -> Iterator[_Piece]:
    """Parts of about equal size, so that none is left with a stray sentence."""
    text = block.text
    is_prose = block.kind in (Kind.PARAGRAPH, Kind.ITEM)
    sentences = split_sentences(text) if is_prose else cut_to_size(text, 0, len(text))
    parts = 1 if len(text) <= MOST_CHARACTERS else math.ceil(len(text) / USUAL_CHARACTERS)
    for _, part in groupby(sentences, lambda s: (s.start + s.end) * parts // (2 * len(text))):
        yield _Piece(block, list(part))


def _gather(pieces: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    group: list[_Piece] = []
    for unit in _inseparable(pieces):
        has_row = any(piece.block.kind is Kind.ROW for piece in group[-1:] + unit)
        if group and (has_row or sum(map(len, group + unit)) > USUAL_CHARACTERS):
            yield group
            group = []
        group += unit
    if group:
        yield group


def _inseparable(pieces: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    """A list or listing stays with the words that introduce it, as far as it fits."""
    unit: list[_Piece] = []
    for piece in pieces:
        follows = piece.block.kind in (Kind.ITEM, Kind.CODE)
        fits = sum(map(len, unit)) + len(piece) <= MOST_CHARACTERS
        if unit and not (follows and fits and unit[-1].block.kind is not Kind.ROW):
            yield unit
            unit = []
        unit.append(piece)
    if unit:
        yield unit


def _join(pieces: list[_Piece]) -> Passage:
    text, sentences, boxes = "", [], []
    for piece in pieces:
        block, (start, end) = piece.block, piece.extent
        needs_bullet = block.kind is Kind.ITEM and not LIST_MARK.match(block.text)
        added = ("\n" if text else "") + (BULLET if needs_bullet else "")
        shift = len(text) + len(added) - start
        text += added + block.text[start:end]
        sentences += [Extent(s.start + shift, s.end + shift) for s in piece.sentences]
        if block.boxes is not None:
            boxes.append((start + shift, block.boxes[start:end]))
    first = pieces[0].block
    placed = _place(boxes, len(text))
    return Passage(
        text,
        tuple(sentences),
        heading=HEADING_SEPARATOR.join(title[:HEADING_CHARACTERS] for title in first.headings),
        page=first.page
        if placed is None
        else int(placed["page"][sentences[0].start]) or first.page,
        member=first.member,
        is_row=first.kind is Kind.ROW,
        boxes=placed,
    )


def _place(runs: list[tuple[int, Boxes]], length: int) -> Boxes | None:
    if not runs:
        return None
    placed = np.zeros(length, BOX)
    for offset, boxes in runs:
        placed[offset : offset + len(boxes)] = boxes
    return placed
