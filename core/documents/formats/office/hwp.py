"""Hancom Office's binary format, HWP 5: a compound file whose streams are trees of records."""

import re
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from itertools import groupby, pairwise

from olefile import OleFileIO

from core.documents.formats import limits
from core.documents.formats.outline import Outline
from core.documents.formats.placed import pair_surrogates
from core.documents.formats.registry import PASSWORD_PROTECTED
from core.documents.formats.tables import Cell, add_table, holds_data, spread
from core.documents.formats.text import add_paragraph
from core.errors import UnreadableFileError

COPY_PROTECTED = (
    "This document is view-only (배포용) or protected; ask for an unprotected copy or a PDF."
)

_COMPRESSED, _PASSWORD, _VIEW_ONLY, _DRM, _CERTIFICATE = 0x1, 0x2, 0x4, 0x410, 0x100
_TRACKS_CHANGES = 0x4000
_TEXT, _CONTROL, _LIST, _TABLE, _MEMO = 67, 71, 72, 77, 93
_UNSEEN_CONTROLS = (b"head", b"foot", b"tcmt")
# Most control characters are followed by six units of data, and then repeated.
_INLINE_CONTROL = re.compile(r"([\x01-\x09\x0b\x0c\x0e-\x17]).{6}\1", re.DOTALL)
_CHARACTERS = str.maketrans("\x18\x1e\x1f", "-  ")


@dataclass(slots=True)
class _Record:
    tag: int
    data: bytes
    children: list["_Record"] = field(default_factory=list)


def read(content: bytes, outline: Outline) -> None:
    with OleFileIO(BytesIO(content)) as file:
        (flags,) = struct.unpack_from("<I", file.openstream("FileHeader").read(), 36)
        _check_readable(flags)
        sections = [path for path in file.listdir() if path[0] == "BodyText"]
        for path in sorted(sections, key=lambda path: (len(path[1]), path)):
            stream = file.openstream(path).read()
            _add_blocks(outline, _parse(_inflate(stream) if flags & _COMPRESSED else stream))


def _check_readable(flags: int) -> None:
    if flags & _PASSWORD:
        raise UnreadableFileError(PASSWORD_PROTECTED)
    if flags & (_VIEW_ONLY | _DRM | _CERTIFICATE):
        raise UnreadableFileError(COPY_PROTECTED)
    if flags & _TRACKS_CHANGES:  # the published format doesn't say how deletions are marked
        raise UnreadableFileError(
            "This document tracks changes, so deleted text could be quoted; save it as HWPX."
        )


def _inflate(stream: bytes) -> bytes:
    most = limits.UNPACKED_MEGABYTES.most * limits.MEGABYTE
    inflated = zlib.decompressobj(-zlib.MAX_WBITS).decompress(stream, most + 1)
    limits.UNPACKED_MEGABYTES.check(len(inflated) / limits.MEGABYTE)
    return inflated


def _parse(stream: bytes) -> list[_Record]:
    path = [_Record(0, b"")]
    source = BytesIO(stream)
    while header := int.from_bytes(source.read(4), "little"):
        tag, level, size = header & 0x3FF, header >> 10 & 0x3FF, header >> 20
        if size == 0xFFF:
            size = int.from_bytes(source.read(4), "little")
        if tag == _MEMO:  # comments come after a section's text
            break
        record = _Record(tag, source.read(size))
        del path[level + 1 :]
        path[-1].children.append(record)
        path.append(record)
    return path[0].children


def _add_blocks(outline: Outline, records: list[_Record]) -> None:
    for record in filter(_is_seen, records):
        if record.tag == _TEXT:
            add_paragraph(outline, _text([record]))
        elif _control(record) == b"tbl ":
            _add_table(outline, record.children)
        else:
            _add_blocks(outline, record.children)


def _add_table(outline: Outline, records: list[_Record]) -> None:
    start = [record.tag for record in records].index(_TABLE)
    _add_blocks(outline, records[:start])  # the caption
    by_row = groupby(_cells(records[start + 1 :]), key=lambda placed: placed[0])
    rows = [[cell for _, cell in row] for _, row in by_row]
    if holds_data(rows):
        add_table(outline, spread(rows))
    else:
        _add_blocks(outline, records[start:])


def _cells(records: list[_Record]) -> Iterator[tuple[int, Cell]]:
    """Each cell with its row. A cell is a list header and the paragraphs up to the next one."""
    starts = [number for number, record in enumerate(records) if record.tag == _LIST]
    for start, end in pairwise([*starts, len(records)]):
        row, columns, rows = struct.unpack_from("<3H", records[start].data, 10)
        yield row, Cell(_text(records[start:end]), columns, rows)


def _text(records: list[_Record]) -> str:
    return " ".join(
        _decode(record.data) if record.tag == _TEXT else _text(record.children)
        for record in filter(_is_seen, records)
    )


def _decode(data: bytes) -> str:
    units = "".join(map(chr, struct.unpack(f"<{len(data) // 2}H", data)))
    plain = _INLINE_CONTROL.sub(lambda control: " " if control[1] == "\t" else "", units)
    return pair_surrogates(plain).translate(_CHARACTERS)


def _control(record: _Record) -> bytes:
    return record.data[3::-1] if record.tag == _CONTROL else b""


def _is_seen(record: _Record) -> bool:
    return _control(record) not in _UNSEEN_CONTROLS
