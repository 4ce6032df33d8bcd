"""What a page draws besides text: the rules of tables, and pictures that may hold words."""

from collections.abc import Iterator
from ctypes import c_float, c_int, create_string_buffer
from typing import Any

import numpy as np
from pypdfium2 import PdfMatrix, PdfPage, raw

from core.documents.blocks import Boxes
from core.documents.formats.layout.page import Line, Rectangle
from core.documents.formats.layout.ruled import join_rules
from core.documents.formats.pdf.view import View

Corners = tuple[float, float, float, float]

_THICKEST_RULE = 3.0
_MOST_PIECES = 20_000  # more, and the page is a drawing or a map
_MOST_RULES = 1_000
_NARROWEST_PICTURE = 0.15  # of the page's width
_SMALLEST_PICTURE = 0.02  # of the page
_OWN_TEXT = 200  # characters over a whole page's picture, which show that it is a background


class Graphics:
    def __init__(self, source: PdfPage, view: View) -> None:
        self._view = view
        self._strokes: list[Corners] = []
        self._pictures: list[tuple[Corners, Any]] = []
        self._has_hidden_text = False  # as a scanner's own OCR leaves
        count = raw.FPDFPage_CountObjects(source)
        self.is_blank = count == 0
        self._collect([raw.FPDFPage_GetObject(source.raw, n) for n in range(count)], PdfMatrix())

    def rules(self) -> list[Rectangle]:
        strokes = self._view.upright(np.array(self._strokes))
        extents = strokes[:, 2:] - strokes[:, :2]
        are_rules = (extents.min(axis=1) <= _THICKEST_RULE) & (extents.max(axis=1) > _THICKEST_RULE)
        rules = join_rules([Rectangle(*edges) for edges in strokes[are_rules].tolist()])
        return rules if len(rules) <= _MOST_RULES else []

    def new_pictures(self, lines: list[Line], seen: set[int]) -> Boxes:
        """Leaves out icons, letterheads, backgrounds and scans that have their own text layer."""
        wanted, total = [], 0.0
        for corners, handle in self._pictures:
            picture = Rectangle(*self._view.upright(np.array(corners))[0].tolist())
            across = picture.width / self._view.width
            share = across * (picture.bottom - picture.top) / self._view.height
            if across < _NARROWEST_PICTURE:
                continue
            covering = sum(len(line.text) for line in lines if picture.holds(line))
            has_own_text = covering > (0 if self._has_hidden_text else _OWN_TEXT * share)
            if not has_own_text and (fingerprint := _fingerprint(handle)) not in seen:
                seen.add(fingerprint)
                wanted.append(corners)
                total += share
        return self._view.boxes(np.array(wanted if total >= _SMALLEST_PICTURE else []))

    def _collect(self, objects: list[Any], matrix: PdfMatrix) -> None:
        for handle in objects:
            kind = raw.FPDFPageObj_GetType(handle)
            if kind == raw.FPDF_PAGEOBJ_PATH and len(self._strokes) < _MOST_PIECES:
                self._strokes += _strokes(handle, matrix)
            elif kind == raw.FPDF_PAGEOBJ_TEXT and not self._has_hidden_text:
                mode = raw.FPDFTextObj_GetTextRenderMode(handle)
                self._has_hidden_text = mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self._pictures.append((_bounds(handle, matrix), handle))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                count = raw.FPDFFormObj_CountObjects(handle)
                children = [raw.FPDFFormObj_GetObject(handle, n) for n in range(count)]
                self._collect(children, _matrix(handle).multiply(matrix))


def _strokes(path: Any, outer: PdfMatrix) -> Iterator[Corners]:
    left, bottom, right, top = whole = _bounds(path, outer)
    if min(right - left, top - bottom) <= _THICKEST_RULE:
        yield whole
        return
    fill, is_stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
    if not is_stroked.value:  # a cell's shading
        return
    matrix = _matrix(path).multiply(outer)
    x, y, start = c_float(), c_float(), (0.0, 0.0)
    for number in range(min(raw.FPDFPath_CountSegments(path), _MOST_PIECES)):
        segment = raw.FPDFPath_GetPathSegment(path, number)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        end = matrix.on_point(x.value, y.value)
        if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
            yield start[0], start[1], end[0], end[1]
        start = end


def _fingerprint(image: Any) -> int:
    data = create_string_buffer(raw.FPDFImageObj_GetImageDataRaw(image, None, 0))
    raw.FPDFImageObj_GetImageDataRaw(image, data, len(data))
    return hash(data.raw)


def _bounds(handle: Any, outer: PdfMatrix) -> Corners:
    left, bottom, right, top = c_float(), c_float(), c_float(), c_float()
    raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
    corners: Corners = outer.on_rect(left.value, bottom.value, right.value, top.value)
    return corners


def _matrix(handle: Any) -> PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return PdfMatrix.from_raw(matrix)
