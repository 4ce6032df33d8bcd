"""Repair a question's typos against the collection's own words."""

import re
from collections.abc import Callable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.retrieval.keywords import KeywordIndex
from core.retrieval.terms import terms

# Names and codes are left alone: a near miss there is more likely another thing than a typo.
_PLAIN_WORD = re.compile(r"(?<![\w'’./-])[a-z]{4,}(?![\w'’/-]|\.\w)")
_ENDING = re.compile(r"(?:s|ed|ing|ly)$")
LONG_WORD_LETTERS = 8


def repair(question: str, index: KeywordIndex, is_word: Callable[[str], bool]) -> str:
    def respell(match: re.Match[str]) -> str:
        word = match[0]
        if is_word(word) or is_word(_ENDING.sub("", word)) or all(map(index.has_term, terms(word))):
            return word
        known = index.words_starting(word[0])
        near = process.extract(word, list(known), scorer=OSA.distance, score_cutoff=1, limit=None)
        meant = [other for other, *_ in near if _is_slip(word, other)]
        return max(meant, key=known.__getitem__, default=word)

    return _PLAIN_WORD.sub(respell, question)


def _is_slip(typed: str, meant: str) -> bool:
    """A short word is one letter from many others, so only a dropped or swapped letter counts."""
    return (
        len(typed) >= LONG_WORD_LETTERS or len(meant) > len(typed) or sorted(typed) == sorted(meant)
    )
