"""Runs a file's reader, then the readers of the files inside it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from core.documents.blocks import Extraction
from core.documents.formats import limits
from core.documents.formats.archive import Member
from core.documents.formats.outline import Outline
from core.documents.formats.placed import tidy
from core.documents.formats.registry import check_content, format_of
from core.errors import (
    InvalidInputError,
    NotFoundError,
    QuothError,
    TooLargeError,
    UnreadableFileError,
)

if TYPE_CHECKING:
    from PIL.Image import Image

_PICTURE_WIDTH = 1200


def extract(name: str, content: bytes) -> Extraction:
    """A file's blocks, at least one, or an error that gives the cause and the remedy."""
    return _Unpacking().read(name, content)


def read_rows(name: str, content: bytes) -> list[list[str]]:
    """A spreadsheet's cells, as it shows them."""
    format = format_of(name)
    with _blaming_the_file():
        check_content(format, content)
        if rows := getattr(format.module, "rows", None):
            return list(rows(content))
    raise UnreadableFileError("This file is not a spreadsheet; save it as CSV or XLSX.")


def render_page(name: str, content: bytes, page: int, member: str | None = None) -> "Image":
    """A page of a PDF or an image, turned the way that its blocks' boxes assume."""
    with _blaming_the_file():
        if member is not None:
            for inner in _members(name, content):
                if f"{member}/".startswith(f"{inner.path}/"):
                    rest = member[len(inner.path) + 1 :]
                    return render_page(inner.path, inner.read(), page, rest or None)
        elif render := getattr(format_of(name).module, "render", None):
            picture: Image | None = render(content, page, _PICTURE_WIDTH)
            if picture:
                return picture
    raise NotFoundError("This document has no such page to show; download the original instead.")


class _Unpacking:
    """Counts across all levels, so that nesting can't multiply the limits."""

    def __init__(self) -> None:
        self._members = 0
        self._bytes = 0

    def read(self, name: str, content: bytes, depth: int = 0) -> Extraction:
        format = format_of(name)
        outline = Outline()
        with _blaming_the_file():
            check_content(format, content)
            if read := getattr(format.module, "read", None):
                read(content, outline)
            members = _members(name, content)
        extraction = outline.finish()
        self._members += len(members)
        self._bytes += sum(member.size for member in members)
        self._check_totals()
        for member in members:
            limits.NESTING.check(depth + 1)
            self._add_member(extraction, member, depth + 1)
        if not extraction.blocks:
            raise UnreadableFileError(_why_nothing(extraction.notes))
        return extraction

    def _add_member(self, whole: Extraction, member: Member, depth: int) -> None:
        try:
            format_of(member.path)
            with _blaming_the_file():
                part = self.read(member.path, member.read(), depth)
        except InvalidInputError as error:
            self._check_totals()
            part = Extraction([], [str(error)])
        whole.notes.extend(f"{member.path}: {note}" for note in part.notes)
        for block in part.blocks:
            path = f"{member.path}/{block.member}" if block.member else member.path
            headings = block.headings[1:] if block.member else block.headings
            whole.blocks.append(replace(block, member=path, headings=(path, *headings)))

    def _check_totals(self) -> None:
        limits.MEMBERS.check(self._members)
        limits.UNPACKED_MEGABYTES.check(self._bytes / limits.MEGABYTE)


def _members(name: str, content: bytes) -> list[Member]:
    unpack = getattr(format_of(name).module, "members", None)
    members: Iterable[Member] = unpack(content) if unpack else ()
    return [replace(member, path=tidy(member.path)) for member in members]


def _why_nothing(notes: list[str]) -> str:
    return notes[0] if notes else "This file has no readable text; add a copy that has some."


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    """Parsers meet a broken file with every kind of exception, so none is singled out."""
    try:
        yield
    except (QuothError, ImportError, MemoryError):
        raise
    except RecursionError as error:
        raise TooLargeError("This file's content is nested too deeply; save it as PDF.") from error
    except Exception as error:
        raise UnreadableFileError(
            "This file is damaged or incomplete; download it again or save a new copy."
        ) from error
