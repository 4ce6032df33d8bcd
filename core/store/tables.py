"""The tables. A change here needs a migration."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, declared_attr, mapped_column, relationship


class UtcDateTime(TypeDecorator[datetime]):
    """SQLite keeps no time zone, so both databases hold plain UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {str: Text, float: Double, datetime: UtcDateTime}  # noqa: RUF012


class Numbered:
    """Ids are never reused, so a cache or a citation can't come to mean another row."""

    unique_together: tuple[str, ...] = ()
    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)

    @declared_attr.directive
    @classmethod
    def __table_args__(cls) -> tuple[Any, ...]:
        unique = [UniqueConstraint(*cls.unique_together)] if cls.unique_together else []
        return (*unique, {"sqlite_autoincrement": True})


def _part_of(table: str, **options: Any) -> Mapped[Any]:
    index = not (options.get("primary_key") or options.get("unique"))
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=index, **options)


def now() -> datetime:
    return datetime.now(UTC)


class User(Numbered, Base):
    __tablename__ = "users"

    name: Mapped[str] = mapped_column(unique=True)


class Collection(Numbered, Base):
    __tablename__ = "collections"
    unique_together = ("owner_id", "name")

    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    name: Mapped[str]
    epoch: Mapped[str]  # caches made under another epoch are void
    last_change: Mapped[int] = mapped_column(default=0)


class Change(Base):
    """A version went live or left. Numbers follow the order of commits."""

    __tablename__ = "changes"

    collection_id: Mapped[int] = _part_of("collections", primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    version_id: Mapped[int]
    is_removal: Mapped[bool]


class Document(Numbered, Base):
    __tablename__ = "documents"
    unique_together = ("collection_id", "source")

    collection_id: Mapped[int] = _part_of("collections")
    source: Mapped[str]  # its absolute path if added from disk, otherwise its name
    name: Mapped[str] = mapped_column(index=True)
    live_version_id: Mapped[int | None] = mapped_column(index=True)
    error: Mapped[str | None]  # why its newest version is not live


class Version(Numbered, Base):
    __tablename__ = "versions"

    document_id: Mapped[int] = _part_of("documents")
    sha256: Mapped[str] = mapped_column(index=True)
    size: Mapped[int]
    dated: Mapped[datetime]  # when the file was last changed, or else uploaded
    embedder: Mapped[str | None]  # the fingerprint of the model that made its vectors
    notes: Mapped[list[str]] = mapped_column(JSON, default=list)


class Original(Base):
    __tablename__ = "originals"

    version_id: Mapped[int] = _part_of("versions", primary_key=True)
    content: Mapped[bytes]


class PassageRow(Base):
    __tablename__ = "passages"

    id: Mapped[int] = mapped_column(BigInteger, primary_key=True, autoincrement=False)
    version_id: Mapped[int] = _part_of("versions")
    heading: Mapped[str]
    page: Mapped[int | None]
    member: Mapped[str | None]
    is_row: Mapped[bool]
    text: Mapped[str]
    sentences: Mapped[list[list[int]]] = mapped_column(JSON)
    vectors: Mapped[bytes]  # float16, one for each sentence
    boxes: Mapped[bytes | None]


class Conversation(Numbered, Base):
    __tablename__ = "conversations"

    user_id: Mapped[int] = _part_of("users")


class Turn(Numbered, Base):
    __tablename__ = "turns"

    conversation_id: Mapped[int] = _part_of("conversations")
    collection_id: Mapped[int | None] = mapped_column(
        ForeignKey("collections.id", ondelete="SET NULL"), index=True
    )
    question: Mapped[str]
    asked_at: Mapped[datetime] = mapped_column(default=now)
    status: Mapped[str]
    confidence: Mapped[float | None]
    seconds: Mapped[float | None]
    error: Mapped[str | None]
    collection: Mapped[Collection | None] = relationship()
    citations: Mapped[list["CitationRow"]] = relationship(
        order_by="CitationRow.rank", lazy="selectin"
    )


class CitationRow(Base):
    """A snapshot. It has no foreign key to its document, which it outlives."""

    __tablename__ = "citations"

    turn_id: Mapped[int] = _part_of("turns", primary_key=True)
    rank: Mapped[int] = mapped_column(primary_key=True)
    role: Mapped[str]
    document_id: Mapped[int] = mapped_column(index=True)
    sha256: Mapped[str]
    document: Mapped[str]
    dated: Mapped[datetime]
    member: Mapped[str | None]
    page: Mapped[int | None]
    heading: Mapped[str]
    text: Mapped[str]
    start: Mapped[int | None]
    end: Mapped[int | None]
    confidence: Mapped[float | None]
    boxes: Mapped[bytes | None]  # of the quoted characters


class Job(Numbered, Base):
    """Work still to do, on a turn or on a document. Its times are by the database's clock."""

    __tablename__ = "jobs"

    queue: Mapped[str] = mapped_column(index=True)
    turn_id: Mapped[int | None] = _part_of("turns", unique=True)
    document_id: Mapped[int | None] = _part_of("documents", unique=True)
    attempt: Mapped[int] = mapped_column(default=0)
    deaths: Mapped[int] = mapped_column(default=0)
    sent_at: Mapped[float]
    leased_until: Mapped[float | None]


class Worker(Base):
    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    queue: Mapped[str]
    is_ready: Mapped[bool]
    problem: Mapped[str | None]
    alive_until: Mapped[float]
