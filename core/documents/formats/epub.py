"""EPUB books: a ZIP of web pages, and a list that orders them."""

import posixpath
from urllib.parse import unquote

from core.documents.blocks import Kind
from core.documents.formats.decoding import decode
from core.documents.formats.html import add_html
from core.documents.formats.outline import TITLE, Outline
from core.documents.formats.package import Package, attribute
from core.errors import UnreadableFileError


def read(content: bytes, outline: Outline) -> None:
    package = Package(content)
    index = attribute(package.xml("META-INF/container.xml").find(".//{*}rootfile"), "full-path")
    book = package.xml(index)
    outline.heading(TITLE, book.findtext("{*}metadata/{*}title", ""), quotable=True)
    for author in book.iterfind("{*}metadata/{*}creator"):
        outline.add(f"Author: {author.text}" if author.text else "", Kind.ROW)

    items = {attribute(item, "id"): item for item in book.iterfind("{*}manifest/{*}item")}
    references = package.optional_xml("META-INF/encryption.xml").iter("{*}CipherReference")
    encrypted = {unquote(attribute(reference, "URI")) for reference in references}
    for entry in book.iterfind("{*}spine/{*}itemref"):
        item = items[attribute(entry, "idref")]
        path = posixpath.join(posixpath.dirname(index), unquote(attribute(item, "href")))
        if path in encrypted:
            raise UnreadableFileError("This book is copy-protected; add a copy without DRM.")
        if "html" in attribute(item, "media-type") and "nav" not in attribute(item, "properties"):
            add_html(outline, decode(package.read(posixpath.normpath(path))))
