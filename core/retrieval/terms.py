"""The words that keyword search goes by."""

import re
import unicodedata

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from core.documents.context import subject
from core.store.passages import Source

STOP_WORDS = frozenset(
    """a about am an and any are as at be been but by can could did do does for from get had has
    have how i if in is it its me my of on or our s should so t than that the their them then there
    these they this to us was we were what when where which who whom why will with would you your
    """.split()  # noqa: SIM905
)

_WORD = re.compile(r"[가-힣]+|[^\W_가-힣]+")
_HANGUL = re.compile(r"[가-힣]+")
# "4.2.1" and "ERR_TLS-7" are also kept whole, so that the exact token ranks first.
_CODE = re.compile(r"(?<![^\W_])[^\W_]+(?:[-_./][^\W_]+)+")
_STEMMER = (
    TextAnalyzerBuilder(Tokenizer.whitespace())
    .filter(Filter.remove_long(80))
    .filter(Filter.ascii_fold())
    .filter(Filter.stemmer("english"))
    .build()
)


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower())


def terms(text: str) -> list[str]:
    """English stems, whole codes, and pieces of Korean words that see through particles."""
    found = [code for code in _CODE.findall(text.lower()) if not code.replace("-", "").isalpha()]
    for word in words(text):
        if _HANGUL.match(word):
            found += [word[0], *(word[i : i + 2] for i in range(len(word) - 1))]
        elif word not in STOP_WORDS:
            found.append(word)
    return _STEMMER.analyze(" ".join(found))


def searchable_text(source: Source) -> str:
    return f"{subject(source.document, source.passage)}\n{source.passage.text}"
