"""Hancom Office's XML format."""

import re
from collections.abc import Iterator

from core.documents.formats.office.hwp import COPY_PROTECTED
from core.documents.formats.outline import Outline
from core.documents.formats.package import Element, Package, attribute, mixed_text, outermost, tag
from core.documents.formats.tables import Cell, add_table, holds_data, spread
from core.documents.formats.text import add_paragraph
from core.errors import UnreadableFileError

_UNSEEN = {"header", "footer", "hiddenComment", "fieldBegin"}  # a memo is inside its field
_SPACES = {"tab", "lineBreak", "nbSpace", "fwSpace"}


def read(content: bytes, outline: Outline) -> None:
    package = Package(content)
    if package.is_encrypted():
        raise UnreadableFileError(COPY_PROTECTED)
    sections = [name for name in package.names if re.fullmatch(r"Contents/section\d+\.xml", name)]
    for name in sorted(sections, key=lambda name: (len(name), name)):
        section = package.xml(name)
        _erase_deletions(section)
        _add_blocks(outline, section)


def _add_blocks(outline: Outline, parent: Element) -> None:
    for block in _seen(parent, "p", "tbl"):
        if tag(block) == "p":
            add_paragraph(outline, _text(block))
        elif holds_data(rows := [list(_cells(row)) for row in block.iterfind("{*}tr")]):
            for caption in block.iterfind("{*}caption"):
                _add_blocks(outline, caption)
            add_table(outline, spread(rows))
            continue
        _add_blocks(outline, block)


def _cells(row: Element) -> Iterator[Cell]:
    for cell in row.iterfind("{*}tc"):
        span = cell.find("{*}cellSpan")
        columns, rows = (int(attribute(span, name, "1")) for name in ("colSpan", "rowSpan"))
        yield Cell(_all_text(cell), columns, rows)


def _all_text(parent: Element) -> str:
    return " ".join(f"{_text(inner)} {_all_text(inner)}" for inner in _seen(parent, "p"))


def _text(paragraph: Element) -> str:
    pieces = paragraph.iterfind("{*}run/{*}t")
    return "".join(mixed_text(t, lambda e: " " if tag(e) in _SPACES else None) for t in pieces)


def _erase_deletions(section: Element) -> None:
    """Deleted text lies between two markers, which may be in different paragraphs."""
    is_deleted = False
    for text in section.iter("{*}t"):
        text.text = None if is_deleted else text.text
        for marker in text:
            is_deleted = {"deleteBegin": True, "deleteEnd": False}.get(tag(marker), is_deleted)
            marker.tail = None if is_deleted else marker.tail


def _seen(parent: Element, *tags: str) -> Iterator[Element]:
    return outermost(parent, *tags, skip=lambda element: tag(element) in _UNSEEN)
