"""A page's characters, gathered into lines."""

import math
import re
from collections import Counter
from ctypes import c_double, create_string_buffer
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import PdfPage, raw

from core.documents.formats.layout.page import Line, Page, Rectangle
from core.documents.formats.pdf.view import View
from core.documents.formats.placed import Placed, pair_surrogates, tidy
from core.documents.formats.text import superscript

Indices = NDArray[np.intp]

_LINE_END_HYPHEN = re.compile("\x02|\xad(?=\r)")  # PDFium's own code for it, or a soft hyphen
_SURROGATES = re.compile("[\ud800-\udbff][\udc00-\udfff]")
_LEADER = re.compile(r"(?:[.·…] ?){4,}|(?<= )\.\.(?= )")
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uefff\ufffd]")
_DIGITS = re.compile(r"\d+")
_BEFORE_MARK = re.compile(r"([.,;:”’\"]|[^\W\d]{3})\s*$")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|-medi$|bx\d|[-,]bd?$")
_WIDE_GAP = 0.8  # of a character's height


class TextLayer:
    def __init__(self, source: PdfPage, number: int) -> None:
        self._number = number
        self._owner = source.get_textpage()
        self._handle = self._owner.raw
        self._count = count = self._owner.count_chars()
        rectangles = (raw.FS_RECTF * count)()
        for index, rectangle in enumerate(rectangles):
            raw.FPDFText_GetLooseCharBox(self._handle, index, rectangle)
        corners = np.frombuffer(rectangles, np.float32).reshape(-1, 4).astype(np.float64)
        self._text = _LEADER.sub(lambda dots: " " * len(dots[0]), self._characters())
        self._printed = np.flatnonzero([not character.isspace() for character in self._text])
        sample = self._printed[:: len(self._printed) // 15 + 1].tolist()
        quarters = Counter(round(self._angle(index) / (math.pi / 2)) % 4 for index in sample)
        self._text_angle = max(quarters, key=quarters.__getitem__, default=0) * math.pi / 2
        self.view = View(source, number, self._text_angle)
        self._edges = self.view.upright(corners)
        self._boxes = self.view.boxes(corners)

    def page(self, rules: list[Rectangle]) -> Page:
        page = Page(self._number, self.view.height, rules=rules)
        boxes = self._boxes[self._printed]
        shown = self._printed[(boxes["right"] > boxes["left"]) | (boxes["bottom"] > boxes["top"])]
        # A font with no map to Unicode gives nonsense; the page is then read as a picture.
        if not len(shown) or len(_UNMAPPED.findall(self._text)) > 0.2 * len(shown):
            return page
        self._mark_superscripts(shown)
        runs = np.split(shown, np.flatnonzero(self._breaks(shown, rules)) + 1)
        for is_level, group in groupby(runs, lambda run: self._is_level(int(run[0]))):
            if is_level:
                page.lines += map(self._line, group)
            else:
                page.stamps += self._stamps(np.concatenate(list(group)))
        page.lines = [line for line in page.lines if line.text]
        return page

    def _stamps(self, run: Indices) -> list[Line]:
        steps = np.linalg.norm(np.diff(self._edges[run, :2], axis=0), axis=1)
        pieces = np.split(run, np.flatnonzero(steps > 3 * self._size(int(run[0]))) + 1)
        return [line for line in map(self._line, pieces) if line.text]

    def _characters(self) -> str:
        codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(self._count))
        units = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        # A character beyond 16 bits takes two places, so an invisible one pads it.
        paired = _SURROGATES.sub(lambda pair: pair_surrogates(pair[0]) + "\u200b", units)
        return _LINE_END_HYPHEN.sub("-", paired)

    def _breaks(self, shown: Indices, rules: list[Rectangle]) -> NDArray[np.bool_]:
        """Whether each character is the last of its line or cell."""
        left, top, right, bottom = self._edges[shown].T
        centre, middle = (left + right) / 2, (top + bottom) / 2
        height = np.maximum((bottom - top)[1:], (bottom - top)[:-1])
        gap = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])
        breaks: NDArray[np.bool_] = (np.abs(np.diff(middle)) > height / 2) | (
            gap > _WIDE_GAP * height
        )
        for rule in (rule for rule in rules if rule.is_upright):
            is_beside = (rule.top < middle[1:]) & (middle[1:] < rule.bottom)
            breaks |= is_beside & (centre[:-1] < rule.left) & (rule.left <= centre[1:])
        return breaks

    def _mark_superscripts(self, shown: Indices) -> None:
        """Drop a footnote's mark, and keep an exponent raised."""
        _, top, _, bottom = self._edges[shown].T
        height = np.maximum(bottom - top, 1)
        rise = -np.diff(bottom) / height[:-1]
        are_raised = (height[1:] < 0.85 * height[:-1]) & (rise > 0.2) & (rise < 0.8)
        for start in shown[1:][are_raised].tolist():
            if digits := _DIGITS.match(self._text, start):
                level = self._edges[start : digits.end(), 3] < self._edges[start, 3] + 1
                end = start + int(level.sum())
                is_mark = _BEFORE_MARK.search(self._text, max(start - 6, 0), start)
                raised = "\u200b" * (end - start) if is_mark else superscript(self._text[start:end])
                self._text = self._text[:start] + raised + self._text[end:]

    def _line(self, run: Indices) -> Line:
        start, middle, last = int(run[0]), int(run[len(run) // 2]), int(run[-1])
        text = tidy(Placed(self._text[start : last + 1], self._boxes[start : last + 1]))
        samples = (start, middle, last)
        typical = sorted(samples, key=lambda n: self._edges[n, 3] - self._edges[n, 1])[1]
        size, baseline = self._size(typical), self._baseline(typical)
        left = float(min(self._edges[start, 0], self._edges[last, 0]))
        right = float(max(self._edges[start, 2], self._edges[last, 2]))
        is_bold = all(map(self._is_bold, (last, middle, start)))
        return Line(left, baseline - 0.8 * size, right, baseline + 0.2 * size, text, size, is_bold)

    def _is_level(self, index: int) -> bool:
        return math.cos(self._angle(index) - self._text_angle) > 0.98

    def _angle(self, index: int) -> float:
        matrix = self._matrix(index)
        return -math.atan2(matrix.b, matrix.a)

    def _size(self, index: int) -> float:
        matrix = self._matrix(index)
        size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
        # Bitmap fonts state no true size.
        return float(size if size > 2 else max(self._edges[index, 3] - self._edges[index, 1], 1))

    def _baseline(self, index: int) -> float:
        x, y = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        return self.view.upright_y(x.value, y.value)

    def _is_bold(self, index: int) -> bool:
        name = create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
        return bool(_BOLD.search(name.value))

    def _matrix(self, index: int) -> raw.FS_MATRIX:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        return matrix
