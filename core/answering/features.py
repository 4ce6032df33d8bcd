"""The numbers by which a candidate is judged. Changing one means fitting the weights again."""

import math
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise

from core.answering.candidates import Candidate, Shape
from core.answering.evidence import Evidence
from core.documents.context import antecedent, is_item, statement
from core.documents.sentences import Extent
from core.evaluation.metrics import overlap
from core.reading.reader import Span
from core.retrieval.retriever import Hit
from core.retrieval.terms import searchable_text, terms, words

Features = dict[str, float]

# What stands in where a model did not look.
NO_ODDS = -7.0
NO_MARGIN = -18.0
NO_SCORE = -8.0
NO_GAP = -8.0

NEGATION = re.compile(r"\b(?:not|no|never|cannot|without)\b|n['’]t\b", re.IGNORECASE)
_QUESTION_FORMS = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "amount": r"\bhow (?:many|much|long|often|old|far|big|large|soon|quickly)\b|\bpercent",
        "time": r"\bwhen\b|\b(?:what|which) (?:year|date|day|time|month)\b",
        "who": r"\bwho(?:m|se)?\b",
        "where": r"\bwhere\b",
        "method": r"\bhow (?:do|does|can|to|should|is|are|did|will|would)\b",
        "reason": r"\bwhy\b|\bwhat (?:happens|if)\b",
        "which": r"\b(?:what|which)\b",
        "yes_no": r"(?:^|[.,] )(?:can|could|may|is|are|am|do|does|will|should|must)\b",
        "personal": r"\b(?:i|my|me|we|our|you|your)\b",
        "sentence": r"\?\s*$",
        "negated": NEGATION.pattern,
    }.items()
}
_NAME_OR_NUMBER = re.compile(r"(?<=[a-z,] )[A-Z]\w+|\d+")
_words = lru_cache(maxsize=256)(words)  # every candidate is compared with the same spans


def describe(evidence: Evidence, found: list[Candidate]) -> list[Features]:
    @cache
    def of_sentence(hit: Hit) -> Features:
        return (
            _wording(evidence, hit)
            | _retrieval(evidence, hit)
            | _judgement(evidence, hit)
            | _reading(evidence, hit)
        )

    question = _question(evidence)
    return [question | of_sentence(each.hit) | _quote(evidence, each) for each in found]


def _question(evidence: Evidence) -> Features:
    text = evidence.query.text
    return {
        **{f"asks_{name}": bool(form.search(text)) for name, form in _QUESTION_FORMS.items()},
        "question_words": math.log1p(len(text.split())),
        "unknown_share": evidence.query.unknown_share,
    }


def _wording(evidence: Evidence, hit: Hit) -> Features:
    passage, query = hit.source.passage, evidence.query
    in_passage = set(terms(searchable_text(hit.source)))
    named = terms(" ".join(_NAME_OR_NUMBER.findall(query.text)))
    return {
        "coverage": hit.coverage,
        "passage_coverage": query.coverage(in_passage),
        "phrase_overlap": _share(_pairs(query.text), set(_pairs(hit.text))),
        "name_missing": not in_passage.issuperset(named),
        "sentence_words": math.log1p(len(hit.text.split())),
        "sentence_has_number": any(map(str.isdigit, hit.text)),
        "sentence_negated": bool(NEGATION.search(hit.text)),
        "is_row": passage.is_row,
        "is_item": is_item(passage, hit.index),
        "announces": statement(passage, hit.index) != hit.extent,
        "leans_back": bool(antecedent(passage, hit.index)),
    }


def _retrieval(evidence: Evidence, hit: Hit) -> Features:
    rivals = [other for other in evidence.hits if other is not hit]
    return {
        "keywords": hit.keywords,
        "rank": math.log1p(evidence.hits.index(hit)),
        "cosine": hit.cosine,
        "cosine_lead": hit.cosine - max((other.cosine for other in rivals), default=0),
    }


def _judgement(evidence: Evidence, hit: Hit) -> Features:
    odds = evidence.odds.get(hit, NO_ODDS)
    rivals = {other: its for other, its in evidence.odds.items() if other is not hit}
    near = {o.index - hit.index: its for o, its in rivals.items() if o.source.id == hit.source.id}
    return {
        "odds": odds,
        # The lead is capped, since a rival that says the same takes nothing from an answer.
        "odds_lead": min(2, odds - max(rivals.values(), default=NO_ODDS)),
        "odds_previous": near.get(-1, NO_ODDS),
        "odds_next": near.get(1, NO_ODDS),
    }


def _reading(evidence: Evidence, hit: Hit) -> Features:
    in_passage = evidence.spans.get(hit.source, [])
    inside = [span for span in in_passage if span.extent.overlaps(hit.extent)]
    everywhere = [span for spans in evidence.spans.values() for span in spans[:1]]
    return {
        **_best("everywhere", everywhere),
        **_best("passage", in_passage),
        **_best("sentence", inside),
        **_best("reread", evidence.rereadings.get(hit, [])),
    }


def _quote(evidence: Evidence, candidate: Candidate) -> Features:
    hit, text, query = candidate.hit, candidate.text, evidence.query
    readings = {
        "passage": evidence.spans.get(hit.source, []),
        "reread": evidence.rereadings.get(hit, []),
    }
    features: Features = {
        **{f"shape_{shape}": candidate.shape is shape for shape in Shape},
        "words": math.log1p(len(text.split())),
        "size": math.log(len(text) / len(hit.text)),
        "has_number": any(map(str.isdigit, text)),
        "echo": _share(terms(text), set(query.rarities)),
        "quote_coverage": query.coverage(set(terms(text))),
        "header_asked": _share(terms(candidate.header), set(query.rarities)),
    }
    whole = hit.source.passage.text
    for name, spans in readings.items():
        same = [span for span in spans if span.extent == candidate.extent]
        features[f"{name}_quote_gap"] = (
            max(NO_GAP, same[0].score - spans[0].score) if same else NO_GAP
        )
        features[f"{name}_agreement"] = _agreement(spans, whole, candidate.extent)
    return features


def _best(name: str, spans: list[Span]) -> Features:
    return {
        f"{name}_margin": max((span.margin for span in spans), default=NO_MARGIN),
        f"{name}_score": max((span.score for span in spans), default=NO_SCORE),
    }


def _agreement(spans: list[Span], text: str, quote: Extent) -> float:
    """The quote's expected word overlap with the answer, if the reader's softmax is believed."""
    weights = [math.exp(span.score - spans[0].score) for span in spans]
    mine = _words(quote.of(text))
    shared = sum(
        weight * overlap(mine, _words(span.extent.of(text)))
        for weight, span in zip(weights, spans, strict=True)
        if span.extent.overlaps(quote)
    )
    return shared / sum(weights) if spans else 0.0


def _pairs(text: str) -> list[str]:
    return [f"{first} {second}" for first, second in pairwise(terms(text))]


def _share(things: Iterable[str], among: set[str]) -> float:
    found = [thing in among for thing in things]
    return sum(found) / len(found) if found else 0.0
