"""The Celery app. A message carries a job's id and nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager

from celery import Celery
from kombu.exceptions import OperationalError
from kombu.utils.url import maybe_sanitize_url
from redis import RedisError

from core.errors import InvalidInputError, UnavailableError
from core.settings import Settings
from core.store.jobs import Queue

TASK = "quoth.run_job"
TIMEOUT_SECONDS = 3


class Broker:
    def __init__(self, settings: Settings) -> None:
        self.app = Celery("quoth", set_as_current=False)
        self.app.conf.update(
            accept_content=["json"],
            task_ignore_result=True,  # results are rows
            task_publish_retry=False,  # workers send waiting jobs again
            worker_prefetch_multiplier=1,
            task_acks_late=True,  # so that a busy worker reserves nothing
            worker_enable_remote_control=False,
            broker_connection_max_retries=None,
        )
        if settings.broker_url:
            self._place = _without_password(settings.broker_url)
            self.app.conf.broker_url = settings.broker_url
            self.app.conf.broker_transport_options = {
                "global_keyprefix": "quoth:",
                "socket_connect_timeout": TIMEOUT_SECONDS,
                "socket_timeout": TIMEOUT_SECONDS,
                "max_retries": 0,
            }
        else:
            self._place = str(settings.folder("broker"))
            self.app.conf.broker_transport = "worker.file_broker:Transport"
            self.app.conf.broker_transport_options = {"folder": self._place}

    def send(self, queue: Queue, job_id: int) -> None:
        with self._reporting_outage():
            self.app.send_task(TASK, [job_id], queue=queue.value)

    def check(self) -> None:
        with self._reporting_outage(), self.app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)

    @contextmanager
    def _reporting_outage(self) -> Iterator[None]:
        try:
            yield
        except (OperationalError, RedisError, OSError, ValueError) as error:
            cause = str(error).rpartition(". ")[2].rstrip(".")
            raise UnavailableError(
                f"The broker at {self._place} can't be used ({cause}); "
                "start it, or correct QUOTH_BROKER_URL."
            ) from error


def _without_password(url: str) -> str:
    try:
        return str(maybe_sanitize_url(url.partition("?")[0]))
    except ValueError as error:
        raise InvalidInputError(
            "QUOTH_BROKER_URL is not a URL; write it as redis://:PASSWORD@HOST:PORT/0."
        ) from error
