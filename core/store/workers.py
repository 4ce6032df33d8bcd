"""Which workers are alive, by their heartbeats."""

from dataclasses import dataclass

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from core.store.database import clock
from core.store.jobs import Queue
from core.store.tables import Worker


@dataclass(frozen=True)
class Staffing:
    is_present: bool
    is_ready: bool
    problem: str | None  # set only when it stops every worker of the queue

    @property
    def reason_to_wait(self) -> str | None:
        if self.is_ready:
            return None
        if not self.is_present:
            return "No worker is running yet; wait a moment, or start one with `quoth worker`."
        return self.problem or "The models are loading; the first start takes a few minutes."


def report(session: Session, worker: Worker, seconds: float) -> None:
    session.execute(delete(Worker).where(Worker.alive_until < clock(session)))
    session.merge(worker).alive_until = clock(session) + seconds


def leave(session: Session, worker_id: str) -> None:
    session.execute(delete(Worker).where(Worker.id == worker_id))


def staffing(session: Session, queue: Queue) -> Staffing:
    alive = session.scalars(
        select(Worker).where(Worker.queue == queue, Worker.alive_until >= clock(session))
    ).all()
    return Staffing(
        is_present=bool(alive),
        is_ready=any(worker.is_ready for worker in alive),
        problem=alive[0].problem if alive and all(worker.problem for worker in alive) else None,
    )
