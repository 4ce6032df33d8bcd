import subprocess
import sys
from email.message import EmailMessage

import docx
import pytest
from PIL import Image

from core.documents.formats import check_supported, extract, is_supported, limits, render_page
from core.errors import TooLargeError, UnreadableFileError
from tests.core.documents.formats.makers import lines, pdf, saved, texts, zipped

PDF = pdf([lines("Leave is 15 days.")])
WORD = saved(docx.Document())


def with_password_flag(archive):
    flags = archive.index(b"PK\x01\x02") + 8
    return archive[:flags] + b"\x01" + archive[flags + 1 :]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "is empty"),
        ("a.txt", b" \r\n", "no readable text"),
        ("a.docx", WORD, "no readable text"),
        ("a.pdf", pdf([]), "no readable text"),
        ("a.pdf", pdf([lines("Secret")], encrypt="pass"), "password-protected"),
        ("a.zip", with_password_flag(zipped({"a.txt": "Secret"})), "password-protected"),
        ("a.pdf", PDF[:200], "damaged"),
        ("a.docx", WORD[:2000], "damaged"),
        ("a.png", b"\x89PNG\r\n", "damaged"),
        ("a.txt", PDF, "is a PDF, not a text file"),
        ("a.xlsx", WORD, r"rename it to end in \.docx"),
        ("a.pdf", b"<!DOCTYPE html><p>Log in", "is a web page"),
        ("a.pdf", b"Just words.", "not a PDF"),
        ("a.txt", bytes(range(256)) * 4, "not text"),
        ("a.xls", b"anything", "save it as XLSX"),
        ("a.exe", b"anything", "can't read this type"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        extract(name, content)


def test_support_goes_by_suffix_in_any_case():
    names = ["A.PDF", "a.b.Md", "a.doc", "a.exe", "pdf"]
    assert list(filter(is_supported, names)) == names[:3]
    with pytest.raises(UnreadableFileError, match="save it as DOCX"):
        check_supported("a.doc")


def test_an_archive_reads_what_it_can_and_reports_the_rest():
    inner = zipped({"leave.pdf": PDF})
    members = {"../hr/a.md": "# Pay\nMonthly.", "b.zip": inner, "c.pdf": "x", "__MACOSX/d": "x"}
    extraction = extract("a.zip", content := zipped(members))
    assert [(block.member, block.headings, block.text) for block in extraction.blocks] == [
        ("hr/a.md", ("hr/a.md", "Pay"), "Monthly."),
        ("b.zip/leave.pdf", ("b.zip/leave.pdf",), "Leave is 15 days."),
    ]
    assert [note.partition(",")[0] for note in extraction.notes] == [
        "c.pdf: This file is not a PDF"
    ]
    assert render_page("a.zip", content, 1, "b.zip/leave.pdf") == render_page("a.pdf", PDF, 1)


def test_member_names_as_korean_windows_writes_them():
    name = "인사 규정 안내.txt".encode("cp949")
    content = zipped({"x" * len(name): "Words."}).replace(b"x" * len(name), name)
    assert extract("a.zip", content).blocks[0].member == "인사 규정 안내.txt"


def test_an_email_is_read_with_its_attachments():
    message = EmailMessage()
    message["Subject"], message["From"] = "휴가", "ana@example.com"
    message.set_content("첨부를 보세요.", charset="euc-kr")
    message.add_attachment(PDF, "application", "pdf", filename="leave.pdf")
    assert texts("a.eml", message.as_bytes()) == [
        "휴가",
        "From: ana@example.com",
        "첨부를 보세요.",
        "Leave is 15 days.",
    ]
    assert render_page("a.eml", message.as_bytes(), 1, "leave.pdf").width == 1200


def test_an_entity_in_a_document_never_reads_another_file(tmp_path):
    (secret := tmp_path / "secret").write_text("secret")
    content = f"""<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]>
    <d><body><p>Before &e; after</p></body></d>"""
    assert "secret" not in "".join(texts("a.odt", zipped({"content.xml": content})))


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("PAGES", "a.pdf", pdf([], [], [])),
        ("SCANNED_PAGES", "a.pdf", pdf(*[[lambda canvas: canvas.circle(9, 9, 9)]] * 3)),
        ("MEGAPIXELS", "a.png", saved(Image.new("1", (2000, 2000)), "PNG")),
        ("CELLS", "a.csv", b"a,b\nc,d\n"),
        ("UNPACKED_MEGABYTES", "a.docx", zipped({"word/document.xml": bytes(3_000_000)})),
        (
            "UNPACKED_MEGABYTES",
            "a.zip",
            zipped(dict.fromkeys(["a.zip", "b.zip"], zipped({"c": bytes(1_500_000)}))),
        ),
        ("MEMBERS", "a.zip", zipped({"a.zip": zipped({"b.txt": "b", "c.txt": "c"})})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_past_a_limit_is_refused(monkeypatch, limit, name, content):
    monkeypatch.setattr(limits, limit, limits.Limit(2, limit))
    with pytest.raises(TooLargeError, match=f"more than 2 {limit}"):
        extract(name, content)


def test_archives_nest_only_so_deep():
    content = zipped({"a.txt": "Deep."})
    for _ in range(limits.NESTING.most - 1):
        content = zipped({"a.zip": content})
    assert texts("a.zip", content) == ["Deep."]
    with pytest.raises(UnreadableFileError, match="levels of archives"):
        extract("a.zip", zipped({"a.zip": content}))


def test_importing_loads_no_format_s_library():
    code = "import sys, core.documents.formats; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"PIL", "lxml", "pypdfium2", "rapidocr", "torch"} & set(loaded.stdout.split())
