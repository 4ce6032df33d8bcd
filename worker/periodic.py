"""Chores that a worker repeats in the background."""

import logging
import threading
from collections.abc import Callable

from core.errors import UnavailableError

log = logging.getLogger(__name__)


def repeat(chore: Callable[[], object], seconds: float, until: threading.Event) -> threading.Thread:
    """An outage is logged once, and never ends the loop."""

    def loop() -> None:
        last_complaint = None
        while not until.wait(seconds):
            try:
                chore()
                last_complaint = None
            except Exception as error:
                if str(error) != last_complaint:
                    log.warning("%s", error, exc_info=not isinstance(error, UnavailableError))
                last_complaint = str(error)

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    return thread
