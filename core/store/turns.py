"""Questions, their outcomes, and the snapshots that they cite."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from core.answering.answer import Alternative, Answer, Citation, Shown, SourceState, Status
from core.answering.reply import Quote, Reply, Role
from core.errors import InvalidInputError, NotFoundError, TooLargeError
from core.store import collections, jobs
from core.store.collections import UserId
from core.store.passages import pack_boxes
from core.store.tables import CitationRow, Conversation, Document, Job, Turn, Version, now

QUESTION_CHARACTERS = 1000
PAGE_SIZE = 20
GAPS_SHOWN = 100


def clean_question(typed: str) -> str:
    if len(typed) > QUESTION_CHARACTERS:
        raise TooLargeError(
            f"The question has {len(typed):,} characters; shorten it to {QUESTION_CHARACTERS:,}."
        )
    storable = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\xa0\ud800-\udfff]", " ", typed)
    if question := unicodedata.normalize("NFC", storable).strip():
        return question
    raise InvalidInputError("The question is empty; type what you want to know.")


def create(
    session: Session, user: UserId, collection: str, question: str, conversation: str | None
) -> tuple[str, int]:
    """The new turn, and the job that will answer it."""
    turn = Turn(
        question=clean_question(question),
        collection_id=collections.find(session, user, collection).id,
        conversation_id=_conversation_id(session, user, conversation),
        status=Status.PENDING,
    )
    session.add(turn)
    session.flush()
    return f"t{turn.id}", jobs.create(session, jobs.Queue.QUESTIONS, turn.id)


def _conversation_id(session: Session, user: UserId, label: str | None) -> int:
    if not label:
        conversation = Conversation(user_id=user)
        session.add(conversation)
        session.flush()
        return conversation.id
    if found := session.scalar(select(Conversation.id).filter_by(id=_id(label, "c"), user_id=user)):
        return found
    raise NotFoundError(
        "There is no such conversation; give that of an earlier answer, or none to start one."
    )


def _id(label: str, prefix: str) -> int:
    """The number in "t7" or "c2", or one that no row has."""
    match = re.fullmatch(rf"{prefix}([0-9]{{1,9}})", label)
    return int(match[1]) if match else 0


def record(turn: Turn, reply: Reply) -> None:
    turn.confidence = reply.confidence
    turn.citations = [_snapshot(rank, quote) for rank, quote in enumerate(reply.quotes)]
    _close(turn, Status.DECLINED if reply.answer is None else Status.ANSWERED)


def fail(turn: Turn, error: str) -> None:
    turn.error = error
    _close(turn, Status.FAILED)


def _close(turn: Turn, status: Status) -> None:
    turn.status = status
    turn.seconds = max(0, (now() - turn.asked_at).total_seconds())


def _snapshot(rank: int, quote: Quote) -> CitationRow:
    source, passage = quote.source, quote.source.passage
    start, end = quote.extent or (None, None)
    return CitationRow(
        rank=rank,
        role=quote.role,
        document_id=source.document_id,
        sha256=source.sha256,
        document=source.document,
        dated=source.dated,
        member=passage.member,
        page=quote.page,
        heading=passage.heading,
        text=passage.text,
        start=start,
        end=end,
        confidence=quote.confidence,
        boxes=None if passage.boxes is None else pack_boxes(passage.boxes[start or 0 : end or 0]),
    )


def get(session: Session, user: UserId, label: str) -> Turn:
    if turn := session.scalar(_own(user).where(Turn.id == _id(label, "t"))):
        return turn
    raise NotFoundError("There is no such turn; give the `turn` of an earlier answer.")


def open_job(session: Session, user: UserId, label: str) -> int | None:
    own_turn = _own(user).with_only_columns(Turn.id).where(Turn.id == _id(label, "t"))
    return session.scalar(select(Job.id).where(Job.turn_id.in_(own_turn)))


def citation(session: Session, user: UserId, label: str, rank: int) -> CitationRow:
    for row in get(session, user, label).citations:
        if row.rank == rank:
            return row
    raise NotFoundError("That turn has no such citation; use the `picture` of one that it has.")


def answer(session: Session, user: UserId, label: str) -> Answer:
    return _answers(session, [get(session, user, label)])[0]


def conversation(session: Session, user: UserId, label: str) -> list[Answer]:
    query = _own(user).where(Turn.conversation_id == _id(label, "c")).order_by(Turn.id)
    return _answers(session, session.scalars(query).all())


def history(session: Session, user: UserId, page: int = 1) -> list[Answer]:
    """Newest first."""
    query = _own(user).order_by(Turn.id.desc()).limit(PAGE_SIZE).offset((page - 1) * PAGE_SIZE)
    return _answers(session, session.scalars(query).all())


def gaps(session: Session, user: UserId) -> list[tuple[str, int]]:
    """Questions that were declined when last asked, with how often they were asked."""
    newest = func.max(Turn.id)
    wordings = (
        _own(user)
        .with_only_columns(newest.label("id"), func.count().label("times"))
        .where(Turn.status.in_([Status.ANSWERED, Status.DECLINED]))
        .group_by(Turn.collection_id, func.lower(Turn.question))
        .subquery()
    )
    rows = session.execute(
        select(Turn.question, wordings.c.times)
        .join(wordings, wordings.c.id == Turn.id)
        .where(Turn.status == Status.DECLINED)
        .order_by(wordings.c.times.desc(), Turn.id.desc())
        .limit(GAPS_SHOWN)
    )
    return [(row.question, row.times) for row in rows]


def _own(user: UserId) -> Select[Turn]:
    return select(Turn).join(Conversation).where(Conversation.user_id == user)


def _answers(session: Session, turns: Sequence[Turn]) -> list[Answer]:
    cited = {row.document_id for turn in turns for row in turn.citations}
    live = select(Document.id, Version.sha256).join(Version, Version.id == Document.live_version_id)
    digests = {row.id: row.sha256 for row in session.execute(live.where(Document.id.in_(cited)))}
    return [_answer(turn, digests) for turn in turns]


def _answer(turn: Turn, digests: dict[int, str]) -> Answer:
    def fields(*roles: Role) -> list[dict[str, Any]]:
        rows = (row for row in turn.citations if row.role in roles)
        return [_fields(row, digests.get(row.document_id)) for row in rows]

    citations = [Citation(**its) for its in fields(Role.CITED)]
    return Answer(
        turn=f"t{turn.id}",
        conversation=f"c{turn.conversation_id}",
        collection=turn.collection.name if turn.collection else None,
        question=turn.question,
        asked_at=turn.asked_at,
        status=Status(turn.status),
        answer=citations[0].quote if citations else None,
        confidence=turn.confidence,
        seconds=turn.seconds,
        error=turn.error,
        citations=citations,
        closest=[Shown(**its) for its in fields(Role.CLOSEST)],
        alternatives=[Alternative(**its) for its in fields(Role.DISAGREES, Role.ALTERNATIVE)],
    )


def _fields(row: CitationRow, live_sha256: str | None) -> dict[str, Any]:
    states = {row.sha256: SourceState.CURRENT, None: SourceState.REMOVED}
    state = states.get(live_sha256, SourceState.CHANGED)
    has_picture = row.boxes is not None and state is SourceState.CURRENT
    return {
        **{column.key: getattr(row, column.key) for column in CitationRow.__table__.columns},
        "date": row.dated.date(),
        "source": state,
        "picture": f"/api/questions/t{row.turn_id}/pictures/{row.rank}" if has_picture else None,
        "disagrees": row.role == Role.DISAGREES,
    }
