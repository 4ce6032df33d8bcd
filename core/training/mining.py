"""Run the retriever over exams, to learn from the very near misses that it brings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from core.documents.context import statement
from core.documents.sentences import Extent
from core.evaluation.exams import Item, load_exam
from core.evaluation.metrics import f1, plain
from core.evaluation.scratch import temporary_scratch
from core.retrieval.retriever import Hit, Retriever
from core.settings import Settings

RIVALS = 10  # near misses come from this many of the retriever's best sentences
ROW_FIT = 0.3  # a cell says little of its row, so among rows the retriever's order decides


@dataclass(frozen=True)
class Mined:
    item: Item
    question: str
    right: Hit | None
    wrong: list[Hit]  # the retriever's favourite first
    answering_passages: set[int]


def mine(settings: Settings, exams: list[Path]) -> Iterator[Mined]:
    with temporary_scratch(settings) as scratch:
        retriever = Retriever(scratch.settings, scratch.database, scratch.embedder)
        for path in tqdm(exams, "Finding near misses"):
            exam = load_exam(path, settings.max_file_mb)
            collection_id = scratch.index(exam.name, exam.documents)
            for item in exam.items:
                query, hits = retriever.search(collection_id, item.question)
                touching = [hit for hit in hits if _touches_answer(hit, item)]
                yield Mined(
                    item,
                    query.text,
                    right=max(touching, key=lambda hit: _fit(hit, item), default=None),
                    wrong=[hit for hit in hits[:RIVALS] if hit not in touching],
                    answering_passages={hit.source.id for hit in touching},
                )


def locate(quote: str, hit: Hit) -> Extent | None:
    """Where a quote overlaps this sentence's statement, whatever its spacing and bullets."""
    passage = hit.source.passage
    pattern = r"[\s•]*".join(map(re.escape, "".join(quote.split())))
    places = (Extent(*match.span()) for match in re.finditer(pattern, passage.text))
    return next((place for place in places if place.overlaps(statement(passage, hit.index))), None)


def _statement(hit: Hit) -> str:
    return statement(hit.source.passage, hit.index).of(hit.source.passage.text)


def _touches_answer(hit: Hit, item: Item) -> bool:
    """Whether it holds a gold quote, or is part of one."""
    said, sentence, *golds = (f" {plain(t)} " for t in (_statement(hit), hit.text, *item.answers))
    return any(gold in said or sentence in gold for gold in golds)


def _fit(hit: Hit, item: Item) -> float:
    if hit.source.passage.is_row:
        return ROW_FIT
    return max(f1(_statement(hit), answer) for answer in item.answers)
