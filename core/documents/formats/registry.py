"""Which reader takes which file, and whether the file is what its name says."""

import re
import zipfile
from dataclasses import dataclass
from importlib import import_module
from io import BytesIO
from pathlib import PurePath
from types import ModuleType

from core.errors import UnreadableFileError

PASSWORD_PROTECTED = "This file is password-protected; save a copy without the password."


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    suffixes: str
    reader: str = ""  # named, not imported, so that its libraries load only when needed
    signature: bytes = b""  # a pattern for how such a file starts
    part: str = ""  # the member that tells it from other ZIP packages
    save_as: str = ""  # the remedy, for a format that has no reader

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__package__}.{self.reader}")


_ZIP = rb"PK(\x03\x04|\x05\x06)"
_OLE = rb"\xd0\xcf\x11\xe0"
_IMAGE = rb"\x89PNG|\xff\xd8\xff|II[*+]\x00|MM\x00[*+]|RIFF....WEBP"
_PDF = rb"(\s|\xef\xbb\xbf)*%PDF-"

_FORMATS = (
    Format("a text file", ".txt .text", "text"),
    Format("a Markdown file", ".md .markdown .mdx", "markdown"),
    Format("a web page", ".html .htm .xhtml", "html"),
    Format("a CSV table", ".csv .tsv", "delimited"),
    Format("an email", ".eml", "mail"),
    Format("a PDF", ".pdf", "pdf", _PDF),
    Format("an image", ".png .jpg .jpeg .tif .tiff .webp", "image", _IMAGE),
    Format("an RTF document", ".rtf", "office.rtf", rb"\s*\{\\rtf"),
    Format("a Word document", ".docx .docm", "office.docx", _ZIP, "word/"),
    Format("a PowerPoint presentation", ".pptx .pptm", "office.pptx", _ZIP, "ppt/"),
    Format("an Excel workbook", ".xlsx .xlsm", "office.xlsx", _ZIP, "xl/"),
    Format("an OpenDocument text", ".odt", "office.odt", _ZIP, "content.xml"),
    Format("an HWPX document", ".hwpx", "office.hwpx", _ZIP, "Contents/section"),
    Format("an EPUB book", ".epub", "epub", _ZIP, "META-INF/container.xml"),
    Format("a ZIP archive", ".zip", "archive", _ZIP),
    Format("an HWP document", ".hwp", "office.hwp", _OLE),
    Format("an old Word document", ".doc", save_as="DOCX"),
    Format("an old Excel workbook", ".xls", save_as="XLSX"),
    Format("an old PowerPoint presentation", ".ppt", save_as="PPTX"),
    Format("an Outlook message", ".msg", save_as="EML or PDF"),
    Format("an OpenDocument spreadsheet", ".ods", save_as="XLSX"),
    Format("an OpenDocument presentation", ".odp", save_as="PPTX"),
)
_BY_SUFFIX = {suffix: format for format in _FORMATS for suffix in format.suffixes.split()}
_OLE_STREAMS = {
    "FileHeader": ".hwp",
    "WordDocument": ".doc",
    "Workbook": ".xls",
    "PowerPoint Document": ".ppt",
    "__properties_version1.0": ".msg",
}


def is_supported(name: str) -> bool:
    return PurePath(name).suffix.lower() in _BY_SUFFIX


def check_supported(name: str) -> None:
    _check_readable(format_of(name))


def format_of(name: str) -> Format:
    if not is_supported(name):
        raise UnreadableFileError(
            "Quoth can't read this type of file; save it as PDF, DOCX, XLSX, HTML or text."
        )
    return _BY_SUFFIX[PurePath(name).suffix.lower()]


def check_content(named: Format, content: bytes) -> None:
    _check_readable(named)
    if not content:
        raise UnreadableFileError("This file is empty; check that it was saved or copied in full.")
    actual = _identify(content, named)
    if actual and actual is not named:
        _check_readable(actual)
        raise UnreadableFileError(
            f"This file is {actual.label}, not {named.label};"
            f" rename it to end in {actual.suffixes.split()[0]}."
        )
    if named.signature and not actual:
        raise UnreadableFileError(
            f"This file is not {named.label}, or is damaged; check its extension or save it again."
        )


def _check_readable(format: Format) -> None:
    if format.save_as:
        raise UnreadableFileError(
            f"This file is {format.label}, which Quoth can't read; save it as {format.save_as}."
        )


def _identify(content: bytes, named: Format) -> Format | None:
    if re.match(_OLE, content):
        return _identify_compound_file(content)
    if content.startswith(b"HWP Document File V"):
        return Format("an HWP 3 document", ".hwp", save_as="HWPX")
    matches = [f for f in _FORMATS if f.signature and re.match(f.signature, content, re.DOTALL)]
    if len(matches) > 1:
        names = zipfile.ZipFile(BytesIO(content)).namelist()
        matches = [f for f in matches if any(name.startswith(f.part) for name in [*names, ""])]
        return named if named in matches else matches[0]
    if named.signature == _PDF and b"%PDF-" in content[:1024]:  # as far as viewers look
        return named
    if named.signature and re.match(rb"(?i)\s*<(!doctype )?html", content):
        return _BY_SUFFIX[".html"]  # what a failed download leaves
    return matches[0] if matches else None


def _identify_compound_file(content: bytes) -> Format | None:
    from olefile import OleFileIO

    with OleFileIO(BytesIO(content)) as file:
        if file.exists("EncryptedPackage"):
            raise UnreadableFileError(PASSWORD_PROTECTED)
        return next((_BY_SUFFIX[s] for name, s in _OLE_STREAMS.items() if file.exists(name)), None)
