"""What the models make of one question, before anything is decided."""

from dataclasses import dataclass

from core.documents.context import subject
from core.documents.sentences import Extent
from core.inference.manifest import Role
from core.inference.model import load_model
from core.reading.reader import Reader, Span
from core.retrieval.embedder import Embedder
from core.retrieval.judge import Judge
from core.retrieval.retriever import Hit, Query, Retriever
from core.settings import Settings
from core.store.database import Database
from core.store.passages import Source

JUDGED_SENTENCES = 10
JUDGED_FIRST = 4
CONVINCING_ODDS = 1.5
READ_PASSAGES = 3
REREAD_SENTENCES = 3
RETRIEVAL_WEIGHT = 10  # in the judge's log odds, for each unit of the retriever's score


@dataclass(frozen=True)
class Evidence:
    query: Query
    hits: list[Hit]  # in the retriever's order
    odds: dict[Hit, float]  # the judge's, for the first few hits
    leads: list[Hit]  # those few, likeliest first
    spans: dict[Source, list[Span]]  # from reading whole passages
    rereadings: dict[Hit, list[Span]]  # from reading one sentence alone

    @property
    def sources(self) -> list[Source]:
        """Likeliest first."""
        return list(dict.fromkeys(hit.source for hit in self.leads + self.hits))


class Investigator:
    """Retrieve, rerank, read."""

    def __init__(self, settings: Settings, database: Database) -> None:
        self.embedder = Embedder(load_model(Role.EMBEDDER, settings))
        self.retriever = Retriever(settings, database, self.embedder)
        self._reader = Reader(load_model(Role.READER, settings))
        self._judge = Judge(load_model(Role.JUDGE, settings)) if settings.rerank else None
        self.models = {
            Role.EMBEDDER: self.embedder.fingerprint,
            Role.READER: self._reader.fingerprint,
        }
        if self._judge:
            self.models[Role.JUDGE] = self._judge.fingerprint

    def gather(self, collection_id: int, question: str) -> Evidence:
        query, hits = self.retriever.search(collection_id, question)

        leads = hits[:JUDGED_SENTENCES]
        odds = self._weigh(query, leads)
        leads = [hit for hit in leads if hit in odds] or leads
        leads.sort(key=lambda hit: -odds.get(hit, 0) - RETRIEVAL_WEIGHT * hit.score)

        sources = list(dict.fromkeys(hit.source for hit in leads))[:READ_PASSAGES]
        spans = {s: self._read(query, s, Extent(0, len(s.passage.text))) for s in sources}
        rereadings = {
            hit: self._read(query, hit.source, hit.extent) for hit in leads[:REREAD_SENTENCES]
        }
        return Evidence(query, hits, odds, leads, spans, rereadings)

    def _weigh(self, query: Query, hits: list[Hit]) -> dict[Hit, float]:
        """The judge is the slowest step, so it looks past the first few only when in doubt."""
        odds: dict[Hit, float] = {}
        for batch in (hits[:JUDGED_FIRST], hits[JUDGED_FIRST:]):
            if self._judge and max(odds.values(), default=0) < CONVINCING_ODDS:
                odds.update(zip(batch, self._judge.weigh(query.text, batch), strict=True))
        return odds

    def _read(self, query: Query, source: Source, part: Extent) -> list[Span]:
        about = subject(source.document, source.passage)
        return self._reader.read(query.text, about, source.passage.text, part)
