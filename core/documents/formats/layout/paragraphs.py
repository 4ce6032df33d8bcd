"""Where paragraphs begin and end, which a page shows only by spacing and type."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from core.documents.formats.layout.page import Line, bounds
from core.documents.formats.text import breaks_sentence, ends_sentence, starts_item

_FIELD = re.compile(r"[A-Z][^:.,]{0,30}: ")
_NARROWEST_WRAP = 9  # in type sizes


@dataclass(slots=True)
class Paragraph:
    lines: list[Line]
    fills_last_line: bool

    @property
    def size(self) -> float:
        return self.lines[0].size

    @property
    def is_unfinished(self) -> bool:
        return not ends_sentence(self.lines[-1].text)


def paragraphs_of(lines: list[Line], column_width: float) -> Iterator[Paragraph]:
    for stack in _stacks(lines):
        edge = _right_edge(stack, column_width)
        current = stack[:1]
        for following in stack[1:]:
            if not _runs_on(current, following, edge):
                yield Paragraph(current, fills_last_line=False)
                current = []
            current.append(following)
        last = stack[-1]
        is_full = last.right > edge - 5 * last.size and last.width > 0.7 * column_width
        yield Paragraph(current, is_full)


def same_size(a: float, b: float) -> bool:
    return abs(a - b) < 0.08 * max(a, b)


def _stacks(lines: list[Line]) -> Iterator[list[Line]]:
    """Runs of lines in one size, with no extra space between them."""
    pitches = sorted((b.middle - a.middle) / b.size for a, b in pairwise(lines))
    usual = pitches[len(pitches) // 4] if pitches else 0
    widest = min(max(1.25 * usual, 1.45), 3)
    stack = lines[:1]
    for line, following in pairwise(lines):
        is_near = following.middle - line.middle < widest * line.size
        if not (is_near and same_size(line.size, following.size)):
            yield stack
            stack = []
        stack.append(following)
    if stack:
        yield stack


def _right_edge(stack: list[Line], column_width: float) -> float:
    """Where lines wrap. The longest line of an address or a list says nothing about that."""
    left, _, right, _ = bounds(stack)
    narrowest = _NARROWEST_WRAP * stack[0].size
    has_wrapped = any(breaks_sentence(a.text, b.text) for a, b in pairwise(stack))
    if right - left >= max(narrowest, 0 if has_wrapped else column_width / 2):
        return right
    return left + max(column_width, narrowest)


def _runs_on(paragraph: list[Line], following: Line, edge: float) -> bool:
    line = paragraph[-1]
    is_full, is_finished = line.leaves_no_room(following, edge), ends_sentence(line.text)
    is_in_item = starts_item(paragraph[0].text)
    if starts_item(following.text):
        # A sentence may happen to wrap just before "(b)" or "12."
        is_number = following.text[0].isalnum() or following.text[0] == "("
        ends_clause = is_finished or line.text.endswith((",", ";", " and", " or"))
        return is_full and is_number and not (ends_clause or is_in_item or line.is_bold)
    if breaks_sentence(line.text, following.text):
        return is_full or line.text.count(" ") >= 2
    if _FIELD.match(line.text) and _FIELD.match(following.text):
        return False
    if line.is_bold != following.is_bold:
        return is_full and not is_finished and line.width > 0.8 * following.width
    is_indented = following.left > line.left + line.size / 2 and not is_in_item
    return is_full and not (is_finished and is_indented)
