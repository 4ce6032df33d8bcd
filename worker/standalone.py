"""A client for commands, which work with or without a running server."""

from functools import cached_property
from typing import TYPE_CHECKING

from core.store import jobs, versions
from core.store.jobs import Queue
from worker.client import Client
from worker.runner import Runner

if TYPE_CHECKING:
    from core.answering.answerer import Answerer
    from core.indexing import Indexer


class StandaloneClient(Client):
    """Uses workers, whose models are loaded, where there are any; else runs its own jobs."""

    @cached_property
    def indexer(self) -> "Indexer":
        from core.indexing import Indexer

        return Indexer(self.settings, self.database)

    @cached_property
    def answerer(self) -> "Answerer":
        from core.answering.answerer import Answerer

        answerer = Answerer(self.settings, self.database)
        embedder = answerer.pipeline.investigator.embedder
        with self.database.writing() as session:
            stale = versions.queue_reembedding(session, embedder.fingerprint)
        for job_id in stale:
            self.wait(Queue.INDEXING, job_id)
        return answerer

    def close(self) -> None:
        if "indexer" in vars(self):
            self.indexer.close()
        super().close()

    def _send(self, queue: Queue, job_id: int) -> None:
        if self.staffing(queue).is_present:
            super()._send(queue, job_id)

    def _see_to(self, queue: Queue, job_id: int) -> None:
        if self.staffing(queue).is_present:
            super()._see_to(queue, job_id)
            return
        with self.database.writing() as session:
            jobs.expire_leases(session)
        performer = self.answerer if queue is Queue.QUESTIONS else self.indexer
        Runner(self.settings, self.database, performer).run(job_id)
