"""Word documents, as they read with all tracked changes accepted."""

import re
from collections.abc import Iterator

from core.documents.blocks import Kind
from core.documents.formats.office.numbering import Counters, Level
from core.documents.formats.outline import TITLE, Outline
from core.documents.formats.package import Element, Package, attribute, outermost, tag
from core.documents.formats.tables import add_table, holds_data, labels_each_row
from core.documents.formats.text import add_paragraph, superscript

_UNSEEN = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr"}
_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_NUMBER_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_BODY_LEVEL = "9"


def read(content: bytes, outline: Outline) -> None:
    package = Package(content)
    reader = _Reader(package, outline)
    main = min(name for name in package.names if re.fullmatch(r"word/document\d*\.xml", name))
    reader.add_blocks(package.xml(main))


class _Reader:
    def __init__(self, package: Package, outline: Outline) -> None:
        self._outline = outline
        self._styles = _by_id(package.optional_xml("word/styles.xml"), "style", "styleId")
        self._lists = _Lists(package.optional_xml("word/numbering.xml"))
        self._notes = {
            f"{kind}Reference": _by_id(package.optional_xml(f"word/{kind}s.xml"), kind, "id")
            for kind in ("footnote", "endnote")
        }

    def add_blocks(self, parent: Element) -> None:
        for block in _seen(parent, "p", "tbl"):
            if tag(block) == "p":
                self._add_paragraph(block)
            else:
                self._add_table(block)

    def _add_paragraph(self, paragraph: Element) -> None:
        if (text := _text(paragraph)).strip():
            self._add_text(paragraph, text)
        for box in _seen(paragraph, "txbxContent"):
            self.add_blocks(box)
        self._add_notes(paragraph)

    def _add_text(self, paragraph: Element, text: str) -> None:
        style = _value(self._styles.get(_value(paragraph, "pPr/pStyle")), "name").lower()
        level = self._setting(paragraph, "outlineLvl") or _BODY_LEVEL
        if named_level := re.fullmatch(r"heading (\d)", style):
            level = str(int(named_level[1]) - 1)
        depth = int(self._setting(paragraph, "numPr/ilvl") or 0)
        label = self._lists.next_label(self._setting(paragraph, "numPr/numId"), depth)
        text = f"{label} {text}" if label else text
        if style == "title":
            self._outline.heading(TITLE, text, quotable=True)
        elif level != _BODY_LEVEL:
            self._outline.heading(int(level) + 1, text)
        elif label is not None:
            self._outline.add(text, Kind.ITEM)
        elif not re.fullmatch(r"toc (\d|heading)", style):
            add_paragraph(self._outline, text)

    def _add_table(self, table: Element) -> None:
        rows = list(_seen(table, "tr"))
        bold = [[c.find(".//{*}r/{*}rPr/{*}b") is not None for c in _seen(r, "tc")] for r in rows]
        if holds_data(bold):
            add_table(self._outline, _grid(rows), 0 if labels_each_row(bold) else None)
            self._add_notes(table)
        else:
            self.add_blocks(table)

    def _add_notes(self, block: Element) -> None:
        for reference in _seen(block, *self._notes):
            note = self._notes[tag(reference)].pop(attribute(reference, "id"), None)
            if note is not None:
                self.add_blocks(note)

    def _setting(self, paragraph: Element, path: str) -> str:
        """A paragraph's own setting, or the one that it inherits through its style."""
        source, parent = paragraph, _value(paragraph, "pPr/pStyle")
        for _ in self._styles:  # styles can be based on each other in a circle
            if _value(source, f"pPr/{path}") or parent not in self._styles:
                break
            source = self._styles[parent]
            parent = _value(source, "basedOn")
        return _value(source, f"pPr/{path}")


class _Lists:
    def __init__(self, numbering: Element) -> None:
        self._lists = _by_id(numbering, "num", "numId")
        self._levels = {
            name: {int(depth): _level(e) for depth, e in _by_id(rules, "lvl", "ilvl").items()}
            for name, rules in _by_id(numbering, "abstractNum", "abstractNumId").items()
        }
        self._counters = Counters()
        self._begun: set[str] = set()

    def next_label(self, list_id: str, depth: int) -> str | None:
        """An item's number, "" for a bullet, or None outside a list."""
        instance = self._lists.get(list_id)
        rules = _value(instance, "abstractNumId")
        if rules not in self._levels:
            return None
        # Lists with the same rules count on from each other, unless one says that it starts anew.
        if list_id not in self._begun and _value(instance, "lvlOverride/startOverride"):
            self._counters.restart(rules, depth)
        self._begun.add(list_id)
        return self._counters.next_label(rules, depth, self._levels[rules])


def _level(element: Element) -> Level:
    style = _value(element, "numFmt")
    pattern = "" if style in ("bullet", "none") else _value(element, "lvlText")
    return Level(pattern, _NUMBER_STYLES.get(style, "1"), int(_value(element, "start") or 1))


def _grid(rows: list[Element]) -> list[list[str]]:
    grid: list[list[str]] = [[]]
    for row in rows:
        cells = [""] * int(_value(row, "trPr/gridBefore") or 0)
        for cell in _seen(row, "tc"):
            text = " ".join(map(_text, _seen(cell, "p")))
            merge = cell.find("{*}tcPr/{*}vMerge")
            if merge is not None and attribute(merge, "val") != "restart":
                text = next(iter(grid[-1][len(cells) :]), "")
            cells += [text] * int(_value(cell, "tcPr/gridSpan") or 1)
        grid.append(cells)
    return grid


def _text(paragraph: Element) -> str:
    pieces = []
    for run in _seen(paragraph, "r"):
        text = "".join(p.text or "" if tag(p) == "t" else _CHARACTERS.get(tag(p), "") for p in run)
        pieces.append(superscript(text) if _value(run, "rPr/vertAlign") == "superscript" else text)
    return "".join(pieces)


def _seen(parent: Element, *tags: str) -> Iterator[Element]:
    return outermost(parent, *tags, skip=_is_unseen)


def _is_unseen(element: Element) -> bool:
    name = tag(element)
    if name == "r":
        hidden = element.find("{*}rPr/{*}vanish")
        return hidden is not None and attribute(hidden, "val") not in ("0", "false")
    return name in _UNSEEN or (name == "tr" and element.find("{*}trPr/{*}del") is not None)


def _value(element: Element | None, path: str) -> str:
    found = None if element is None else element.find("{*}" + path.replace("/", "/{*}"))
    return attribute(found, "val")


def _by_id(parent: Element, child: str, key: str) -> dict[str, Element]:
    return {attribute(element, key): element for element in parent.iterfind("{*}" + child)}
