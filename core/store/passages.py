"""Passages and their sentence vectors, to and from rows."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Select, delete, insert, select
from sqlalchemy.orm import Session

from core.documents.blocks import BOX, Boxes
from core.documents.passages import Passage
from core.documents.sentences import Extent
from core.store.tables import Document, PassageRow, Version

Vectors = NDArray[np.float32]

# A passage's id is its version's id followed by its place, so a version is one range of ids.
PLACE_BITS = 24
VERSIONS_PER_QUERY = 500


@dataclass(frozen=True, slots=True)
class Source:
    """A live passage, with what a citation needs to know of its document."""

    id: int
    passage: Passage
    document_id: int
    document: str
    sha256: str
    dated: datetime
    embedder: str
    vectors: Vectors = field(compare=False)

    def __hash__(self) -> int:
        return self.id


def ids_of(version_id: int) -> range:
    return range(version_id << PLACE_BITS, (version_id + 1) << PLACE_BITS)


def version_of(passage_id: int) -> int:
    return passage_id >> PLACE_BITS


def write(
    session: Session, first_id: int, passages: Sequence[Passage], vectors: Sequence[Vectors]
) -> None:
    rows = [
        {
            "id": passage_id,
            "version_id": version_of(passage_id),
            "heading": passage.heading,
            "page": passage.page,
            "member": passage.member,
            "is_row": passage.is_row,
            "text": passage.text,
            "sentences": passage.sentences,
            "vectors": its_vectors.astype("<f2").tobytes(),
            "boxes": pack_boxes(passage.boxes),
        }
        for passage_id, (passage, its_vectors) in enumerate(
            zip(passages, vectors, strict=True), first_id
        )
    ]
    session.execute(insert(PassageRow).execution_options(render_nulls=True), rows)


def clear(session: Session, version_id: int) -> None:
    session.execute(delete(PassageRow).filter_by(version_id=version_id))


def by_id(session: Session, ids: Iterable[int]) -> list[Source]:
    """Those of the passages that are still live."""
    return [_source(row) for row in session.execute(_LIVE.where(PassageRow.id.in_(list(ids))))]


def are_live(session: Session, ids: set[int]) -> bool:
    query = _LIVE.with_only_columns(PassageRow.id).where(PassageRow.id.in_(ids))
    return set(session.scalars(query)) == ids


def of_collection(session: Session, collection_id: int) -> Iterator[Source]:
    return _stream(session, _LIVE.where(Document.collection_id == collection_id))


def of_versions(session: Session, version_ids: Iterable[int]) -> Iterator[Source]:
    ordered = sorted(version_ids)
    for start in range(0, len(ordered), VERSIONS_PER_QUERY):
        query = _LIVE.where(Version.id.in_(ordered[start : start + VERSIONS_PER_QUERY]))
        yield from _stream(session, query)


def _stream(session: Session, query: Select[Any]) -> Iterator[Source]:
    return map(_source, session.execute(query.execution_options(yield_per=1000)))


def pack_boxes(boxes: Boxes | None) -> bytes | None:
    return None if boxes is None else zlib.compress(boxes.tobytes(), 1)


def unpack_boxes(packed: bytes) -> Boxes:
    return np.frombuffer(zlib.decompress(packed), BOX)


_LIVE: Select[Any] = (
    select(
        *PassageRow.__table__.columns,
        Version.document_id,
        Version.sha256,
        Version.dated,
        Version.embedder,
        Document.name,
    )
    .join_from(PassageRow, Version)
    .join(Document, Document.live_version_id == Version.id)
)


def _source(row: Any) -> Source:
    passage = Passage(
        row.text,
        tuple(Extent(*pair) for pair in row.sentences),
        row.heading,
        row.page,
        row.member,
        row.is_row,
        unpack_boxes(row.boxes) if row.boxes else None,
    )
    vectors = np.frombuffer(row.vectors, "<f2").astype(np.float32).reshape(len(row.sentences), -1)
    return Source(
        row.id, passage, row.document_id, row.name, row.sha256, row.dated, row.embedder, vectors
    )
