"""A file on its way in, from an upload or from disk, and the checks that need no parsing."""

import os
import re
import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from core.documents.formats import check_supported
from core.errors import InvalidInputError, TooLargeError, UnreadableFileError

NAME_CHARACTERS = 500
MEGABYTE = 1024 * 1024

# Control characters, broken bytes, and marks that turn the direction of text around.
_UNSHOWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Incoming:
    name: str  # as citations will show it
    content: bytes = field(repr=False)
    dated: datetime
    path: str | None = None  # where it lies, if it was added from disk

    @classmethod
    def from_stream(cls, name: str, stream: BinaryIO, max_mb: int) -> "Incoming":
        name = clean_name(name)
        return cls(name, _read(name, stream, max_mb), datetime.now(UTC))

    @classmethod
    def from_disk(cls, name: str, path: Path, max_mb: int) -> "Incoming":
        name = clean_name(name)
        try:
            with path.open("rb") as stream:
                content = _read(name, stream, max_mb)
            dated = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        except OSError as error:
            raise UnreadableFileError(
                f"The file can't be opened ({error.strerror}); check its path and permissions."
            ) from error
        return cls(name, content, dated, path_key(path))


def path_key(path: Path) -> str:
    """One spelling for each place on disk. A file that is a link keeps its own name."""
    absolute = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    return os.fsencode(absolute).decode(errors="backslashreplace")


def showable(text: str) -> str:
    return _UNSHOWABLE.sub("\ufffd", unicodedata.normalize("NFC", text))


def clean_name(name: str) -> str:
    """A relative path that is safe to show. It never becomes a path on disk."""
    name = "/".join(part for part in re.split(r"[/\\]", showable(name)) if part.strip(". "))
    if not 0 < len(name) <= NAME_CHARACTERS:
        raise InvalidInputError(
            f"The file's name is missing or too long; give it 1 to {NAME_CHARACTERS} characters."
        )
    return name


def too_large(max_mb: int) -> TooLargeError:
    return TooLargeError(f"The file is over {max_mb} MB; split it, or raise QUOTH_MAX_FILE_MB.")


def _read(name: str, stream: BinaryIO, max_mb: int) -> bytes:
    check_supported(name)
    size = stream.seek(0, os.SEEK_END)
    if size > max_mb * MEGABYTE:
        raise too_large(max_mb)
    if size == 0:
        raise UnreadableFileError("The file is empty; save it again with its text.")
    stream.seek(0)
    return stream.read()
