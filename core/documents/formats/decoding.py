"""Bytes of an unknown encoding, as text."""

import chardet

from core.errors import UnreadableFileError

# Those that programs save in today. A few lines of Western text are often taken for a DOS, Mac
# or Central European code page when these are candidates too.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "cp949", "euc-jp", "gb18030", "big5"),
)


def decode(content: bytes) -> str:
    guess = chardet.detect(
        content, max_bytes=len(content), include_encodings=_ENCODINGS, no_match_encoding=None
    )
    if guess["encoding"] is None:
        raise UnreadableFileError(
            "This file is not text in an encoding that Quoth knows;"
            " check its extension or save it as UTF-8."
        )
    return content.decode(guess["encoding"])
