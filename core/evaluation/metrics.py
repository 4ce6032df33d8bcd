"""How close an answer is to a known one."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Sequence

RIGHT_FROM_F1 = 0.5
HANGUL = re.compile("[가-힣]")

_ASCII_PUNCTUATION = str.maketrans("", "", string.punctuation)


def overlap(mine: Sequence[str], theirs: Sequence[str]) -> float:
    """F1 over two bags of tokens."""
    shared = (Counter(mine) & Counter(theirs)).total()
    return 2 * shared / (len(mine) + len(theirs)) if shared else 0.0


def squad_normal(text: str) -> str:
    """Rajpurkar et al. 2016: no case, ASCII punctuation, articles or extra space."""
    bare = text.lower().translate(_ASCII_PUNCTUATION)
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", bare).split())


def korquad_normal(text: str) -> str:
    """Lim et al. 2019: quotation marks and brackets become spaces, and articles stay."""
    spaced = re.sub("['\"《》<>〈〉()‘’]", " ", text)
    return " ".join(spaced.lower().translate(_ASCII_PUNCTUATION).split())


def official_scores(answer: str | None, golds: Sequence[str], korean: bool) -> tuple[float, float]:
    """Exact match and F1, by word as in SQuAD 2.0 or by character as in KorQuAD 1.0."""
    normal = korquad_normal if korean else squad_normal
    mine = normal(answer or "")
    theirs = [text for text in map(normal, golds) if text] or [""]
    if mine in theirs:
        return 1.0, 1.0
    if korean:
        return 0.0, max(overlap(mine.replace(" ", ""), gold.replace(" ", "")) for gold in theirs)
    return 0.0, max(overlap(mine.split(), gold.split()) for gold in theirs)


def plain_words(text: str) -> list[str]:
    """For documents at large, where punctuation is not only ASCII."""
    folded = unicodedata.normalize("NFKC", text).lower()
    bare = "".join(char for char in folded if unicodedata.category(char)[0] != "P")
    return [word for word in bare.split() if word not in ("a", "an", "the")]


def plain(text: str) -> str:
    return " ".join(plain_words(text))


def f1(answer: str, gold: str) -> float:
    mine, theirs = plain_words(answer), plain_words(gold)
    return overlap("".join(mine), "".join(theirs)) if HANGUL.search(gold) else overlap(mine, theirs)


def is_right(answer: str, golds: Sequence[str]) -> bool:
    """Enough overlap with a gold answer, and no clash between their numbers."""
    mine = _numbers(answer)
    close = (_numbers(gold) for gold in golds if f1(answer, gold) >= RIGHT_FROM_F1)
    return any(mine <= theirs or theirs <= mine for theirs in close)


def holds_answer(text: str, golds: Sequence[str], most_words: int | None = None) -> bool:
    words = " ".join(plain_words(text)[:most_words])
    return any(plain(gold) in words for gold in golds)


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+", plain(text)))
