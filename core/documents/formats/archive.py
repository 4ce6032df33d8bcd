"""ZIP archives. Members are read into memory: their names never reach the disk."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from zipfile import ZipFile, ZipInfo

from core.documents.formats import limits
from core.documents.formats.decoding import decode
from core.documents.formats.registry import PASSWORD_PROTECTED
from core.errors import UnreadableFileError

_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_CLUTTER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True, slots=True)
class Member:
    path: str
    size: int
    read: Callable[[], bytes]


def open_zip(content: bytes) -> ZipFile:
    """Open an archive whose stated sizes are within the limits. `zipfile` reads no further."""
    archive = ZipFile(BytesIO(content))
    entries = archive.infolist()
    limits.MEMBERS.check(len(entries))
    limits.UNPACKED_MEGABYTES.check(sum(entry.file_size for entry in entries) / limits.MEGABYTE)
    return archive


def members(content: bytes) -> Iterator[Member]:
    archive = open_zip(content)
    entries = archive.infolist()
    for entry, path in zip(entries, _paths(entries), strict=True):
        parts = [part for part in path.replace("\\", "/").split("/") if part.strip(".")]
        if not entry.is_dir() and not any(part.startswith(_CLUTTER) for part in parts):
            yield Member("/".join(parts), entry.file_size, partial(read_entry, archive, entry))


def _paths(entries: list[ZipInfo]) -> list[str]:
    """Windows writes names in its own code page, which `zipfile` takes for cp437."""
    unmarked = [
        e.filename for e in entries if not (e.flag_bits & _UTF8_NAME or e.filename.isascii())
    ]
    decoded = decode("\n".join(unmarked).encode("cp437")).split("\n") if unmarked else []
    repaired = dict(zip(unmarked, decoded, strict=False))
    return [repaired.get(entry.filename, entry.filename) for entry in entries]


def read_entry(archive: ZipFile, entry: ZipInfo) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise UnreadableFileError(PASSWORD_PROTECTED)
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size)  # bounded, in case the stated size is a lie
    except NotImplementedError as error:
        raise UnreadableFileError(
            "This file is compressed in a way that Quoth can't undo; unpack the archive first."
        ) from error
