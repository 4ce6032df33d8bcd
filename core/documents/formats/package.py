"""Documents that are XML files in a ZIP."""

from collections.abc import Callable, Iterator

from lxml import etree

from core.documents.formats.archive import open_zip, read_entry

Element = etree._Element


class Package:
    def __init__(self, content: bytes) -> None:
        self._archive = open_zip(content)
        self.names = self._archive.namelist()

    def read(self, name: str) -> bytes:
        return read_entry(self._archive, self._archive.getinfo(name))

    def xml(self, name: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.read(name), parser)

    def optional_xml(self, name: str) -> Element:
        return self.xml(name) if name in self.names else etree.Element("absent")

    def is_encrypted(self) -> bool:
        manifest = self.optional_xml("META-INF/manifest.xml")
        return manifest.find(".//{*}encryption-data") is not None


# Namespaces are ignored throughout: they differ between versions of the same format.
def tag(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    pairs = [] if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), default)


def outermost(parent: Element, *tags: str, skip: Callable[[Element], bool]) -> Iterator[Element]:
    """Descendants with these tags, without looking inside them or inside skipped elements."""
    for child in parent:
        if not skip(child):
            yield from [child] if tag(child) in tags else outermost(child, *tags, skip=skip)


def mixed_text(element: Element, stand_in: Callable[[Element], str | None]) -> str:
    """The text in and between elements, except those for which `stand_in` gives other text."""
    if (text := stand_in(element)) is not None:
        return text
    children = (mixed_text(child, stand_in) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(children)
