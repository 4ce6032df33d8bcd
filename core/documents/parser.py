"""Read files in a child process, so that a parser that hangs or crashes costs that file only."""

import io
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import numpy as np

from core.documents.blocks import BOX_SCALE, Boxes
from core.documents.formats import extract, render_page
from core.documents.incoming import MEGABYTE
from core.documents.passages import Passage, split_passages
from core.errors import TooLargeError, UnreadableFileError
from core.isolation import ChildDiedError, Sandbox
from core.settings import Settings

P = ParamSpec("P")
R = TypeVar("R")

HIGHLIGHTER = (255, 228, 92)


class Parser:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._sandbox = Sandbox(settings.parse_seconds, settings.parse_memory_mb * MEGABYTE)

    def passages(self, name: str, content: bytes) -> tuple[list[Passage], list[str]]:
        """With notes on what could not be read."""
        return self._call(read_passages, name, content)

    def picture(
        self, name: str, content: bytes, member: str | None, page: int, boxes: Boxes
    ) -> bytes:
        """A PNG of the page, with these characters highlighted."""
        return self._call(_picture, name, content, member, page, boxes)

    def close(self) -> None:
        self._sandbox.close()

    def _call(self, function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return self._sandbox.call(function, *args, **kwargs)
        except TimeoutError as error:
            raise TooLargeError(
                f"Reading the file took over {self._settings.parse_seconds:g} seconds; "
                "split it, or raise QUOTH_PARSE_SECONDS."
            ) from error
        except ChildDiedError as error:
            raise UnreadableFileError(
                f"Reading the file crashed or took over {self._settings.parse_memory_mb} MB; "
                "save it again or split it, or raise QUOTH_PARSE_MEMORY_MB."
            ) from error


def read_passages(name: str, content: bytes) -> tuple[list[Passage], list[str]]:
    extraction = extract(name, content)
    return split_passages(extraction.blocks), extraction.notes


def _picture(name: str, content: bytes, member: str | None, page: int, boxes: Boxes) -> bytes:
    from PIL import Image, ImageChops, ImageDraw

    picture = render_page(name, content, page, member).convert("RGB")
    ink = Image.new("RGB", picture.size, "white")
    pen = ImageDraw.Draw(ink)
    scale = np.tile(picture.size, 2) / BOX_SCALE
    for stroke in strokes(boxes[boxes["page"] == page]):
        pen.rectangle(list(stroke * scale + (-2, -2, 2, 2)), HIGHLIGHTER)
    png = io.BytesIO()
    ImageChops.multiply(picture, ink).save(png, "PNG", compress_level=2)
    return png.getvalue()


def strokes(boxes: Boxes) -> list[list[int]]:
    """Join the boxes of neighbouring characters on a line, as left, top, right and bottom."""
    joined: list[list[int]] = []
    for _, left, top, right, bottom in boxes.tolist():
        if left >= right or top >= bottom:
            continue
        if joined:
            last = joined[-1]
            on_its_line = top < last[3] and bottom > last[1]
            if on_its_line and last[0] <= left <= last[2] + 2 * (last[3] - last[1]):
                last[1:] = min(top, last[1]), max(right, last[2]), max(bottom, last[3])
                continue
        joined.append([left, top, right, bottom])
    return joined
