"""Scans and photographs. Each frame of a TIFF is a page."""

import warnings
from collections.abc import Callable
from io import BytesIO

from PIL import Image, ImageOps

from core.documents.formats import limits
from core.documents.formats.layout.flow import add_pages
from core.documents.formats.layout.page import Span
from core.documents.formats.ocr import Scanner, best_scale
from core.documents.formats.outline import Outline

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP")
_PAGE_POINTS = 600  # the shorter side, for layout's sake
_MOST_ENLARGED = 2


def read(content: bytes, outline: Outline) -> None:
    image = _open(content)
    limits.SCANNED_PAGES.check(_count_pages(image))
    scanner = Scanner()
    pages = []
    for number in range(1, _count_pages(image) + 1):
        frame = _frame(image, number, lambda size: min(best_scale(size), _MOST_ENLARGED))
        scale = _PAGE_POINTS / min(frame.size)
        pages.append(scanner.read(frame, number, (frame.width * scale, frame.height * scale)))
    outline.notes += scanner.notes()
    add_pages(outline, pages)


def render(content: bytes, page: int, width: int) -> Image.Image | None:
    image = _open(content)
    if not 1 <= page <= _count_pages(image):
        return None
    return _frame(image, page, lambda size: width / max(size[0], size[1] / 4))


def _open(content: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            return Image.open(BytesIO(content), formats=_FORMATS)
    except Image.DecompressionBombError as error:  # Pillow's limit, which is above ours
        raise limits.MEGAPIXELS.error() from error


def _count_pages(image: Image.Image) -> int:
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def _frame(image: Image.Image, number: int, scale: Callable[[Span], float]) -> Image.Image:
    """A page as a viewer shows it: turned as the camera noted, in 8 bits, on white."""
    image.seek(number - 1)
    limits.MEGAPIXELS.check(image.width * image.height / 1e6)
    frame = ImageOps.exif_transpose(image)
    if frame.mode.startswith("I;16"):
        frame = frame.convert("I").point(lambda level: level / 256).convert("L")
    frame = frame.convert("RGBA") if frame.mode not in ("L", "RGB", "RGBA") else frame
    frame = ImageOps.scale(frame, scale(frame.size)).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame).convert("RGB")
