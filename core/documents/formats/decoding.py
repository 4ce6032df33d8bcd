"""Bytes of an unknown encoding, as text."""

import chardet

from core.errors import UnreadableFileError


def decode(content: bytes) -> str:
    encoding = chardet.detect(content, max_bytes=len(content), prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadableFileError(
            "This file holds binary data, not text; give it the extension of its real format."
        )
    return content.decode(encoding)
