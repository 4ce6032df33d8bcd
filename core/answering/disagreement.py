"""Notice another document that says much the same as the answer, but with another value."""

import re
from dataclasses import dataclass

from core.answering.evidence import Evidence
from core.answering.features import NEGATION
from core.evaluation.metrics import overlap
from core.retrieval.retriever import Hit
from core.retrieval.terms import terms

ANSWERS_FROM_ODDS = 1.0
ALIKE_FROM_COSINE = 0.6
SAME_WORDING_FROM = 0.7

_SPELT = {
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "six": 6,
    "seven": 7,
    "eight": 8,
    "nine": 9,
    "ten": 10,
    "twelve": 12,
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "sixty": 60,
}
_NUMBER = re.compile(rf"\d+(?:[.,]\d+)*|\b(?:{'|'.join(_SPELT)})\b")


@dataclass(frozen=True)
class _Claim:
    sentence: str
    value: str  # what the reader takes for the answer in it

    @classmethod
    def of(cls, evidence: Evidence, hit: Hit) -> "_Claim":
        spans = evidence.rereadings.get(hit)
        return cls(hit.text, spans[0].extent.of(hit.source.passage.text) if spans else hit.text)

    @property
    def frame(self) -> list[str]:
        return terms(self.sentence.replace(self.value, " "))

    @property
    def is_negated(self) -> bool:
        return bool(NEGATION.search(self.sentence))


def rival(evidence: Evidence, answer: Hit) -> Hit | None:
    """The likeliest sentence of another document that answers too, and differently."""
    for other in evidence.leads:
        if (
            other.source.document_id != answer.source.document_id
            and evidence.odds.get(other, 0) >= ANSWERS_FROM_ODDS
            and _are_alike(answer, other)
            and _conflict(_Claim.of(evidence, answer), _Claim.of(evidence, other))
        ):
            return other
    return None


def _are_alike(one: Hit, other: Hit) -> bool:
    mine, theirs = (hit.source.vectors[hit.index] for hit in (one, other))
    return mine.shape == theirs.shape and float(mine @ theirs) >= ALIKE_FROM_COSINE


def _conflict(one: _Claim, other: _Claim) -> bool:
    pairs = ((one, other), (other, one))
    if _numbers(one.value) and _numbers(other.value):
        return not any(_numbers(a.value) <= _numbers(b.sentence) for a, b in pairs)
    # Other words may only be a paraphrase, unless the rest of the sentence is the same.
    if overlap(terms(one.sentence), terms(other.sentence)) >= SAME_WORDING_FROM and (
        one.is_negated != other.is_negated
    ):
        return True
    is_swapped = not set(terms(one.value)) & set(terms(other.value))
    return is_swapped and overlap(one.frame, other.frame) >= SAME_WORDING_FROM


def _numbers(text: str) -> set[str]:
    return {str(_SPELT.get(n, n.replace(",", ""))) for n in _NUMBER.findall(text.lower())}
