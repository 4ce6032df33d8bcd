"""Run a function in a child process, so that a hang, a crash or its memory is the child's alone."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, ParamSpec, TypeVar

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
        self._child: tuple[BaseProcess, Connection] | None = None
        self._lock = threading.Lock()

    def call(self, function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Raises what `function` raises, `TimeoutError` or `ChildDiedError`."""
        with self._lock:
            try:
                outcome: R | Exception = self._exchange(partial(function, *args, **kwargs))
            except BaseException:
                self.close()
                raise
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        if self._child:
            process, pipe = self._child
            self._child = None
            process.kill()
            process.join()
            pipe.close()

    def _exchange(self, call: Callable[[], R]) -> Any:
        if not (self._child and self._child[0].is_alive()):
            self.close()
            ours, theirs = PROCESSES.Pipe()
            process = PROCESSES.Process(
                target=_serve, args=(theirs, self._memory_bytes), daemon=True
            )
            process.start()
            theirs.close()
            self._child = process, ours
        _, pipe = self._child
        try:
            pipe.send(call)
            if pipe.poll(self._seconds):
                return pipe.recv()
        except (EOFError, OSError) as error:
            raise ChildDiedError from error
        raise TimeoutError


def _serve(pipe: Connection, memory_bytes: int | None) -> None:
    when_parent_ends(lambda: os._exit(1))
    if memory_bytes and sys.platform == "linux":  # the only system that enforces it
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        limit = memory_bytes if most == resource.RLIM_INFINITY else min(memory_bytes, most)
        resource.setrlimit(resource.RLIMIT_DATA, (limit, most))
    with suppress(EOFError, BrokenPipeError, MemoryError):  # each ends the child, quietly
        while True:
            pipe.send(_outcome(pipe.recv()))


def _outcome(call: Callable[[], R]) -> R | Exception:
    try:
        return call()
    except MemoryError:
        raise
    except Exception as error:
        return error
