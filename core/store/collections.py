"""Who may use a collection, and the log of its changes."""

import secrets
from typing import NamedTuple, NewType

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from core.errors import InvalidInputError, NotFoundError
from core.store.tables import Change, Collection, User

UserId = NewType("UserId", int)

LOCAL_USER = UserId(1)  # made by the first migration; acts for whoever can reach the server
NAME_CHARACTERS = 100


class Changes(NamedTuple):
    added: set[int]  # ids of versions
    removed: set[int]


def open_to(user: UserId) -> Select[Collection]:
    """The one rule of access."""
    return select(Collection).where(Collection.owner_id == user)


def names(session: Session, user: UserId) -> list[str]:
    return [c.name for c in session.scalars(open_to(user).order_by(Collection.id))]


def find(session: Session, user: UserId, name: str) -> Collection:
    if collection := session.scalar(_named(user, name)):
        return collection
    raise NotFoundError(
        f"There is no collection named {name!r}; add a document to it, "
        f"or use one of: {', '.join(names(session, user))}."
    )


def find_or_create(session: Session, user: UserId, name: str) -> Collection:
    if collection := session.scalar(_named(user, name)):
        return collection
    session.get(User, user, with_for_update={"key_share": True})  # two first uploads take turns
    if not (collection := session.scalar(_named(user, name))):
        collection = Collection(owner_id=user, name=name, epoch=secrets.token_hex(8))
        session.add(collection)
        session.flush()
    return collection


def _named(user: UserId, name: str) -> Select[Collection]:
    if not (name.strip() and name.isprintable() and len(name) <= NAME_CHARACTERS):
        raise InvalidInputError(
            f"That is no name for a collection; use 1 to {NAME_CHARACTERS} printable characters."
        )
    return open_to(user).where(Collection.name == name)


def lock(session: Session, collection_id: int) -> Collection:
    """Taken first by whatever changes documents: it orders the log and rules out deadlocks."""
    return session.get_one(
        Collection, collection_id, with_for_update={"key_share": True}, populate_existing=True
    )


def log_change(session: Session, locked: Collection, version_id: int, *, is_removal: bool) -> None:
    locked.last_change += 1
    session.add(
        Change(
            collection_id=locked.id,
            number=locked.last_change,
            version_id=version_id,
            is_removal=is_removal,
        )
    )


def changes_after(session: Session, collection: Collection, position: int) -> Changes:
    rows = session.execute(
        select(Change.version_id, Change.is_removal).where(
            Change.collection_id == collection.id,
            Change.number.between(position + 1, collection.last_change),
        )
    ).all()
    added = {row.version_id for row in rows if not row.is_removal}
    removed = {row.version_id for row in rows if row.is_removal}
    return Changes(added - removed, removed - added)
