"""OpenDocument text, as it reads with all tracked changes accepted."""

from collections.abc import Iterator

from core.documents.blocks import Kind
from core.documents.formats.office.numbering import Counters, Level
from core.documents.formats.outline import TITLE, Outline
from core.documents.formats.package import Element, Package, attribute, mixed_text, outermost, tag
from core.documents.formats.registry import PASSWORD_PROTECTED
from core.documents.formats.tables import Cell, add_table, holds_data, spread
from core.documents.formats.text import add_paragraph
from core.errors import UnreadableFileError

_UNSEEN = {"tracked-changes", "annotation", "table-of-content", "note-citation", "desc", "title"}
_SPACES = {"s", "tab", "line-break"}
_ASIDES = ("note-body", "text-box", "custom-shape")


def read(content: bytes, outline: Outline) -> None:
    package = Package(content)
    if package.is_encrypted():
        raise UnreadableFileError(PASSWORD_PROTECTED)
    document = package.xml("content.xml")
    reader = _Reader(outline, package.optional_xml("styles.xml"), document)
    for body in document.iterfind("{*}body"):
        reader.add_blocks(body)


class _Reader:
    def __init__(self, outline: Outline, *sources: Element) -> None:
        self._outline = outline
        styles = {attribute(s, "name"): s for source in sources for s in source.iter("{*}style")}
        self._titles = {
            name
            for name, s in styles.items()
            if "Title" in (name, attribute(s, "parent-style-name"))
        }
        self._hidden = {
            name
            for name, style in styles.items()
            if attribute(style.find("{*}text-properties"), "display") == "none"
        }
        self._levels = {
            attribute(style, "name"): dict(map(_level, style))
            for source in sources
            for style in source.iter("{*}list-style")
        }
        self._counters = Counters()

    def add_blocks(self, parent: Element) -> None:
        for block in self._seen(parent, "p", "h", "list", "table"):
            self._add_block(block)

    def _add_block(self, block: Element, label: str | None = None) -> None:
        if tag(block) == "list":
            self._add_list(block)
        elif tag(block) != "table":
            self._add_text(block, label)
            self._add_asides(block)
        elif holds_data(rows := [list(self._cells(r)) for r in self._seen(block, "table-row")]):
            add_table(self._outline, spread(rows))
            self._add_asides(block)
        else:
            self.add_blocks(block)

    def _add_asides(self, block: Element) -> None:
        for aside in self._seen(block, *_ASIDES):
            self.add_blocks(aside)

    def _add_text(self, paragraph: Element, label: str | None) -> None:
        text = f"{label or ''} {self._text(paragraph)}".strip()
        if attribute(paragraph, "style-name") in self._titles:
            self._outline.heading(TITLE, text, quotable=True)
        elif tag(paragraph) == "h":
            self._outline.heading(int(attribute(paragraph, "outline-level", "1")), text)
        elif label is None:
            add_paragraph(self._outline, text)
        else:
            self._outline.add(text, Kind.ITEM)

    def _add_list(self, element: Element) -> None:
        nesting = [element, *element.iterancestors("{*}list")]
        style, depth = attribute(nesting[-1], "style-name"), len(nesting) - 1
        continues = attribute(element, "continue-numbering") == "true"
        if not (continues or attribute(element, "continue-list")):
            self._counters.restart(style, depth)
        for item in element:
            for position, block in enumerate(self._seen(item, "p", "h", "list")):
                label = None
                if position == 0 and tag(block) != "list":
                    label = self._counters.next_label(style, depth, self._levels.get(style, {}))
                self._add_block(block, label)

    def _cells(self, row: Element) -> Iterator[Cell]:
        for cell in row.iterfind("{*}table-cell"):
            yield Cell(
                " ".join(map(self._text, self._seen(cell, "p", "h"))),
                int(attribute(cell, "number-columns-spanned", "1"))
                * int(attribute(cell, "number-columns-repeated", "1")),
                int(attribute(cell, "number-rows-spanned", "1")),
            )

    def _text(self, paragraph: Element) -> str:
        return mixed_text(paragraph, self._stand_in)

    def _stand_in(self, element: Element) -> str | None:
        if tag(element) in _SPACES:
            return " "
        return "" if tag(element) in _ASIDES or self._is_unseen(element) else None

    def _seen(self, parent: Element, *tags: str) -> Iterator[Element]:
        return outermost(parent, *tags, skip=self._is_unseen)

    def _is_unseen(self, element: Element) -> bool:
        is_hidden = attribute(element, "style-name") in self._hidden
        return tag(element) in _UNSEEN or is_hidden or attribute(element, "display") == "none"


def _level(rules: Element) -> tuple[int, Level]:
    level = int(attribute(rules, "level", "1"))
    if not (style := attribute(rules, "num-format")):
        return level - 1, Level()
    shown = range(level - int(attribute(rules, "display-levels", "1")) + 1, level + 1)
    numbers = ".".join(f"%{number}" for number in shown)
    pattern = attribute(rules, "num-prefix") + numbers + attribute(rules, "num-suffix")
    return level - 1, Level(pattern, style, int(attribute(rules, "start-value", "1")))
