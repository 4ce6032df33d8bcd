"""Rich Text Format, as it reads with all tracked changes accepted."""

import re
from dataclasses import dataclass, replace

from core.documents.formats.outline import Outline
from core.documents.formats.placed import pair_surrogates
from core.documents.formats.tables import add_table
from core.documents.formats.text import add_paragraph

_TOKEN = re.compile(
    rb"""\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)?\ ?
    | (?P<text>(?:\\'[0-9a-fA-F]{2}|\\[\\{}]|[^\\{}])+)
    | \\(?P<symbol>.) | (?P<brace>[{}])""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n]")
_FONT = re.compile(rb"\\f(\d+)[^;{}]*?\\fcharset(\d+)")
_CODE_PAGES = {77: "mac-roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950"}
_CODE_PAGES |= {161: "cp1253", 162: "cp1254", 177: "cp1255", 178: "cp1256", 186: "cp1257"}
_CODE_PAGES |= {163: "cp1258", 204: "cp1251", 222: "cp874", 238: "cp1250"}
_UNSEEN_GROUPS = re.compile(
    r"\*|(font|color)tbl|stylesheet|info|pict|fldinst|annotation|nonesttables|(head|foot)er[lrf]?"
)
_CHARACTERS = {
    "tab": " ",
    "line": " ",
    "nestcell": " ",
    "~": " ",
    "_": "-",
    "bullet": "•",
    "endash": "–",
    "emdash": "—",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
}


@dataclass(slots=True)
class _Group:
    """Settings that last until the closing brace."""

    encoding: str = "cp1252"
    fallback_length: int = 1  # of the stand-in that follows each Unicode character
    is_unseen: bool = False
    hidden_by: frozenset[str] = frozenset()
    is_footnote: bool = False


def read(content: bytes, outline: Outline) -> None:
    reader = _Reader(outline, content)
    for token in _TOKEN.finditer(content):
        reader.take(token)
    reader.finish()


class _Reader:
    def __init__(self, outline: Outline, content: bytes) -> None:
        self._outline = outline
        self._fonts = {int(f): _CODE_PAGES.get(int(c)) for f, c in _FONT.findall(content)}
        self._encoding = "cp1252"
        self._groups = [_Group()]
        self._to_skip = 0
        self._text: list[str] = []
        self._footnote: list[str] = []
        self._rows: list[list[str]] = [[]]
        self._is_in_table = False
        self._level: int | None = None

    def take(self, token: re.Match[bytes]) -> None:
        if token["brace"] == b"{":
            self._groups.append(replace(self._groups[-1]))
        elif token["brace"] and len(self._groups) > 1:
            self._groups.pop()
        elif token["text"] and not self._groups[-1].is_unseen:
            raw = _ESCAPE.sub(_unescape, token["text"])
            self._write(raw[self._to_skip :].decode(self._groups[-1].encoding, "replace"))
            self._to_skip = max(self._to_skip - len(raw), 0)
        elif name := token["word"] or token["symbol"]:
            word, number = name.decode("latin-1"), int(token["number"] or 1)
            self._set(self._groups[-1], word, number)
            if not self._groups[-1].is_unseen:
                self._act(word, number)

    def finish(self) -> None:
        if len(self._groups) > 1:
            self._outline.notes.append("This file ends too early; save or download it again.")
        self._end_paragraph()

    def _set(self, group: _Group, word: str, number: int) -> None:
        if _UNSEEN_GROUPS.fullmatch(word):
            group.is_unseen = True
        elif word == "footnote":  # some writers mark it as a group that may be skipped
            group.is_footnote, group.is_unseen = True, self._groups[-2].is_unseen
        elif word in ("v", "deleted"):
            group.hidden_by = group.hidden_by | {word} if number else group.hidden_by - {word}
        elif word == "plain":
            group.hidden_by = frozenset()
        elif word == "ansicpg" and number:
            group.encoding = self._encoding = f"cp{number}"
        elif word == "f":
            group.encoding = self._fonts.get(number) or self._encoding
        elif word == "uc":
            group.fallback_length = number

    def _act(self, word: str, number: int) -> None:
        if word == "u":
            self._write(chr(number % 0x10000))
            self._to_skip = self._groups[-1].fallback_length
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif self._groups[-1].is_footnote:
            self._write(" " if word in ("par", "footnote") else "")
        else:
            self._arrange(word, number)

    def _arrange(self, word: str, number: int) -> None:
        if word == "pard":
            self._is_in_table, self._level = False, None
        elif word == "intbl":
            self._is_in_table = True
        elif word == "outlinelevel" and number < 9:
            self._level = number + 1
        elif word == "cell":
            self._rows[-1].append(_drain(self._text))
        elif word == "row":
            self._rows.append([])
        elif word in ("par", "sect", "\n", "\r") and self._is_in_table:
            self._write(" ")
        elif word in ("par", "sect", "\n", "\r"):
            self._end_paragraph()

    def _write(self, text: str) -> None:
        group = self._groups[-1]
        if not group.hidden_by:
            (self._footnote if group.is_footnote else self._text).append(text)

    def _end_paragraph(self) -> None:
        if self._rows != [[]]:
            add_table(self._outline, self._rows)
            self._rows = [[]]
        text = _drain(self._text)
        if self._level and text:
            self._outline.heading(self._level, text)
        else:
            add_paragraph(self._outline, text)
        self._outline.add(_drain(self._footnote))


def _unescape(escape: re.Match[bytes]) -> bytes:
    return bytes.fromhex(escape[1].decode()) if escape[1] else escape[2] or b""


def _drain(pieces: list[str]) -> str:
    text = pair_surrogates("".join(pieces)).strip()
    pieces.clear()
    return text
