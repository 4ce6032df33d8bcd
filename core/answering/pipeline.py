"""Gather evidence, rate every candidate quote, then answer or decline."""

from collections.abc import Iterator

from core.answering.candidates import Candidate, candidates
from core.answering.confidence import Rater, choose_rater
from core.answering.disagreement import rival
from core.answering.evidence import Evidence, Investigator
from core.answering.features import describe
from core.answering.reply import Quote, Reply, Role
from core.evaluation.metrics import holds_answer
from core.settings import Settings
from core.store.database import Database
from core.store.passages import Source

SHOWN_PASSAGES = 3
ALTERNATIVES = 2

Rated = dict[Candidate, float]  # confidences, in order of merit


class Pipeline:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.investigator = Investigator(settings, database)
        self.rater = choose_rater(settings, self.investigator.models)
        self._threshold = settings.threshold

    def reply(self, collection_id: int, question: str) -> Reply:
        evidence = self.investigator.gather(collection_id, question)
        return decide(evidence, rate(evidence, self.rater), self._threshold)


def rate(evidence: Evidence, rater: Rater) -> Rated:
    if not (found := candidates(evidence)):
        return {}
    ratings = rater.rate(describe(evidence, found))
    return {found[i]: float(ratings.confidence[i]) for i in (-ratings.merit).argsort(kind="stable")}


def decide(evidence: Evidence, rated: Rated, threshold: float) -> Reply:
    confidence = next(iter(rated.values()), 0.0)
    quotes = list(_answers(evidence, rated, threshold)) if rated and confidence >= threshold else []
    cited = {quote.source for quote in quotes if quote.role is Role.CITED}
    others = [source for source in ranked_sources(evidence, rated) if source not in cited]
    closest = [Quote(Role.CLOSEST, source) for source in others[: SHOWN_PASSAGES - len(cited)]]
    return Reply(confidence, quotes + closest)


def ranked_sources(evidence: Evidence, rated: Rated) -> list[Source]:
    """That of the best quote, then the rest as they were reranked."""
    best = [candidate.hit.source for candidate in list(rated)[:1]]
    return list(dict.fromkeys(best + evidence.sources))


def _answers(evidence: Evidence, rated: Rated, threshold: float) -> Iterator[Quote]:
    def quote(role: Role, candidate: Candidate) -> Quote:
        return Quote(role, candidate.hit.source, candidate.extent, rated[candidate])

    best, *rest = rated
    given = [best]
    yield quote(Role.CITED, best)
    disagreeing = rival(evidence, best.hit)
    if opposed := next((candidate for candidate in rest if candidate.hit is disagreeing), None):
        given.append(opposed)
        yield quote(Role.DISAGREES, opposed)
    for candidate in rest:
        if len(given) > ALTERNATIVES:
            return
        if rated[candidate] >= threshold and not any(_is_same(candidate, g) for g in given):
            given.append(candidate)
            yield quote(Role.ALTERNATIVE, candidate)


def _is_same(one: Candidate, other: Candidate) -> bool:
    if one.hit.source.id == other.hit.source.id:
        return one.hit is other.hit or one.extent.overlaps(other.extent)
    return holds_answer(one.text, [other.text]) or holds_answer(other.text, [one.text])
