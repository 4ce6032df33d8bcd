"""A job is a row with a lease. Only the attempt that holds the lease may commit a result."""

from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.orm import Session

from core.store.database import clock
from core.store.tables import Job

RESENT_AT_ONCE = 200


class Queue(StrEnum):
    QUESTIONS = "questions"
    INDEXING = "indexing"


class LeaseLostError(Exception):
    """The job went to another worker, or is no longer wanted."""


@dataclass(frozen=True)
class Lease:
    job_id: int
    attempt: int
    subject_id: int  # the turn or the document
    deaths: int

    @property
    def is_held(self) -> ColumnElement[bool]:
        is_ours = (Job.id == self.job_id) & (Job.attempt == self.attempt)
        return is_ours & Job.leased_until.is_not(None)


def create(session: Session, queue: Queue, subject_id: int) -> int:
    subject = "turn_id" if queue is Queue.QUESTIONS else "document_id"
    job = Job(queue=queue, sent_at=clock(session), **{subject: subject_id})
    session.add(job)
    session.flush()
    return job.id


def claim(session: Session, job_id: int, seconds: float) -> Lease | None:
    job = session.scalar(
        update(Job)
        .where(Job.id == job_id, Job.leased_until.is_(None))
        .values(attempt=Job.attempt + 1, leased_until=clock(session) + seconds)
        .returning(Job)
    )
    return job and Lease(job.id, job.attempt, job.turn_id or job.document_id or 0, job.deaths)


def renew(session: Session, lease: Lease, seconds: float) -> None:
    session.execute(update(Job).where(lease.is_held).values(leased_until=clock(session) + seconds))


def hand_back(session: Session, lease: Lease) -> None:
    session.execute(update(Job).where(lease.is_held).values(leased_until=None, sent_at=0))


def hold(session: Session, lease: Lease) -> None:
    """Keep the lease from passing to another until this transaction ends."""
    if session.scalar(select(Job.id).where(lease.is_held).with_for_update()) is None:
        raise LeaseLostError


def finish(session: Session, lease: Lease) -> None:
    if session.scalar(delete(Job).where(lease.is_held).returning(Job.id)) is None:
        raise LeaseLostError


def withdraw(session: Session, job_id: int) -> bool:
    """Drop a job, unless a worker has it."""
    unclaimed = delete(Job).where(Job.id == job_id, Job.leased_until.is_(None))
    return session.scalar(unclaimed.returning(Job.id)) is not None


def is_open(session: Session, job_id: int) -> bool:
    return session.scalar(select(Job.id).where(Job.id == job_id)) is not None


def expire_leases(session: Session) -> None:
    session.execute(
        update(Job)
        .where(Job.leased_until < clock(session))
        .values(leased_until=None, sent_at=0, deaths=Job.deaths + 1)
    )


def take_overdue(session: Session, queue: Queue, seconds: float) -> list[int]:
    """Jobs that have waited so long that their messages may be lost; they count as sent anew."""
    overdue = (
        select(Job.id)
        .where(Job.queue == queue, Job.leased_until.is_(None))
        .where(Job.sent_at < clock(session) - seconds)
        .order_by(Job.id)
        .limit(RESENT_AT_ONCE)
        .with_for_update(skip_locked=True)
    )
    resent = update(Job).where(Job.id.in_(overdue)).values(sent_at=clock(session))
    return sorted(session.scalars(resent.returning(Job.id)))
