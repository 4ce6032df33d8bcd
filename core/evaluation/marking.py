"""Mark one reply, and say which stage lost the answer if it was missed."""

from dataclasses import dataclass
from enum import StrEnum

from core.answering.evidence import Evidence
from core.answering.pipeline import SHOWN_PASSAGES, Rated, ranked_sources
from core.answering.reply import Reply
from core.evaluation.exams import Item
from core.evaluation.metrics import holds_answer, is_right

SHOWN_WORDS = 250


class Stage(StrEnum):
    """Where a miss happened, in the pipeline's order."""

    EXTRACTION = "no passage holds the answer"
    RETRIEVAL = "its passage was not retrieved"
    READING = "no candidate quote was right"
    CHOOSING = "another quote was preferred"
    THRESHOLD = "the right quote was below the threshold"
    GUESSING = "it should have been declined"


@dataclass(frozen=True)
class Mark:
    item: Item
    answer: str | None
    guess: str | None  # the best quote, whether or not it passed the threshold
    confidence: float
    page: int | None
    rank: int | None  # of the first passage that holds the answer, from 1
    is_shown: bool
    had_right_candidate: bool
    is_in_documents: bool
    seconds: float

    @property
    def guess_is_right(self) -> bool:
        return self.guess is not None and is_right(self.guess, self.item.answers)

    @property
    def is_right(self) -> bool:
        return self.answer is not None and self.guess_is_right

    @property
    def lost_at(self) -> Stage | None:
        if not self.item.answers:
            return None if self.answer is None else Stage.GUESSING
        if self.guess_is_right:
            return None if self.answer else Stage.THRESHOLD
        if self.had_right_candidate:
            return Stage.CHOOSING
        if self.rank:
            return Stage.READING
        return Stage.RETRIEVAL if self.is_in_documents else Stage.EXTRACTION


def mark(
    item: Item,
    evidence: Evidence,
    rated: Rated,
    reply: Reply,
    seconds: float,
    is_in_documents: bool,
) -> Mark:
    texts = [source.passage.text for source in ranked_sources(evidence, rated)]
    holding = (rank for rank, text in enumerate(texts, 1) if holds_answer(text, item.answers))
    return Mark(
        item,
        answer=reply.answer.text if reply.answer else None,
        guess=next((candidate.text for candidate in rated), None),
        confidence=reply.confidence,
        page=reply.answer.page if reply.answer else None,
        rank=next(holding, None),
        is_shown=any(holds_answer(t, item.answers, SHOWN_WORDS) for t in texts[:SHOWN_PASSAGES]),
        had_right_candidate=any(is_right(candidate.text, item.answers) for candidate in rated),
        is_in_documents=is_in_documents,
        seconds=seconds,
    )
