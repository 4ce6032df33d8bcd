"""Index an exam's documents away from the user's collections and history."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from core.documents.incoming import Incoming
from core.errors import InvalidInputError
from core.indexing import Indexer
from core.settings import Settings
from core.store import collections, documents, jobs
from core.store.collections import LOCAL_USER
from core.store.database import Database, open_database

log = logging.getLogger(__name__)


class Scratch:
    def __init__(self, settings: Settings, home: Path) -> None:
        self.settings = settings.model_copy(update={"home": home, "database_url": None})
        self.database: Database = open_database(self.settings)
        self._indexer = Indexer(self.settings, self.database)
        self.embedder = self._indexer.embedder

    def index(self, collection: str, files: Iterable[Incoming]) -> int:
        """The collection's id."""
        for file in files:
            with self.database.writing() as session:
                receipt = documents.add(session, LOCAL_USER, collection, file)
                lease = jobs.claim(session, receipt.job_id or 0, self.settings.lease_seconds)
            if lease:
                try:
                    self._indexer.perform(lease)
                except InvalidInputError as error:
                    log.warning("%s: %s", file.name, error)
                    self._indexer.fail(lease, str(error))
        with self.database.writing() as session:
            return collections.find_or_create(session, LOCAL_USER, collection).id

    def close(self) -> None:
        self._indexer.close()
        self.database.close()


@contextmanager
def temporary_scratch(settings: Settings) -> Iterator[Scratch]:
    with TemporaryDirectory(prefix="quoth-") as home, closing(Scratch(settings, Path(home))) as s:
        yield s
