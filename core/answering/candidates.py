"""Every quote that might be the answer, in each size that might suit the question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from core.answering.evidence import Evidence
from core.documents.context import extent_of, list_around, statement
from core.documents.sentences import Extent
from core.reading.reader import Span
from core.retrieval.retriever import Hit

LEADS = 5
SPANS_PER_READING = 3

_CELL = re.compile(r"(?:^|; )(?P<header>[^;:]+): (?P<value>.+?)(?=; [^;:]+: |$)")
_NEW_PARAGRAPH = re.compile(r"[^:?]\n")
_CLAUSE_MARK = re.compile(r"[,;:] (?!if |unless |provided |as long as )| [—–] ")


class Shape(StrEnum):
    SPAN = "span"
    CLAUSE = "clause"  # around a span, with its subject and conditions
    CELL = "cell"
    SENTENCE = "sentence"
    WITH_PREVIOUS = "with_previous"
    WITH_NEXT = "with_next"
    WITH_LIST = "with_list"
    LIST = "list"


@dataclass(frozen=True)
class Candidate:
    hit: Hit  # the sentence that it grew from
    shape: Shape
    extent: Extent
    header: str = ""  # a cell's

    @property
    def text(self) -> str:
        return self.extent.of(self.hit.source.passage.text)


def candidates(evidence: Evidence) -> list[Candidate]:
    distinct: dict[tuple[int, Extent], Candidate] = {}
    whole = (found for hit in evidence.leads[:LEADS] for found in _around(hit))
    for found in (*whole, *_from_readings(evidence)):
        distinct.setdefault((found.hit.source.id, found.extent), found)
    # Words that only introduce a list or a listing answer nothing.
    complete = [found for found in distinct.values() if not found.text.endswith(":")]
    return complete or list(distinct.values())


def _around(hit: Hit) -> Iterator[Candidate]:
    passage, index = hit.source.passage, hit.index
    yield Candidate(hit, Shape.SENTENCE, hit.extent)
    if passage.is_row:
        for cell in _CELL.finditer(passage.text):
            if (value := Extent(*cell.span("value"))).overlaps(hit.extent):
                yield Candidate(hit, Shape.CELL, value, cell["header"])
        return
    if items := list_around(passage, index):
        yield Candidate(hit, Shape.LIST, extent_of(passage, items[0], items[-1]))
        yield Candidate(hit, Shape.WITH_LIST, statement(passage, index))
    for shape, first in ((Shape.WITH_PREVIOUS, index - 1), (Shape.WITH_NEXT, index)):
        if 0 <= first < len(passage.sentences) - 1:
            pair = extent_of(passage, first, first + 1)
            if not _NEW_PARAGRAPH.search(pair.of(passage.text)):
                yield Candidate(hit, shape, pair)


def _from_readings(evidence: Evidence) -> Iterator[Candidate]:
    for source, spans in evidence.spans.items():
        sentences = [hit for hit in evidence.hits if hit.source.id == source.id]
        yield from _from_spans(spans, sentences)
    for hit, spans in evidence.rereadings.items():
        yield from _from_spans(spans, [hit])


def _from_spans(spans: list[Span], sentences: list[Hit]) -> Iterator[Candidate]:
    for rank, span in enumerate(spans[:SPANS_PER_READING]):
        if hit := next((hit for hit in sentences if hit.extent.overlaps(span.extent)), None):
            yield Candidate(hit, Shape.SPAN, span.extent)
            if rank == 0 and not hit.source.passage.is_row:
                yield Candidate(hit, Shape.CLAUSE, _clause(hit, span.extent))


def _clause(hit: Hit, span: Extent) -> Extent:
    start, end = hit.extent
    for mark in _CLAUSE_MARK.finditer(hit.source.passage.text, start, end):
        if mark.end() <= span.start:
            start = mark.end()
        elif mark.start() >= span.end:
            end = mark.start()
            break
    return Extent(min(start, span.start), max(end, span.end))
