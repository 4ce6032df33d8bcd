"""A page's characters, as PDFium lists them, with its slips put right."""

import math
import re
from collections import Counter
from ctypes import c_double, create_string_buffer

import numpy as np
from pypdfium2 import PdfPage, raw

from core.documents.formats.pdf.view import View
from core.documents.formats.placed import pair_surrogates
from core.documents.formats.text import superscript

# Edits keep each character's index. What must go becomes this, which `tidy` removes later.
_NOTHING = "\u200b"
_LINE_END_HYPHEN = re.compile("\x02|\xad(?=\r)")  # PDFium's own code for it, or a soft hyphen
_SURROGATES = re.compile("[\ud800-\udbff][\udc00-\udfff]")
_LEADER = re.compile(r"(?:[.·…] ?){4,}|(?<= )\.\.(?= )")
# Word processors leave a gap in "15일" and before a full stop, which PDFium takes for a space.
_KOREAN_GAP = re.compile(
    r" (?:(?<=\d )(?=[년월일시분주개원명회세조항호](?:\b|[은는이가을를의에간까부입월]))"
    r"|(?<=[가-힣] )(?=[.,)]))"
)
_DIGITS = re.compile(r"\d+")
_BEFORE_MARK = re.compile(r"([.,;:”’\"]|[^\W\d]{3})\s*$")
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uefff\ufffd]")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|-medi$|bx\d|[-,]bd?$")


class Characters:
    def __init__(self, source: PdfPage, number: int) -> None:
        self._owner = source.get_textpage()
        self._handle = self._owner.raw
        rectangles = (raw.FS_RECTF * self._owner.count_chars())()
        for index, rectangle in enumerate(rectangles):
            raw.FPDFText_GetLooseCharBox(self._handle, index, rectangle)
        corners = np.frombuffer(rectangles, np.float32).reshape(-1, 4).astype(np.float64)
        self.text = self._read_text(len(corners))

        is_printed = np.array([not character.isspace() for character in self.text], bool)
        self._page_angle = self._usual_angle(np.flatnonzero(is_printed).tolist())
        self.view = View(source, number, self._page_angle)
        self.edges = self.view.upright(corners)
        self.boxes = boxes = self.view.boxes(corners)
        is_on_page = (boxes["right"] > boxes["left"]) & (boxes["bottom"] > boxes["top"])
        self.shown = np.flatnonzero(is_printed & is_on_page)
        self.text = _KOREAN_GAP.sub(_NOTHING, self.text)
        self._mark_superscripts()

    @property
    def are_legible(self) -> bool:
        """A font with no map to Unicode gives nonsense."""
        return len(_UNMAPPED.findall(self.text)) < 0.2 * len(self.shown)

    def is_level(self, index: int) -> bool:
        return math.cos(self._angle(index) - self._page_angle) > 0.98

    def is_inferred(self, index: int) -> bool:
        """Whether PDFium made this space out of a gap."""
        return bool(raw.FPDFText_IsGenerated(self._handle, index))

    def is_bold(self, index: int) -> bool:
        name = create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
        return bool(_BOLD.search(name.value))

    def height(self, index: int) -> float:
        return float(self.edges[index, 3] - self.edges[index, 1])

    def size(self, index: int) -> float:
        matrix = self._matrix(index)
        size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
        return float(size) if size > 2 else max(self.height(index), 1)  # bitmap fonts have none

    def baseline(self, index: int) -> float:
        x, y = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        return self.view.upright_y(x.value, y.value)

    def _read_text(self, count: int) -> str:
        codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
        text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        text = _SURROGATES.sub(lambda pair: pair_surrogates(pair[0]) + _NOTHING, text)
        return _LEADER.sub(lambda dots: " " * len(dots[0]), _LINE_END_HYPHEN.sub("-", text))

    def _mark_superscripts(self) -> None:
        """Drop a footnote's mark, and keep an exponent raised."""
        _, top, _, bottom = self.edges[self.shown].T
        height = np.maximum(bottom - top, 1)
        rise = -np.diff(bottom) / height[:-1]
        are_raised = (height[1:] < 0.85 * height[:-1]) & (rise > 0.2) & (rise < 0.8)
        for start in self.shown[1:][are_raised].tolist():
            if digits := _DIGITS.match(self.text, start):
                level = self.edges[start : digits.end(), 3] < self.edges[start, 3] + 1
                end = start + int(level.sum())
                is_mark = _BEFORE_MARK.search(self.text, max(start - 6, 0), start)
                raised = _NOTHING * (end - start) if is_mark else superscript(self.text[start:end])
                self.text = self.text[:start] + raised + self.text[end:]

    def _usual_angle(self, printed: list[int]) -> float:
        sample = printed[:: len(printed) // 15 + 1]
        quarters = Counter(round(self._angle(index) / (math.pi / 2)) % 4 for index in sample)
        return max(quarters, key=quarters.__getitem__, default=0) * math.pi / 2

    def _angle(self, index: int) -> float:
        matrix = self._matrix(index)
        return -math.atan2(matrix.b, matrix.a)

    def _matrix(self, index: int) -> raw.FS_MATRIX:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        return matrix
