"""Where a collection's indexes lie on a worker's disk."""

import shutil
from pathlib import Path

from filelock import FileLock

from core.settings import Settings


def cache_folder(settings: Settings, collection_id: int) -> Path:
    return settings.folder("indexes") / str(collection_id)


def cache_lock(settings: Settings, collection_id: int) -> FileLock:
    return FileLock(cache_folder(settings, collection_id).with_suffix(".lock"))


def erase_cache(settings: Settings, collection_id: int) -> None:
    with cache_lock(settings, collection_id):
        shutil.rmtree(cache_folder(settings, collection_id), ignore_errors=True)
