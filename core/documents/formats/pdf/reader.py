"""Opens a PDF, and decides which pages need OCR."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np
from PIL import Image, ImageDraw
from pypdfium2 import PdfDocument, PdfiumError, PdfPage, raw

from core.documents.blocks import BOX, BOX_SCALE, Boxes
from core.documents.formats import limits
from core.documents.formats.layout.flow import add_pages
from core.documents.formats.layout.page import Page, usual
from core.documents.formats.ocr import Scanner, best_scale
from core.documents.formats.outline import Outline, note_pages
from core.documents.formats.pdf.characters import Characters
from core.documents.formats.pdf.graphics import Graphics
from core.documents.formats.pdf.text_layer import add_text_layer
from core.documents.formats.placed import Placed
from core.documents.formats.registry import PASSWORD_PROTECTED
from core.errors import UnreadableFileError

_PDFIUM = threading.Lock()  # it is not thread-safe, even across documents
_REFUSALS = {
    raw.FPDF_ERR_PASSWORD: PASSWORD_PROTECTED,
    raw.FPDF_ERR_SECURITY: "This PDF is copy-protected; ask for an unprotected copy.",
}
_TALLEST_PICTURE = 4  # widths


def read(content: bytes, outline: Outline) -> None:
    with _opened(content) as document:
        limits.PAGES.check(len(document))
        pages, pictures = _read_text_layers(document, outline)
        # Pages that are nothing but a picture have first call on OCR.
        waiting = sorted(pictures, key=lambda number: bool(pages[number].lines))
        limits.SCANNED_PAGES.check(sum(not pages[number].lines for number in waiting))
        scanner = Scanner()
        for number in waiting[: limits.SCANNED_PAGES.most]:
            with closing(document[number - 1]) as source:
                _add_picture_text(pages[number], source, pictures[number], scanner)
    outline.notes += scanner.notes() + note_pages(
        waiting[limits.SCANNED_PAGES.most :],
        "The pictures on {} are past the limit for OCR; split the file into smaller ones.",
    )
    add_pages(outline, list(pages.values()))


def render(content: bytes, page: int, width: int) -> Image.Image | None:
    with _opened(content) as document:
        if not 1 <= page <= len(document):
            return None
        source = document[page - 1]
        across, down = source.get_size()
        return _draw(source, width / max(across, down / _TALLEST_PICTURE))


@contextmanager
def _opened(content: bytes) -> Iterator[PdfDocument]:
    with _PDFIUM:
        try:
            document = PdfDocument(content)
        except PdfiumError as error:
            if error.err_code in _REFUSALS:
                raise UnreadableFileError(_REFUSALS[error.err_code]) from error
            raise
        with closing(document):
            yield document


def _read_text_layers(
    document: PdfDocument, outline: Outline
) -> tuple[dict[int, Page], dict[int, Boxes]]:
    """The pages, and for those that need OCR, where to look."""
    pages, pictures, damaged = {}, {}, []
    seen: set[int] = set()
    for number in range(1, len(document) + 1):
        try:
            with closing(document[number - 1]) as source:
                pages[number], unread = _read_page(source, number, seen)
        except PdfiumError:
            damaged.append(number)
        else:
            if len(unread):
                pictures[number] = unread
    outline.notes += note_pages(damaged, "The file is damaged at {}; download or save it again.")
    return pages, pictures


def _read_page(source: PdfPage, number: int, seen: set[int]) -> tuple[Page, Boxes]:
    characters = Characters(source, number)
    graphics = Graphics(source, characters.view)
    page = Page(number, characters.view.height, rules=graphics.rules())
    add_text_layer(page, characters)
    if not page.lines and not graphics.is_blank:
        return page, np.array([(number, 0, 0, BOX_SCALE, BOX_SCALE)], BOX)
    return page, graphics.new_pictures(page.lines, seen)


def _add_picture_text(page: Page, source: PdfPage, pictures: Boxes, scanner: Scanner) -> None:
    size = source.get_size()
    image = _draw(source, best_scale(size))
    scanned = scanner.read(_showing_only(image, pictures, page), page.number, size)
    if not page.lines:
        page.height, page.rules = scanned.height, page.rules or scanned.rules
    elif len(scanned.lines) < len(page.lines):  # a figure, whose lettering is not a heading
        body_size = usual(page.lines, "size")
        for line in scanned.lines:
            line.size, line.is_bold = min(line.size, body_size), False
    page.lines += scanned.lines


def _showing_only(image: Image.Image, pictures: Boxes, page: Page) -> Image.Image:
    """Blank all but the pictures, and the text over them, which is known already."""
    mask = Image.new("1", image.size)
    known = [line.text.boxes for line in page.lines if isinstance(line.text, Placed)]
    scale = np.tile(image.size, 2) / BOX_SCALE
    for boxes, is_shown in [(pictures, 1), *((boxes, 0) for boxes in known)]:
        for _, *edges in boxes.tolist():
            ImageDraw.Draw(mask).rectangle((edges * scale).tolist(), fill=is_shown)
    return Image.composite(image, Image.new("RGB", image.size, "white"), mask)


def _draw(source: PdfPage, scale: float) -> Image.Image:
    with closing(source.render(scale=scale)) as bitmap:
        picture: Image.Image = bitmap.to_pil().convert("RGB")
    return picture
