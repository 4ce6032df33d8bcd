"""Joins lines: "docu-" and "ment" are one word, while "well-" and "known" keep their hyphen."""

import re
from collections.abc import Container, Iterable, Sequence
from functools import cache
from itertools import pairwise

from core.documents.formats.layout.page import Line
from core.documents.formats.placed import cut, join

_WORD = re.compile(r"\w+(?:[-‐]\w+)*")
_BROKEN = re.compile(r"(\w+)[-‐]$")
_NO_SPACE_AFTER = re.compile(r"(\S[–—/@]|[\u3001-\u30ff\u4e00-\u9fff])$")
_HANGUL = re.compile(r"[가-힣]+")
_KOREAN_ENDING = re.compile(r"[은는을를의에로다]|으로|에서|에게|부터|까지|[습합입됩]?니다|[였했]다")


class LineJoiner:
    """The document's own spelling decides first, and an English word list after it."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._words = set(_WORD.findall(" ".join(line.text for line in lines).lower()))
        korean = filter(_HANGUL.fullmatch, self._words)
        self._stems = {word[: end + 1] for word in korean for end in range(len(word))}

    def join(self, lines: Sequence[Line]) -> str:
        pieces: list[str] = []
        for line, following in pairwise(line.text for line in lines):
            pieces += self._ending(line, following)
        return join([*pieces, *(line.text for line in lines[-1:])])

    def _ending(self, line: str, following: str) -> list[str]:
        last_word = line.rpartition(" ")[2]
        next_word = re.split(r"\W", following, maxsplit=1)[0]
        if broken := _BROKEN.search(last_word):
            if following.startswith(("and ", "or ")):  # as in "pre- and post-war"
                return [line, " "]
            return [cut(line, 0, -1) if self._is_one_word(broken[1], next_word) else line]
        if _NO_SPACE_AFTER.search(last_word) or self._is_one_korean_word(last_word, next_word):
            return [line]
        return [line, " "]

    def _is_one_word(self, head: str, tail: str) -> bool:
        if not (head + tail).isalpha() or head[-1].isupper() != tail[:1].isupper():
            return False
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self._words:
            return False
        if head + tail in self._words or head + tail in _english():
            return True
        return not (head in _english() and tail in _english() and len(tail) > 3)

    def _is_one_korean_word(self, head: str, tail: str) -> bool:
        """Korean wraps inside a word, with no hyphen."""
        if not (tail and head[-1:].isalnum() and _HANGUL.fullmatch(head[-1] + tail)):
            return False
        return head + tail[0] in self._stems or bool(_KOREAN_ENDING.fullmatch(tail))


@cache
def _english() -> Container[str]:
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency.dictionary
