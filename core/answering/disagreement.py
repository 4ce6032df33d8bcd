"""Notice another document that says much the same as the answer, but with another value."""

import re

from core.answering.evidence import Evidence
from core.answering.features import NEGATION
from core.evaluation.metrics import overlap
from core.retrieval.retriever import Hit
from core.retrieval.terms import terms

ALIKE_FROM_COSINE = 0.75
SAME_WORDING_FROM = 0.6
ODDS_SLACK = 2.0

_NUMBER = re.compile(
    r"\d+(?:[.,]\d+)*|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|thirty)\b"
)
_DIGITS = {
    word: str(number)
    for number, word in enumerate("two three four five six seven eight nine ten".split(), 2)  # noqa: SIM905
} | {"twelve": "12", "twenty": "20", "thirty": "30"}


def rival(evidence: Evidence, answer: Hit) -> Hit | None:
    """The likeliest sentence of another document that answers as well, and differently."""
    least_odds = min(evidence.odds.get(answer, 0) - ODDS_SLACK, ODDS_SLACK)
    for other in evidence.leads:
        if (
            other.source.document_id != answer.source.document_id
            and evidence.odds.get(other, 0) >= max(0, least_odds)
            and _are_alike(answer, other)
            and _differ(evidence, answer, other)
        ):
            return other
    return None


def _are_alike(one: Hit, other: Hit) -> bool:
    if _same_wording(one, other):
        return True
    mine, theirs = (hit.source.vectors[hit.index] for hit in (one, other))
    return mine.shape == theirs.shape and float(mine @ theirs) >= ALIKE_FROM_COSINE


def _same_wording(one: Hit, other: Hit) -> bool:
    return overlap(terms(one.text), terms(other.text)) >= SAME_WORDING_FROM


def _differ(evidence: Evidence, one: Hit, other: Hit) -> bool:
    mine, theirs = (_value(evidence, hit) for hit in (one, other))
    if _numbers(mine) and _numbers(theirs):
        return not (
            _numbers(mine) <= _numbers(other.text) or _numbers(theirs) <= _numbers(one.text)
        )
    # Other words may be a paraphrase, unless the rest of the sentence is the same.
    is_negated = bool(NEGATION.search(one.text)) != bool(NEGATION.search(other.text))
    is_swapped = not (_holds(other.text, mine) or _holds(one.text, theirs))
    return _same_wording(one, other) and (is_negated or is_swapped)


def _value(evidence: Evidence, hit: Hit) -> str:
    """What the reader takes for the answer in the sentence."""
    spans = evidence.rereadings.get(hit)
    return spans[0].extent.of(hit.source.passage.text) if spans else hit.text


def _holds(sentence: str, value: str) -> bool:
    return set(terms(value)) <= set(terms(sentence))


def _numbers(text: str) -> set[str]:
    return {_DIGITS.get(found, found.replace(",", "")) for found in _NUMBER.findall(text.lower())}
