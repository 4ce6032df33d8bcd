"""The embedded broker: a folder for each queue, and a file for each message.

kombu's own filesystem transport writes a message under its final name, so a worker may read half
of one. Here a message appears by a rename, and belongs to whoever deletes it.
"""

import os
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils import json


class Channel(virtual.Channel):
    def _put(self, queue: str, message: dict[str, Any], **_: object) -> None:
        folder = self._folder(queue)
        folder.mkdir(parents=True, exist_ok=True)
        unfinished = folder / f"{time.time_ns()}-{uuid.uuid4().hex}.part"
        unfinished.write_text(json.dumps(message), encoding="utf-8")
        unfinished.rename(unfinished.with_suffix(".json"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for name in self._waiting(queue):
            path = self._folder(queue) / name
            try:
                message = path.read_bytes()
                path.unlink()
                return json.loads(message)
            except (FileNotFoundError, ValueError):
                continue  # another worker took it, or a power cut emptied it and it is sent again
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._waiting(queue))

    def _waiting(self, queue: str) -> list[str]:
        try:
            names = os.listdir(self._folder(queue))  # noqa: PTH208 (polled, so kept cheap)
        except FileNotFoundError:
            return []
        return sorted(name for name in names if name.endswith(".json"))

    def _folder(self, queue: str) -> Path:
        return Path(self.connection.client.transport_options["folder"], queue)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.01
