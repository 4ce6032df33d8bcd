"""Plain text, where only the shape of the lines tells prose from lists and records."""

import re
from itertools import pairwise

from core.documents.blocks import Kind
from core.documents.formats.decoding import decode
from core.documents.formats.outline import Outline
from core.documents.formats.placed import cut

_BULLET = re.compile(r"[-*+–]\s+|[•◦▪▫■□●○‣⁃∙·➢➤►✓\uf020-\uf0ff]\s*")
_NUMBER = re.compile(r"(\(?(\d{1,3}|[a-z]|[ivx]{2,4}|[가나다라마바사아])[.)]|[①-⑳])\s")
_MARKER = re.compile(rf"{_BULLET.pattern}|{_NUMBER.pattern}|(o|\d\d?(\.\d\d?)+\.?) ")
_SENTENCE_END = re.compile(r"[.!?:。][\"'”’)\]]*$")
_FIELD = re.compile(r"[^:=\t|]{1,40}(: |=|\t|\|)|\[?\d{4}-\d\d-\d\d")
_UNDERLINE = re.compile(r"([-=~])\1{2,}")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_WRAP_WIDTHS = range(20, 200)


def read(content: bytes, outline: Outline) -> None:
    add_text(outline, decode(content))


def add_text(outline: Outline, text: str) -> None:
    stripped = "\n".join(line.strip() for line in text.splitlines())
    for stanza in re.split(r"\n{2,}", stripped):
        lines = stanza.strip().split("\n")
        if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]):
            outline.heading(1 if "=" in lines[1] else 2, lines.pop(0), quotable=True)
        for paragraph in _unwrap([line for line in lines if not _UNDERLINE.fullmatch(line)]):
            add_paragraph(outline, paragraph)


def add_paragraph(outline: Outline, text: str) -> None:
    """Add text that is a list item if it was typed as one."""
    bullet = _BULLET.match(text)
    kind = Kind.ITEM if starts_item(text) else Kind.PARAGRAPH
    outline.add(cut(text, bullet.end()) if bullet else text, kind)


def starts_item(line: str) -> bool:
    return bool(_BULLET.match(line) or _NUMBER.match(line))


def is_marker(text: str) -> bool:
    """Whether this is a bullet or a clause's number, and nothing else."""
    return bool(_MARKER.fullmatch(f"{text} "))


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-8:]))


def breaks_sentence(line: str, following: str) -> bool:
    return following[0].islower() and not ends_sentence(line)


def superscript(text: str) -> str:
    """Keep raised digits apart from the number before them: 10² is not 102."""
    return text.translate(_SUPERSCRIPTS)


def _unwrap(lines: list[str]) -> list[str]:
    width = max(map(len, lines), default=0)
    if not _is_wrapped(lines, width):
        return lines
    paragraphs = [lines[:1]]
    for line, following in pairwise(lines):
        runs_on = _is_full(line, following, width) or breaks_sentence(line, following)
        if runs_on and not starts_item(following):
            paragraphs[-1].append(following)
        else:
            paragraphs.append([following])
    return [" ".join(paragraph) for paragraph in paragraphs]


def _is_wrapped(lines: list[str], width: int) -> bool:
    """Whether some sentence runs over the end of a full line."""
    if width not in _WRAP_WIDTHS or all(_FIELD.match(line) for line in lines):
        return False
    is_prose = any(map(ends_sentence, lines))
    return any(
        _is_full(line, following, width) and not ends_sentence(line) and not starts_item(following)
        for line, following in pairwise(lines)
        if is_prose or (following[0].islower() and not lines[0][0].islower())
    )


def _is_full(line: str, following: str, width: int) -> bool:
    return len(line) + 1 + len(following.split()[0]) > 0.8 * width
