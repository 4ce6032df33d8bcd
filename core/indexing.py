"""The indexing job: from a document's newest original to live, searchable passages."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.orm import Session

from core.documents.parser import Parser
from core.documents.passages import Passage
from core.inference.manifest import Role
from core.inference.model import load_model
from core.retrieval.embedder import Embedder
from core.settings import Settings
from core.store import collections, jobs, passages, versions
from core.store.database import Database
from core.store.jobs import Lease, LeaseLostError
from core.store.passages import Vectors
from core.store.tables import Collection, Document, Original, Version

PASSAGES_PER_TRANSACTION = 128

KnownVectors = dict[tuple[object, ...], Vectors]


class Indexer:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        self.embedder = Embedder(load_model(Role.EMBEDDER, settings))
        self._parser = Parser(settings)

    def perform(self, lease: Lease) -> None:
        with self._writing(lease) as (session, _):
            document, version = _subject(session, lease)
            passages.clear(session, version.id)  # what an earlier attempt left
        with self._database.reading() as session:
            if (original := session.get(Original, version.id)) is None:
                raise LeaseLostError
            known = self._known_vectors(session, document, version)

        found, notes = self._parser.passages(document.name, original.content)
        for start in range(0, len(found), PASSAGES_PER_TRANSACTION):
            batch = found[start : start + PASSAGES_PER_TRANSACTION]
            vectors = self._embed(document.name, batch, known)
            with self._writing(lease) as (session, _):
                passages.write(session, passages.ids_of(version.id)[start], batch, vectors)

        with self._writing(lease) as (session, collection):
            session.add(version)
            version.embedder, version.notes = self.embedder.fingerprint, notes
            versions.publish(session, collection, version)
            jobs.finish(session, lease)

    def fail(self, lease: Lease, reason: str) -> None:
        with self._writing(lease) as (session, _):
            document, version = _subject(session, lease)
            document.error = reason
            passages.clear(session, version.id)
            jobs.finish(session, lease)

    def queue_reembedding(self) -> list[int]:
        with self._database.writing() as session:
            return versions.queue_reembedding(session, self.embedder.fingerprint)

    def close(self) -> None:
        self._parser.close()

    @contextmanager
    def _writing(self, lease: Lease) -> Iterator[tuple[Session, Collection]]:
        with self._database.writing() as session:
            collection = collections.lock(session, _subject(session, lease)[0].collection_id)
            jobs.hold(session, lease)
            yield session, collection

    def _embed(self, name: str, batch: list[Passage], known: KnownVectors) -> list[Vectors]:
        new = iter(self.embedder.passages(name, [p for p in batch if _key(p) not in known]))
        return [known[key] if key in known else next(new) for key in map(_key, batch)]

    def _known_vectors(
        self, session: Session, document: Document, version: Version
    ) -> KnownVectors:
        """Equal bytes, and the passages that an edit left alone, are not embedded twice."""
        donors = versions.related(session, document, version.sha256, self.embedder.fingerprint)
        return {_key(s.passage): s.vectors for s in passages.of_versions(session, donors)}


def _key(passage: Passage) -> tuple[object, ...]:
    return passage.heading, passage.text, passage.sentences


def _subject(session: Session, lease: Lease) -> tuple[Document, Version]:
    document = session.get(Document, lease.subject_id)
    version = versions.newest(session, lease.subject_id)
    if document is None or version is None:
        raise LeaseLostError
    return document, version
