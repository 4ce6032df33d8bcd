"""A version's life: written in short transactions, then made live by flipping one pointer."""

from sqlalchemy import delete, insert, literal, select
from sqlalchemy.orm import Session

from core.store import collections, jobs
from core.store.tables import Collection, Document, Job, Original, Version


def newest(session: Session, document_id: int) -> Version | None:
    query = select(Version).filter_by(document_id=document_id).order_by(Version.id.desc())
    return session.scalar(query.limit(1))


def drop_all_but_live(session: Session, document: Document) -> None:
    session.execute(
        delete(Version).where(
            Version.document_id == document.id,
            Version.id.is_distinct_from(document.live_version_id),
        )
    )


def publish(session: Session, locked: Collection, version: Version) -> None:
    document = session.get_one(Document, version.document_id)
    if document.live_version_id is not None:
        collections.log_change(session, locked, document.live_version_id, is_removal=True)
    collections.log_change(session, locked, version.id, is_removal=False)
    document.live_version_id = version.id
    drop_all_but_live(session, document)


def related(session: Session, document: Document, sha256: str, embedder: str) -> list[int]:
    """Live versions whose vectors may serve again: the document's own, and one of equal bytes."""
    live = (
        select(Version.id)
        .join(Document, Document.live_version_id == Version.id)
        .where(Version.embedder == embedder)
        .limit(1)
    )
    queries = (live.where(Document.id == document.id), live.where(Version.sha256 == sha256))
    return [version_id for query in queries for version_id in session.scalars(query)]


def queue_reembedding(session: Session, embedder: str) -> list[int]:
    """Give a new version, and a job, to each document whose vectors another model made."""
    stale = (
        select(Document, Version)
        .join(Version, Version.id == Document.live_version_id)
        .where(Version.embedder != embedder)
        .where(~select(Job).where(Job.document_id == Document.id).exists())
        .execution_options(populate_existing=True)
    )
    for collection_id in sorted({row.Document.collection_id for row in session.execute(stale)}):
        collections.lock(session, collection_id)
    return [_queue_copy(session, *row) for row in session.execute(stale).all()]


def _queue_copy(session: Session, document: Document, live: Version) -> int:
    drop_all_but_live(session, document)
    document.error = None
    copy = Version(document_id=document.id, sha256=live.sha256, size=live.size, dated=live.dated)
    session.add(copy)
    session.flush()
    content = select(literal(copy.id), Original.content).where(Original.version_id == live.id)
    session.execute(insert(Original).from_select(["version_id", "content"], content))
    return jobs.create(session, jobs.Queue.INDEXING, document.id)
