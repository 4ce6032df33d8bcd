"""A collection's search indexes: caches that follow its change log."""

import shutil
import threading
from functools import cached_property

from sqlalchemy.orm import Session

from core.retrieval.cache import cache_folder, cache_lock
from core.retrieval.keywords import KeywordIndex
from core.retrieval.terms import searchable_text, terms
from core.retrieval.tfidf import TfidfIndex
from core.retrieval.vectors import VectorIndex
from core.settings import Settings
from core.store import passages
from core.store.collections import changes_after
from core.store.database import Database
from core.store.tables import Collection

# tantivy keeps a deleted passage's words until its segment is merged. Up to this size it is
# quick to start afresh instead.
REBUILD_ON_REMOVAL_PASSAGES = 5000


class CollectionIndex:
    """Hold `lock` to catch up or to search."""

    keywords: KeywordIndex
    vectors: VectorIndex

    def __init__(
        self, settings: Settings, database: Database, collection_id: int, embedder: str
    ) -> None:
        self.lock = threading.Lock()
        self._settings = settings
        self._database = database
        self._collection_id = collection_id
        self._embedder = embedder
        self._reached: tuple[str, int] | None = None  # the epoch and the number of a change

    def catch_up(self) -> None:
        with self._database.reading() as session:
            collection = session.get_one(Collection, self._collection_id)
            if self._reached == (collection.epoch, collection.last_change):
                return
        # Another process may move the folder on while we wait, so the log is read after the lock.
        with cache_lock(self._settings, self._collection_id), self._database.reading() as session:
            collection = session.get_one(Collection, self._collection_id)
            self._open(collection)
            self._reached = None  # if following fails midway, start again from the disk
            self._follow_keywords(session, collection)
            self._follow_vectors(session, collection)
            vars(self).pop("tfidf", None)
            self._reached = (collection.epoch, collection.last_change)

    def _open(self, collection: Collection) -> None:
        folder = (
            cache_folder(self._settings, collection.id) / f"{collection.epoch}-{self._embedder}"
        )
        for other in set(folder.parent.glob("*")) - {folder}:
            shutil.rmtree(other, ignore_errors=True)
        self.keywords = KeywordIndex(folder / "keywords")
        if self._reached is None or self._reached[0] != collection.epoch:
            self.vectors = VectorIndex(folder / "vectors.npz")
        for index in (self.keywords, self.vectors):
            if index.position > collection.last_change:  # the database went back in time
                index.clear()

    def _follow_keywords(self, session: Session, collection: Collection) -> None:
        added, removed = changes_after(session, collection, self.keywords.position)
        if removed and len(self.keywords) <= REBUILD_ON_REMOVAL_PASSAGES:
            self.keywords.clear()
            added, removed = changes_after(session, collection, 0)
        if added or removed:
            sources = passages.of_versions(session, added)
            self.keywords.apply(sources, removed, collection.last_change)

    def _follow_vectors(self, session: Session, collection: Collection) -> None:
        added, removed = changes_after(session, collection, self.vectors.position)
        sources = passages.of_versions(session, added)
        ours = (source for source in sources if source.embedder == self._embedder)
        self.vectors.apply(ours, removed, collection.last_change)

    @cached_property
    def tfidf(self) -> TfidfIndex:
        with self._database.reading() as session:
            sources = passages.of_collection(session, self._collection_id)
            return TfidfIndex({source.id: terms(searchable_text(source)) for source in sources})
