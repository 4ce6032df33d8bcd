"""A page's characters, gathered into lines."""

import re
from itertools import groupby, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from core.documents.formats.layout.page import Line, Page, Rectangle
from core.documents.formats.pdf.characters import Characters
from core.documents.formats.placed import Placed, join, tidy

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

# Gaps, in heights of a character.
_NO_GAP, _WORD_GAP, _WIDE_GAP = 0.05, 0.17, 0.8
_BETWEEN_WORDS = re.compile("(?<=[a-z]) (?=[a-z])")
_AFTER_FIGURE = re.compile(r"(?<=[\d%]) (?=[!-~])")


def add_text_layer(page: Page, characters: Characters) -> None:
    """Adds nothing if the layer is missing or garbled, so that the page is read as a picture."""
    if not characters.are_legible:
        return
    layer = _Layer(characters)
    runs = np.split(characters.shown, np.flatnonzero(layer.breaks(page.rules)) + 1)
    for is_level, group in groupby(runs, lambda run: characters.is_level(int(run[0]))):
        if is_level:
            page.lines += (line for line in map(layer.line, group) if line.text)
        else:
            page.stamps += layer.stamps(np.concatenate(list(group)))


class _Layer:
    def __init__(self, characters: Characters) -> None:
        self._characters = characters
        self._shown = characters.shown
        left, top, right, bottom = characters.edges[self._shown].T
        self._centres, self._middles = (left + right) / 2, (top + bottom) / 2
        heights = np.maximum(bottom - top, 1)
        self._heights = np.maximum(heights[1:], heights[:-1])
        self._gaps = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:]) / self._heights
        self._starts_word = self._unspaced_words()

    def breaks(self, rules: list[Rectangle]) -> Flags:
        """Whether each character is the last of its line or cell."""
        centres, middles = self._centres, self._middles
        breaks: Flags = (np.abs(np.diff(middles)) > self._heights / 2) | (self._gaps > _WIDE_GAP)
        for rule in (rule for rule in rules if rule.is_upright):
            is_beside = (rule.top < middles[1:]) & (middles[1:] < rule.bottom)
            breaks |= is_beside & (centres[:-1] < rule.left) & (rule.left <= centres[1:])
        return breaks | np.isin(self._shown[:-1], self._ends_of_figure_cells())

    def line(self, run: Indices) -> Line:
        characters = self._characters
        first, _, last = samples = run[[0, len(run) // 2, -1]].tolist()
        starts = np.flatnonzero(self._starts_word[first : last + 1]) + first
        spans = pairwise([first, *starts, last + 1])
        words = [Placed(characters.text[a:b], characters.boxes[a:b]) for a, b in spans]
        text = tidy(join(words, " ") if words[1:] else words[0])

        typical = sorted(samples, key=characters.height)[1]
        size, baseline = characters.size(typical), characters.baseline(typical)
        left, *_, right = sorted(characters.edges[[first, last], ::2].ravel().tolist())
        is_bold = all(map(characters.is_bold, samples))
        return Line(left, baseline - 0.8 * size, right, baseline + 0.2 * size, text, size, is_bold)

    def stamps(self, run: Indices) -> list[Line]:
        steps = np.linalg.norm(np.diff(self._characters.edges[run, :2], axis=0), axis=1)
        pieces = np.split(run, np.flatnonzero(steps > 3 * self._characters.size(int(run[0]))) + 1)
        return [line for line in map(self.line, pieces) if line.text]

    def _unspaced_words(self) -> Flags:
        """PDFium misses a gap between words that is made by spacing out two letters."""
        is_lone = np.minimum(np.roll(self._gaps, 1), np.roll(self._gaps, -1)) < _NO_GAP
        found = self._shown[1:][(np.diff(self._shown) == 1) & (self._gaps > _WORD_GAP) & is_lone]
        text = self._characters.text
        starts = np.zeros(len(text), bool)
        starts[[index for index in found if text[index - 1 : index + 1].isascii()]] = True
        return starts

    def _ends_of_figure_cells(self) -> list[int]:
        """A spreadsheet prints a figure close to the next cell, but with no real space between."""
        text, is_inferred = self._characters.text, self._characters.is_inferred
        sample = [is_inferred(gap.start()) for gap in islice(_BETWEEN_WORDS.finditer(text), 30)]
        if sum(sample) > len(sample) / 4:  # this producer writes few real spaces anywhere
            return []
        return [gap.start() - 1 for gap in _AFTER_FIGURE.finditer(text) if is_inferred(gap.start())]
