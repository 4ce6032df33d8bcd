"""Find passages by keywords and by vectors, then rank their sentences by both."""

from dataclasses import dataclass, replace

from sqlalchemy import select

from core.documents.context import subject
from core.documents.sentences import Extent
from core.retrieval.embedder import Embedder
from core.retrieval.index import CollectionIndex
from core.retrieval.spelling import repair
from core.retrieval.terms import terms
from core.settings import Retrieval, Settings
from core.store import passages
from core.store.database import Database
from core.store.passages import Source, Vectors
from core.store.tables import Collection

NEAREST_SENTENCES = 64
DENSE_PASSAGES = 20
KEYWORD_PASSAGES = 10
KEYWORD_SCORES = 100

# What a sentence's cosine, its passage's keyword score and its coverage each count for.
FUSION = {
    Retrieval.FUSED: (1.0, 0.08, 0.08),
    Retrieval.DENSE: (1.0, 0.0, 0.0),
    Retrieval.BM25: (0.0, 1.0, 0.2),
    Retrieval.TFIDF: (0.0, 1.0, 0.2),
}


@dataclass(frozen=True)
class Query:
    text: str  # with its typos repaired
    vector: Vectors
    rarities: dict[str, float]  # by term
    unknown_share: float  # of the terms, by rarity, that no passage holds

    def coverage(self, found: set[str]) -> float:
        """The share of the question's terms, by rarity, that are among these."""
        covered = sum(rarity for term, rarity in self.rarities.items() if term in found)
        return covered / sum(self.rarities.values()) if covered else 0.0


@dataclass(frozen=True, eq=False)
class Hit:
    """A sentence that may answer."""

    source: Source
    index: int
    cosine: float
    keywords: float  # its passage's score, as a share of the best
    coverage: float  # by the sentence and its headings
    score: float

    @property
    def extent(self) -> Extent:
        return self.source.passage.sentences[self.index]

    @property
    def text(self) -> str:
        return self.extent.of(self.source.passage.text)


class Retriever:
    def __init__(self, settings: Settings, database: Database, embedder: Embedder) -> None:
        self._settings = settings
        self._database = database
        self._embedder = embedder
        self._indexes: dict[int, CollectionIndex] = {}

    def follow_changes(self) -> None:
        """Bring every cache up to date, so that no question has to."""
        with self._database.reading() as session:
            collection_ids = session.scalars(select(Collection.id)).all()
        for index in map(self._index, collection_ids):
            with index.lock:
                index.catch_up()

    def search(self, collection_id: int, question: str) -> tuple[Query, list[Hit]]:
        """The sentences of the best passages, best first."""
        index = self._index(collection_id)
        with index.lock:
            for _ in range(3):  # a passage that has just left may have a successor to find
                index.catch_up()
                query = self._understand(index, question)
                keyword_scores, ids = self._candidates(index, query)
                with self._database.reading() as session:
                    sources = passages.by_id(session, ids)
                if len(sources) == len(ids):
                    break
        # Of equal passages under equal headings, the one in the newest document stands for all.
        by_age = sorted(sources, key=lambda source: (source.dated, source.id))
        distinct = {(subject(s.document, s.passage), s.passage.text): s for s in by_age}.values()
        best = max(keyword_scores.values(), default=1.0)
        hits = [
            hit
            for source in distinct
            for hit in self._hits(query, source, keyword_scores.get(source.id, 0.0) / best)
        ]
        return query, sorted(hits, key=lambda hit: -hit.score)

    def _index(self, collection_id: int) -> CollectionIndex:
        new = CollectionIndex(
            self._settings, self._database, collection_id, self._embedder.fingerprint
        )
        return self._indexes.setdefault(collection_id, new)

    def _understand(self, index: CollectionIndex, question: str) -> Query:
        text = repair(question, index.keywords, self._embedder.knows_word)
        rarities = {term: index.keywords.rarity(term) for term in terms(text)}
        query = Query(text, self._embedder.question(text), rarities, 0.0)
        unknown = {term for term in rarities if not index.keywords.has_term(term)}
        return replace(query, unknown_share=query.coverage(unknown))

    def _candidates(
        self, index: CollectionIndex, query: Query
    ) -> tuple[dict[int, float], set[int]]:
        method = self._settings.retriever
        by_words = index.tfidf if method is Retrieval.TFIDF else index.keywords
        scores = by_words.search(terms(query.text), KEYWORD_SCORES)
        ids = set() if method is Retrieval.DENSE else set(list(scores)[:KEYWORD_PASSAGES])
        if method in (Retrieval.DENSE, Retrieval.FUSED):
            ids.update(index.vectors.search(query.vector, NEAREST_SENTENCES)[:DENSE_PASSAGES])
        return scores, ids

    def _hits(self, query: Query, source: Source, keywords: float) -> list[Hit]:
        passage, vectors = source.passage, source.vectors
        if source.embedder != self._embedder.fingerprint:  # it is waiting to be embedded again
            [vectors] = self._embedder.passages(source.document, [passage])
        heading_terms = set(terms(subject(source.document, passage)))
        weights = FUSION[self._settings.retriever]
        hits = []
        for index, cosine in enumerate((vectors @ query.vector).tolist()):
            found = heading_terms.union(terms(passage.sentences[index].of(passage.text)))
            signals = (cosine, keywords, query.coverage(found))
            score = sum(weight * signal for weight, signal in zip(weights, signals, strict=True))
            hits.append(Hit(source, index, *signals, score))
        return hits
