"""Keep a worker process running for each queue."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from core.isolation import PROCESSES
from core.settings import Settings
from core.store.jobs import Queue
from worker.periodic import repeat
from worker.process import work

log = logging.getLogger(__name__)

CHECK_SECONDS = 2
STOP_SECONDS = 5


@contextmanager
def supervised_workers(settings: Settings, queues: Iterable[Queue]) -> Iterator[None]:
    """They end with the block, or with this process if it is killed."""

    def start(queue: Queue) -> BaseProcess:
        child = PROCESSES.Process(target=work, args=(settings, queue), name=f"quoth-{queue}")
        child.start()
        return child

    def replace_the_dead() -> None:
        for queue, child in children.items():
            if not child.is_alive():
                log.warning("The %s worker ended (%s); starting another.", queue, child.exitcode)
                children[queue] = start(queue)

    children = {queue: start(queue) for queue in queues}
    stopping = threading.Event()
    watcher = repeat(replace_the_dead, CHECK_SECONDS, until=stopping)
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for child in children.values():
            child.terminate()
        for child in children.values():
            child.join(STOP_SECONDS)
            child.kill()
