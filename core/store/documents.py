"""What users do with documents: add, list, download and remove them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Select, delete, func, select
from sqlalchemy.orm import Session

from core.documents.incoming import Incoming, clean_name, showable
from core.errors import ConflictError, NotFoundError
from core.store import collections, jobs, versions
from core.store.collections import UserId
from core.store.tables import Collection, Document, Job, Original, Version

PAGE_SIZE = 100


class OnConflict(StrEnum):
    REFUSE = "refuse"
    REPLACE = "replace"
    KEEP_BOTH = "keep_both"


class DocumentStatus(StrEnum):
    QUEUED = "queued"
    INDEXING = "indexing"
    READY = "ready"
    FAILED = "failed"


class DocumentInfo(BaseModel):
    id: int
    name: str
    status: DocumentStatus
    error: str | None
    notes: list[str]
    size: int
    date: datetime


@dataclass(frozen=True)
class Receipt:
    document_id: int
    job_id: int | None  # None where these bytes are indexed already


def add(
    session: Session,
    user: UserId,
    collection: str,
    file: Incoming,
    on_conflict: OnConflict = OnConflict.REFUSE,
    *,
    force: bool = False,
) -> Receipt:
    locked = collections.lock(session, collections.find_or_create(session, user, collection).id)
    sha256 = hashlib.sha256(file.content).hexdigest()
    document = _document_for(session, locked, file, sha256, on_conflict)
    newest = versions.newest(session, document.id)
    if newest and newest.sha256 == sha256 and not (document.error or force):
        return Receipt(
            document.id, session.scalar(select(Job.id).filter_by(document_id=document.id))
        )

    session.execute(delete(Job).filter_by(document_id=document.id))
    versions.drop_all_but_live(session, document)
    document.error = None
    version = Version(
        document_id=document.id, sha256=sha256, size=len(file.content), dated=file.dated
    )
    session.add(version)
    session.flush()
    session.add(Original(version_id=version.id, content=file.content))
    return Receipt(document.id, jobs.create(session, jobs.Queue.INDEXING, document.id))


def _document_for(
    session: Session, locked: Collection, file: Incoming, sha256: str, on_conflict: OnConflict
) -> Document:
    """The document that this file is a version of, which may be a new one."""
    within = select(Document).filter_by(collection_id=locked.id)
    name = file.name
    if file.path is not None:
        if known := session.scalar(within.filter_by(source=file.path)):
            return known
    else:
        for copy_number in count(2):
            if not (namesakes := session.scalars(within.filter_by(name=name)).all()):
                break
            if known := _settle(session, namesakes, sha256, on_conflict):
                return known
            path = PurePosixPath(file.name)
            name = str(path.with_stem(f"{path.stem} ({copy_number})"))
    document = Document(collection_id=locked.id, source=file.path or name, name=name)
    session.add(document)
    session.flush()
    return document


def _settle(
    session: Session, namesakes: Sequence[Document], sha256: str, on_conflict: OnConflict
) -> Document | None:
    for document in namesakes:
        if (newest := versions.newest(session, document.id)) and newest.sha256 == sha256:
            return document
    if on_conflict is OnConflict.REFUSE:
        raise ConflictError(
            f"A different file named {namesakes[0].name} is already here; replace it or keep both."
        )
    return _only(namesakes) if on_conflict is OnConflict.REPLACE else None


def _only(namesakes: Sequence[Document]) -> Document:
    if len(namesakes) > 1:
        paths = ", ".join(document.source for document in namesakes)
        raise ConflictError(
            f"{len(namesakes)} documents are named {namesakes[0].name}; "
            f"remove the one that you mean by its path or on the Documents page: {paths}."
        )
    return namesakes[0]


def id_by_name(session: Session, user: UserId, collection: str, name: str, path: str) -> int:
    """By the name that citations show, or else by the path that it was added from."""
    within = select(Document).filter_by(
        collection_id=collections.find(session, user, collection).id
    )
    for query in (
        within.filter_by(name=clean_name(name)),
        within.filter_by(source=showable(name)),
        within.filter_by(source=path),
    ):
        if found := session.scalars(query).all():
            return _only(found).id
    raise NotFoundError(f"No document is named {name}; `quoth documents` lists the names.")


def paths_under(session: Session, user: UserId, collection: str, prefix: str) -> dict[str, int]:
    """The ids of the documents that were added from a folder, by path."""
    rows = session.execute(
        select(Document.source, Document.id).where(
            Document.collection_id == collections.find(session, user, collection).id,
            func.substr(Document.source, 1, len(prefix)) == prefix,  # LIKE ignores case in SQLite
        )
    )
    return {row.source: row.id for row in rows}


def remove(session: Session, user: UserId, document_id: int) -> Collection:
    locked = collections.lock(session, get(session, user, document_id).collection_id)
    document = get(session, user, document_id)  # as it is now that we hold the lock
    if document.live_version_id is not None:
        collections.log_change(session, locked, document.live_version_id, is_removal=True)
    session.delete(document)
    return locked


def get(session: Session, user: UserId, document_id: int) -> Document:
    allowed = collections.open_to(user).with_only_columns(Collection.id)
    query = select(Document).where(Document.id == document_id, Document.collection_id.in_(allowed))
    if document := session.scalar(query.execution_options(populate_existing=True)):
        return document
    raise NotFoundError(f"There is no document {document_id}; it may have been removed.")


def original(
    session: Session, user: UserId, document_id: int, sha256: str | None = None
) -> tuple[str, bytes]:
    """The name and bytes of the version with this digest, or of the one that answers."""
    document = get(session, user, document_id)
    query = select(Original.content).join(Version).filter_by(document_id=document.id)
    if sha256:
        query = query.filter_by(sha256=sha256)
    if content := session.scalar(query.order_by(Version.id).limit(1)):
        return document.name, content
    raise NotFoundError(f"{document.name} has changed since; ask again to cite it as it is now.")


def originals(session: Session, user: UserId, collection: str) -> list[Incoming]:
    """A copy of every document that answers."""
    rows = session.execute(
        select(Document.name, Original.content, Version.dated, Document.source)
        .join(Version, Version.id == Document.live_version_id)
        .join(Original, Original.version_id == Version.id)
        .where(Document.collection_id == collections.find(session, user, collection).id)
    )
    return [Incoming(*row) for row in rows]


def describe(session: Session, user: UserId, document_id: int) -> DocumentInfo:
    query = _with_state().where(Document.id == get(session, user, document_id).id)
    return _info(*session.execute(query).one())


def page(session: Session, user: UserId, collection: str, number: int = 1) -> list[DocumentInfo]:
    """Newest first."""
    query = _with_state().where(
        Document.collection_id == collections.find(session, user, collection).id
    )
    query = query.order_by(Document.id.desc()).limit(PAGE_SIZE).offset((number - 1) * PAGE_SIZE)
    return [_info(*row) for row in session.execute(query)]


def counts(session: Session, user: UserId, collection: str) -> tuple[int, int]:
    """How many documents there are, and how many of them are still to be indexed."""
    query = (
        select(func.count(Document.id), func.count(Job.id))
        .outerjoin_from(Document, Job)
        .where(Document.collection_id == collections.find(session, user, collection).id)
    )
    total, waiting = session.execute(query).one()
    return total, waiting


def _with_state() -> Select[Any, Any, Any]:
    newest = select(func.max(Version.id)).where(Version.document_id == Document.id)
    return (
        select(Document, Version, Job)
        .join(Version, Version.id == newest.correlate(Document).scalar_subquery())
        .outerjoin(Job, Job.document_id == Document.id)
    )


def _info(document: Document, newest: Version, job: Job | None) -> DocumentInfo:
    if job is not None:
        status = DocumentStatus.INDEXING if job.leased_until else DocumentStatus.QUEUED
    else:
        status = DocumentStatus.FAILED if document.error else DocumentStatus.READY
    still_answers = document.error and document.live_version_id
    return DocumentInfo(
        id=document.id,
        name=document.name,
        status=status,
        error=document.error,
        notes=["Its earlier version still answers."] if still_answers else newest.notes,
        size=newest.size,
        date=newest.dated,
    )
