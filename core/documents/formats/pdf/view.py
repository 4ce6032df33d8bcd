"""From a PDF's own coordinates, to the page as a viewer shows it and as one would read it."""

import math

from pypdfium2 import PdfPage

from core.documents.blocks import Boxes
from core.documents.formats.layout.page import Floats, edges, to_boxes, turn


class View:
    """Takes rectangles as two opposite corners: x, y, x, y."""

    def __init__(self, source: PdfPage, number: int, text_angle: float) -> None:
        left, bottom, right, top = source.get_bbox()
        self._centre = (float(left + right) / 2, float(bottom + top) / 2)
        self._size = source.get_size()
        self._number = number
        self._rotation = math.radians(source.get_rotation())
        self._text_angle = text_angle
        is_sideways = abs(math.sin(text_angle + self._rotation)) > 0.5
        self.width, self.height = self._size[::-1] if is_sideways else self._size

    def upright(self, rectangles: Floats) -> Floats:
        return edges(turn(self._centred(rectangles), self._text_angle))

    def upright_y(self, x: float, y: float) -> float:
        across, down = x - self._centre[0], self._centre[1] - y
        return down * math.cos(self._text_angle) - across * math.sin(self._text_angle)

    def boxes(self, rectangles: Floats) -> Boxes:
        return to_boxes(turn(self._centred(rectangles), -self._rotation), self._number, self._size)

    def _centred(self, rectangles: Floats) -> Floats:
        centred: Floats = (rectangles.reshape(-1, 2, 2) - self._centre) * (1, -1)
        return centred
