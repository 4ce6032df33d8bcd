"""What every way in calls: write a row, queue its id, and wait for a worker."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from core.answering.answer import Answer
from core.documents.incoming import Incoming
from core.errors import UnavailableError
from core.retrieval.cache import erase_cache
from core.settings import DEFAULT_COLLECTION, Settings
from core.store import collections, documents, jobs, turns, workers
from core.store.collections import LOCAL_USER, UserId
from core.store.database import Database, open_database
from core.store.documents import OnConflict, Receipt
from core.store.jobs import Queue
from core.store.workers import Staffing
from worker.broker import Broker

SHORTEST_POLL_SECONDS = 0.004
LONGEST_POLL_SECONDS = 0.2
STAFFING_POLL_SECONDS = 0.5


@dataclass(frozen=True)
class Question:
    text: str
    collection: str = DEFAULT_COLLECTION
    conversation: str | None = None


class Client:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database: Database = open_database(settings)
        self.broker = Broker(settings)
        self.closing = threading.Event()  # set it to end every wait
        with self.database.writing() as session:
            collections.find_or_create(session, LOCAL_USER, DEFAULT_COLLECTION)

    def add(
        self,
        user: UserId,
        collection: str,
        file: Incoming,
        on_conflict: OnConflict = OnConflict.REFUSE,
        *,
        force: bool = False,
    ) -> Receipt:
        with self.database.writing() as session:
            receipt = documents.add(session, user, collection, file, on_conflict, force=force)
        if receipt.job_id is not None:
            with suppress(UnavailableError):  # the file is safe, and a worker will find its job
                self._send(Queue.INDEXING, receipt.job_id)
        return receipt

    def remove(self, user: UserId, *document_ids: int) -> None:
        with self.database.writing() as session:
            touched = {documents.remove(session, user, id_).id for id_ in document_ids}
        self.database.erase_deleted()
        if not self.staffing(Queue.QUESTIONS).is_present:  # else it erases them from its caches
            for collection_id in touched:
                erase_cache(self.settings, collection_id)

    def ask(self, user: UserId, question: Question, patience: float = math.inf) -> Answer:
        """The answer, which is still pending if it takes more seconds than `patience`."""
        with self.database.writing() as session:
            turn, job_id = turns.create(
                session, user, question.collection, question.text, question.conversation
            )
        with self._failing_on_outage(user, turn, job_id):
            self._send(Queue.QUESTIONS, job_id)
        return self.answer(user, turn, patience)

    def answer(self, user: UserId, turn: str, patience: float = 0) -> Answer:
        with self.database.reading() as session:
            job_id = turns.open_job(session, user, turn)
        if job_id is not None:
            with self._failing_on_outage(user, turn, job_id):
                self.wait(Queue.QUESTIONS, job_id, patience)
        with self.database.reading() as session:
            return turns.answer(session, user, turn)

    def wait(self, queue: Queue, job_id: int, patience: float = math.inf) -> None:
        started = next_look = time.monotonic()
        while (waited := time.monotonic() - started) < patience and self._is_open(job_id):
            if time.monotonic() >= next_look:
                self._see_to(queue, job_id)
                next_look = time.monotonic() + STAFFING_POLL_SECONDS
            elif self.closing.wait(min(SHORTEST_POLL_SECONDS + waited / 30, LONGEST_POLL_SECONDS)):
                return

    def staffing(self, queue: Queue) -> Staffing:
        with self.database.reading() as session:
            return workers.staffing(session, queue)

    def close(self) -> None:
        self.broker.app.close()
        self.database.close()

    @contextmanager
    def _failing_on_outage(self, user: UserId, turn: str, job_id: int) -> Iterator[None]:
        try:
            yield
        except UnavailableError as outage:
            with self.database.writing() as session:
                if jobs.withdraw(session, job_id):
                    turns.fail(turns.get(session, user, turn), str(outage))

    def _is_open(self, job_id: int) -> bool:
        with self.database.reading() as session:
            return jobs.is_open(session, job_id)

    def _send(self, queue: Queue, job_id: int) -> None:
        self.broker.send(queue, job_id)

    def _see_to(self, queue: Queue, job_id: int) -> None:
        """Called now and then while a job is waited for."""
        if problem := self.staffing(queue).problem:
            raise UnavailableError(problem)
