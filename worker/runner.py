"""Run jobs under leases: in a Celery worker, or in a command when no worker is there."""

import logging
import threading
from contextlib import suppress
from typing import Protocol

from core.errors import QuothError, UnavailableError
from core.settings import Settings
from core.store import jobs
from core.store.database import Database
from core.store.jobs import Lease, LeaseLostError
from worker.periodic import repeat

log = logging.getLogger(__name__)

MOST_DEATHS = 3
RENEWALS_PER_LEASE = 4
KILLS_WORKERS = f"Its worker died {MOST_DEATHS} times; give the workers more memory, and try again."
INTERNAL_ERROR = "Quoth met an internal error ({}); try again, and see the worker's log."


class Performer(Protocol):
    """Both outcomes close the job, and raise `LeaseLostError` if it is no longer theirs."""

    def perform(self, lease: Lease) -> None: ...
    def fail(self, lease: Lease, reason: str) -> None: ...


class Runner:
    def __init__(self, settings: Settings, database: Database, performer: Performer) -> None:
        self._seconds = settings.lease_seconds
        self._database = database
        self._performer = performer
        self._lease: Lease | None = None

    @property
    def is_idle(self) -> bool:
        return self._lease is None

    def run(self, job_id: int) -> None:
        """Does nothing if the job is done or taken, so a message may safely arrive twice."""
        with self._database.writing() as session:
            self._lease = lease = jobs.claim(session, job_id, self._seconds)
        if lease is None:
            return
        done = threading.Event()
        repeat(lambda: self._renew(lease), self._seconds / RENEWALS_PER_LEASE, until=done)
        try:
            with suppress(LeaseLostError):
                self._perform(lease)
        except BaseException:  # an outage or Ctrl-C, which is no fault of the job's
            self.hand_back()
            raise
        finally:
            done.set()
            self._lease = None

    def hand_back(self) -> None:
        if lease := self._lease:
            with suppress(UnavailableError), self._database.writing() as session:
                jobs.hand_back(session, lease)

    def _perform(self, lease: Lease) -> None:
        if lease.deaths >= MOST_DEATHS:
            self._performer.fail(lease, KILLS_WORKERS)
            return
        try:
            self._performer.perform(lease)
        except (LeaseLostError, UnavailableError):
            raise
        except QuothError as error:
            self._performer.fail(lease, str(error))
        except Exception as error:
            log.exception("Job %d failed.", lease.job_id)
            self._performer.fail(lease, INTERNAL_ERROR.format(type(error).__name__))

    def _renew(self, lease: Lease) -> None:
        with self._database.writing() as session:
            jobs.renew(session, lease, self._seconds)
