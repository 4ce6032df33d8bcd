"""Which reader takes which file."""

from importlib import import_module
from pathlib import PurePath

from core.documents.blocks import Extraction
from core.documents.formats.outline import Outline
from core.errors import UnreadableFileError

# Readers are named, not imported, so that a format's library loads only when it is needed.
_READERS = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "markdown",
    ".html": "html",
    ".htm": "html",
}


def is_supported(name: str) -> bool:
    return PurePath(name).suffix.lower() in _READERS


def check_supported(name: str) -> None:
    if not is_supported(name):
        raise UnreadableFileError("Quoth can't read this type of file; save it as PDF or text.")


def extract(name: str, content: bytes) -> Extraction:
    check_supported(name)
    if not content:
        raise UnreadableFileError("This file is empty; check that it was saved or copied in full.")
    outline = Outline()
    import_module(f"{__package__}.{_READERS[PurePath(name).suffix.lower()]}").read(content, outline)
    extraction = outline.finish()
    if not extraction.blocks:
        raise UnreadableFileError("This file has no readable text; add a copy that has some.")
    return extraction
