"""Put an exam's questions through the same pipeline that users' questions take."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from core.answering.confidence import Rater
from core.answering.evidence import Evidence, Investigator
from core.answering.pipeline import decide, rate
from core.evaluation.exams import Exam, Item
from core.evaluation.marking import Mark, mark
from core.evaluation.metrics import plain
from core.evaluation.scratch import Scratch
from core.store import passages
from core.store.turns import clean_question


@dataclass(frozen=True)
class Script:
    """One question's evidence. Gathering it is the slow part, so it can be marked many times."""

    item: Item
    evidence: Evidence
    seconds: float
    is_in_documents: bool

    def marked(self, rater: Rater, threshold: float) -> Mark:
        started = time.perf_counter()
        rated = rate(self.evidence, rater)
        reply = decide(self.evidence, rated, threshold)
        seconds = self.seconds + time.perf_counter() - started
        return mark(self.item, self.evidence, rated, reply, seconds, self.is_in_documents)


def sit(exam: Exam, scratch: Scratch, investigator: Investigator) -> Iterator[Script]:
    collection_id = scratch.index(exam.name, exam.documents)
    with scratch.database.reading() as session:
        sources = passages.of_collection(session, collection_id)
        all_words = "\n".join(plain(source.passage.text) for source in sources)
    investigator.retriever.follow_changes()
    for item in exam.items:
        started = time.perf_counter()
        evidence = investigator.gather(collection_id, clean_question(item.question))
        seconds = time.perf_counter() - started
        yield Script(item, evidence, seconds, any(plain(a) in all_words for a in item.answers))
