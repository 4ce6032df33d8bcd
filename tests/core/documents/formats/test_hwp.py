import struct
import zlib

import pytest

from core.documents.formats import extract
from core.errors import UnreadableFileError
from tests.core.documents.formats.makers import texts, zipped

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF
ROWS = [["이름", "부서"], ["김철수", "인사팀"]]


def compound_file(first_name, first, section=b""):
    """A stream, and BodyText/Section0. Each is 4,096 bytes, the least that is stored plainly."""

    def entry(name, kind, right=FREE, child=FREE, start=END, size=0):
        label = f"{name}\0".encode("utf-16-le")
        return struct.pack(
            "<64sHBB3I36xIQ", label, len(label), kind, 1, FREE, right, child, start, size
        )

    header = struct.pack(
        "<8s16x5H6x9I",
        bytes.fromhex("d0cf11e0a1b11ae1"),
        0x3E,
        3,
        0xFFFE,
        9,
        6,
        0,
        1,
        1,
        0,
        4096,
        END,
        0,
        END,
        0,
    )
    chains = [0xFFFFFFFD, END, *range(3, 10), END, *range(11, 18), END]
    return b"".join(
        [
            (header + bytes(4)).ljust(512, b"\xff"),
            struct.pack("<18I", *chains).ljust(512, b"\xff"),
            entry("Root Entry", 5, child=1),
            entry("BodyText", 1, right=2, child=3),
            entry(first_name, 2, start=2, size=4096),
            entry("Section0", 2, start=10, size=4096),
            first.ljust(4096, b"\0"),
            section.ljust(4096, b"\0"),
        ]
    )


def hwp(records, flags=1):
    header = b"HWP Document File".ljust(36, b"\0") + struct.pack("<I", flags)
    return compound_file("FileHeader", header, zlib.compress(records, wbits=-15))


def record(tag, level, data=b""):
    return struct.pack("<I", tag | level << 10 | len(data) << 20) + data


def paragraph(text, level=0):
    return record(66, level) + record(67, level + 1, f"{text}\r".encode("utf-16-le"))


def test_hwp_text_and_tables_without_the_running_head():
    records = paragraph("직원\x0b lbt\0\0\x0b 명단")
    records += record(71, 1, b"daeh") + paragraph("머리말", 2)
    records += record(71, 1, b" lbt") + record(77, 2)
    for row, cells in enumerate(ROWS):
        for column, text in enumerate(cells):
            records += record(72, 2, struct.pack("<8x4H", column, row, 1, 1)) + paragraph(text, 2)
    assert texts("a.hwp", hwp(records)) == ["직원 명단", "이름: 김철수; 부서: 인사팀"]


@pytest.mark.parametrize(
    ("flag", "cause"), [(0x2, "password"), (0x4, "view-only"), (0x4000, "tracks changes")]
)
def test_hwp_that_can_t_be_read_faithfully_is_refused(flag, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        extract("a.hwp", hwp(paragraph("placeholder"), 1 | flag))


@pytest.mark.parametrize(
    ("stream", "cause"), [("EncryptedPackage", "password"), ("WordDocument", "save it as DOCX")]
)
def test_a_compound_file_named_as_a_word_document(stream, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        extract("a.docx", compound_file(stream, b""))


def test_hwpx_text_and_tables_without_deletions_or_memos():
    def text(words):
        return f"<p><run><t>{words}</t></run></p>"

    cells = ("".join(f"<tc><subList>{text(cell)}</subList></tc>" for cell in row) for row in ROWS)
    section = f"""<sec xmlns="urn:any">{text("연차는 <deleteBegin/>10일<deleteEnd/>15일")}
    <p><run><ctrl><fieldBegin type="MEMO"><subList>{text("메모")}</subList></fieldBegin></ctrl>
    <tbl><tr>{"</tr><tr>".join(cells)}</tr></tbl></run></p></sec>"""
    content = zipped({"Contents/section0.xml": section})
    assert texts("a.hwpx", content) == ["연차는 15일", "이름: 김철수; 부서: 인사팀"]
