"""Web pages, and the formats that are read by way of HTML."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from core.documents.blocks import Kind
from core.documents.formats.decoding import decode
from core.documents.formats.outline import TITLE, Outline
from core.documents.formats.tables import Cell, add_table, holds_data, labels_each_row, spread
from core.documents.formats.text import superscript

_UNSEEN = """
    script, style, template, noscript, svg, iframe, object, select, textarea, rt, rp, annotation,
    del, s, strike,
    [hidden]:not([role=tabpanel]), [style*="display:none" i], [style*="display: none" i],
    sup:has(a[href^="#"]), a[epub\\:type=noteref]
"""
_NAVIGATION = """
    nav, dialog, [role=navigation], [role=banner], [role=contentinfo], [role=search],
    [role=complementary], [role=dialog], [aria-hidden=true]:not([role=tabpanel]),
    :is(header, footer, aside):not(:is(main, article, section) *),
    button:not(:is(h1, h2, h3, h4, h5, h6, dt) *, [aria-expanded]),
    :is(#nav, #navigation, #menu, #sidebar, #footer, #toc, .nav, .navbar, .navigation, .navbox,
        .sidebar, .footer, .breadcrumb, .breadcrumbs, .toc, .pagination, .skip-link, .sr-only,
        .cookie-banner, .headerlink, .mw-editsection):not(body, html, :has(main, h1))
"""
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCK = re.compile(
    "address|article|aside|blockquote|caption|center|d[dlt]|details|div|fieldset|figcaption|figure"
    "|footer|form|h[1-6r]|header|legend|li|main|[ou]l|p|pre|section|summary|t[dhr]|table"
)
# XHTML allows these, and an HTML parser would take the rest of the page for their content.
_SELF_CLOSED = re.compile(r"<(title|script|style|iframe|textarea)\b[^<>]*/>")
_LINE_BREAK = "\u2028"
_BLANK_LINE = re.compile(rf"{_LINE_BREAK}\s*{_LINE_BREAK}")


def read(content: bytes, outline: Outline) -> None:
    page = _parse(decode(content))
    title = page.css_first("main h1, article h1") or page.css_first("h1, title")
    if title and (title.tag == "h1" or not page.css_first("h1")):
        outline.heading(TITLE, title.text())
    _remove(page, _NAVIGATION)
    _add_page(outline, page, ":is(main, [role=main]):not(:empty)")


def add_html(outline: Outline, markup: str) -> None:
    """Add markup that is all content, with no site around it."""
    _add_page(outline, _parse(markup), "body")


def _parse(markup: str) -> LexborHTMLParser:
    return LexborHTMLParser(_SELF_CLOSED.sub("", markup))


def _add_page(outline: Outline, page: LexborHTMLParser, content: str) -> None:
    _remove(page, _UNSEEN)
    page.unwrap_tags(["font"])  # old pages leave thousands of them unclosed
    if root := page.css_first(content) or page.body:
        walker = _Walker(outline)
        walker.visit_children(root)
        walker.end_block()


def _remove(page: LexborHTMLParser, selector: str) -> None:
    for node in page.css(selector):
        node.decompose(recursive=False)


class _Walker:
    """Gathers inline text, and hands it over at the edge of each block element."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._pieces: list[str] = []
        self._marker: str | None = None  # set while a list item waits for its first words

    def visit_children(self, parent: LexborNode) -> None:
        for node in parent.iter(include_text=True):
            if _is_block(node):
                self.end_block()
                self._visit_block(node)
                self.end_block()
            elif node.is_element_node and node.first_child:
                self._pieces.append(_own_text(node))
                self.visit_children(node)
            else:
                self._pieces.append(_own_text(node))

    def end_block(self) -> None:
        for text in filter(str.strip, _BLANK_LINE.split("".join(self._pieces))):
            if self._marker is None:
                self._outline.add(text)
            else:
                self._outline.add(self._marker + text, Kind.ITEM)
            self._marker = None
        self._pieces.clear()

    def _visit_block(self, node: LexborNode) -> None:
        if node.tag in _HEADINGS:
            self._outline.heading(_HEADINGS[node.tag], _text(node).strip().rstrip("#¶ "))
        elif node.tag == "pre":
            self._outline.add(_code(node), Kind.CODE)
        elif node.tag in ("ul", "ol"):
            self._visit_list(node)
        elif node.tag == "table" and _is_data_table(node):
            self._visit_table(node)
        else:
            self.visit_children(node)

    def _visit_list(self, node: LexborNode) -> None:
        number = _integer(node, "start") - 1
        for item in node.iter(include_text=True):
            if item.tag == "li":
                number = _integer(item, "value", number + 1)
                self._marker = f"{number}. " if node.tag == "ol" else ""
            self._pieces.append(_own_text(item))
            self._visit_block(item)
            self.end_block()
        self._marker = None

    def _visit_table(self, table: LexborNode) -> None:
        if caption := table.css_first("caption"):
            self._outline.add(_text(caption))
        rows = [list(row.iter()) for row in _rows(table)]
        grid = spread(
            [Cell(_text(c), _integer(c, "colspan"), _integer(c, "rowspan")) for c in row]
            for row in rows
        )
        add_table(self._outline, grid, _marked_header_rows(rows, grid))


def _rows(table: LexborNode) -> Iterator[LexborNode]:
    return (row for section in table.iter() for row in section.iter() if row.tag == "tr")


def _marked_header_rows(rows: list[list[LexborNode]], grid: list[list[str]]) -> int | None:
    is_header = [all(cell.tag == "th" or not _text(cell).strip() for cell in row) for row in rows]
    count = [*is_header, False].index(False)
    if count == 0 and labels_each_row([[c.css_matches("th, b, strong") for c in r] for r in rows]):
        return 0
    if count == 0 or (len(set(grid[0])) == 1 < len(grid[0]) and grid[0][0].strip()):
        return None  # unmarked, or a title across the top
    return sum(any(map(str.strip, row)) for row in grid[:count])


def _is_data_table(table: LexborNode) -> bool:
    """Older pages and emails lay themselves out with tables."""
    if table.attributes.get("role") == "presentation":
        return False
    rows = [list(row.iter()) for row in _rows(table)]
    if any(cell.tag == "th" for row in rows for cell in row):
        return True
    has_layout = any(cell.css_first("table, h1, h2, h3") for row in rows for cell in row)
    return holds_data(rows) and not has_layout


def _is_block(node: LexborNode) -> bool:
    return bool(_BLOCK.fullmatch(node.tag or ""))


def _own_text(node: LexborNode) -> str:
    if node.tag == "br":
        return _LINE_BREAK
    if node.is_text_node and node.parent and node.parent.tag == "sup":
        return superscript(node.text_content or "")
    return node.text_content or ""


def _text(node: LexborNode, between_blocks: str = " ") -> str:
    inner = "".join(_text(child, between_blocks) for child in node.iter(include_text=True))
    edge = between_blocks if _is_block(node) else ""
    return edge + _own_text(node) + inner + edge


def _code(node: LexborNode) -> str:
    return _text(node, between_blocks="")


def _integer(node: LexborNode, attribute: str, default: int = 1) -> int:
    value = node.attributes.get(attribute) or ""
    return int(value) if value.isdecimal() else default
