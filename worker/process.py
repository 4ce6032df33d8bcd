"""One worker process: a Celery consumer of one queue, with a heartbeat."""

import logging
import os
import signal
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import NoReturn

from celery import signals

from core.errors import UnavailableError
from core.isolation import when_parent_ends
from core.settings import Settings
from core.store import jobs, workers
from core.store.database import Database
from core.store.jobs import Queue
from core.store.tables import Worker
from worker.broker import TASK, Broker
from worker.logs import log_to_terminal
from worker.periodic import repeat
from worker.runner import RENEWALS_PER_LEASE, Performer, Runner

log = logging.getLogger(__name__)

LONGEST_RETRY_SECONDS = 30
FOLLOW_SECONDS = 0.5


def work(settings: Settings, queue: Queue) -> None:
    log_to_terminal()
    if queue is Queue.INDEXING and hasattr(os, "nice"):
        os.nice(10)  # questions come first
    WorkerProcess(settings, queue).run()


class WorkerProcess:
    def __init__(self, settings: Settings, queue: Queue) -> None:
        self._settings = settings
        self._queue = queue
        self._database = Database(settings)
        self._broker = Broker(settings)
        self._id = uuid.uuid4().hex
        self._runner: Runner | None = None
        self._problem: str | None = None
        self._stopping = threading.Event()
        self._beating = threading.Lock()

    def run(self) -> None:
        when_parent_ends(self._stop)
        self._stop_on_sigterm()
        repeat(self._beat, self._settings.lease_seconds / RENEWALS_PER_LEASE, self._stopping)
        self._keep_trying(self._broker.check)
        self._keep_trying(self._start_runner)
        signals.setup_logging.connect(lambda **_: None, weak=False)  # keep our own logging
        self._broker.app.task(self._run_job, name=TASK, shared=False, typing=False)
        self._broker.app.set_current()
        consumer = self._broker.app.WorkController(
            queues=[self._queue.value],
            pool_cls="solo",  # a fork would copy the models' threads
            concurrency=1,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        consumer.start()

    def _keep_trying(self, step: Callable[[], None]) -> None:
        for failures in count():
            try:
                self._beat()
                step()
                self._problem = None
                self._beat()
                return
            except UnavailableError as error:
                if str(error) != self._problem:
                    log.warning("%s", error)
                self._problem = str(error)
                with suppress(UnavailableError):
                    self._beat()
                time.sleep(min(2**failures, LONGEST_RETRY_SECONDS))

    def _start_runner(self) -> None:
        self._runner = Runner(self._settings, self._database, self._performer())
        self._send_overdue(seconds=0)
        log.info("The %s worker is ready.", self._queue)

    def _performer(self) -> Performer:
        if self._queue is Queue.QUESTIONS:
            from core.answering.answerer import Answerer

            answerer = Answerer(self._settings, self._database)
            repeat(
                answerer.pipeline.investigator.retriever.follow_changes,
                FOLLOW_SECONDS,
                self._stopping,
            )
            return answerer
        from core.indexing import Indexer

        indexer = Indexer(self._settings, self._database)
        indexer.queue_reembedding()
        return indexer

    def _run_job(self, job_id: int) -> None:
        assert self._runner is not None
        try:
            self._runner.run(job_id)
        except UnavailableError as error:
            log.warning("%s", error)

    def _beat(self) -> None:
        is_ready = self._runner is not None
        state = Worker(id=self._id, queue=self._queue, is_ready=is_ready, problem=self._problem)
        with self._beating, self._database.writing() as session:
            workers.report(session, state, self._settings.lease_seconds)
            jobs.expire_leases(session)
        if self._runner and self._runner.is_idle:
            self._send_overdue(self._settings.lease_seconds / RENEWALS_PER_LEASE)

    def _send_overdue(self, seconds: float) -> None:
        with self._database.writing() as session:
            overdue = jobs.take_overdue(session, self._queue, seconds)
        for job_id in overdue:
            self._broker.send(self._queue, job_id)

    def _stop_on_sigterm(self) -> None:
        # On a thread, since the signal may have interrupted a transaction that _stop must wait for.
        signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=self._stop).start())

    def _stop(self) -> NoReturn:
        """Hand the job back and go at once; what it had half written is never live."""
        self._stopping.set()
        try:
            if self._runner:
                self._runner.hand_back()
            self._beating.acquire()  # for good, so that no beat follows our leaving
            with self._database.writing() as session:
                workers.leave(session, self._id)
        finally:
            os._exit(0)
