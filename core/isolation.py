"""Run a function in a child process, so that a hang, a crash or its memory is the child's alone."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

# Forking a process that has model threads can hang the child.
PROCESSES = multiprocessing.get_context("spawn")


class ChildDiedError(Exception):
    """The child crashed, or ran out of memory."""


def when_parent_ends(action: Callable[[], object]) -> None:
    """Call `action` on a thread once the parent process is gone, even if it was killed."""
    parent = multiprocessing.parent_process()
    if parent is None:
        return

    def watch() -> None:
        parent.join()
        action()

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=watch, daemon=True).start()


class Sandbox:
    """One child, started on first use and again after it dies. It takes one call at a time."""

    def __init__(self, seconds: float | None = None, memory_bytes: int | None = None) -> None:
        self._seconds = seconds
        self._memory_bytes = memory_bytes
        self._pool: ProcessPoolExecutor | None = None
        self._child_id = 0
        self._lock = threading.Lock()

    def call(self, function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Raises what `function` raises, `TimeoutError` or `ChildDiedError`."""
        with self._lock:
            try:
                return self._started().submit(function, *args, **kwargs).result(self._seconds)
            except (BrokenProcessPool, MemoryError) as error:
                self.close()
                raise ChildDiedError from error
            except (TimeoutError, KeyboardInterrupt):
                self.close(kill=True)
                raise

    def close(self, *, kill: bool = False) -> None:
        if self._pool is not None:
            if kill:
                os.kill(self._child_id, signal.SIGTERM)
            self._pool.shutdown()
            self._pool = None

    def _started(self) -> ProcessPoolExecutor:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, PROCESSES, _prepare_child, (self._memory_bytes,))
            self._child_id = self._pool.submit(os.getpid).result()
        return self._pool


def _prepare_child(memory_bytes: int | None) -> None:
    when_parent_ends(lambda: os._exit(1))
    if memory_bytes and sys.platform == "linux":  # the only system that enforces it
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        limit = memory_bytes if most == resource.RLIM_INFINITY else min(memory_bytes, most)
        resource.setrlimit(resource.RLIMIT_DATA, (limit, most))
