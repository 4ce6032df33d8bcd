"""Adding, removing and listing documents in a terminal."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from rich.filesize import decimal
from rich.table import Table

from core.documents.folders import Survey, survey
from core.documents.incoming import Incoming, path_key, showable
from core.errors import InvalidInputError
from core.store import documents
from core.store.collections import LOCAL_USER
from core.store.documents import DocumentInfo, Receipt
from core.store.jobs import Queue
from ui.cli.terminal import err, out, progress
from ui.wording import counted
from worker.client import Client


class Adding:
    """One run of `quoth add`. A file that fails is named, and the rest go on."""

    def __init__(self, client: Client, collection: str, force: bool) -> None:
        self._client = client
        self._collection = collection
        self._force = force
        self._tally: Counter[str] = Counter()

    def run(self, paths: list[Path], prune: bool) -> bool:
        surveys = {path: survey(path) for path in paths}
        if prune:
            for path, found in surveys.items():
                _check_prunable(path, found)
        receipts = [
            receipt for path, found in surveys.items() for receipt in self._store(path, found)
        ]
        for receipt in progress(receipts, "Indexing"):
            self._await(receipt)
        if prune:
            for path, found in surveys.items():
                self._prune(path, found)
        out.print(", ".join(f"{n:,} {what}" for what, n in self._tally.items() if n) + ".")
        return not self._tally["failed"]

    def _store(self, root: Path, found: Survey) -> Iterable[Receipt]:
        for name, reason in found.skipped.items():
            self._note("skipped", f"Skipped {name}: {reason}.")
        for name, cause in found.unreadable.items():
            self._note("failed", f"{name}: {cause}")
        if not (found.files or found.unreadable):
            self._note("failed", f"{root}: The folder holds no documents; check the path.")
        for name, path in progress(list(found.files.items()), "Storing"):
            try:
                file = Incoming.from_disk(name, path, self._client.settings.max_file_mb)
                receipt = self._client.add(LOCAL_USER, self._collection, file, force=self._force)
            except InvalidInputError as error:
                self._note("failed", f"{name}: {error}")
            else:
                yield receipt

    def _await(self, receipt: Receipt) -> None:
        if receipt.job_id is None:
            self._tally["unchanged"] += 1
            return
        self._client.wait(Queue.INDEXING, receipt.job_id)
        with self._client.database.reading() as session:
            document = documents.describe(session, LOCAL_USER, receipt.document_id)
        if document.error:
            self._note("failed", f"{document.name}: {document.error}")
        else:
            self._tally["indexed"] += 1
        for note in document.notes:
            err.print(f"{document.name}: {note}")

    def _prune(self, folder: Path, found: Survey) -> None:
        prefix = path_key(folder).removesuffix(os.sep) + os.sep
        with self._client.database.reading() as session:
            known = documents.paths_under(session, LOCAL_USER, self._collection, prefix)
        present = set(map(path_key, found.files.values()))
        gone = {p: id_ for p, id_ in known.items() if p not in present and not Path(p).exists()}
        self._client.remove(LOCAL_USER, *gone.values())
        for path in gone:
            self._note("removed", f"Removed {path.removeprefix(prefix)}.")

    def _note(self, outcome: str, message: str) -> None:
        self._tally[outcome] += 1
        err.print(showable(message))


def _check_prunable(folder: Path, found: Survey) -> None:
    """A drive that is not mounted looks like a folder whose files are all gone."""
    if not folder.is_dir() or not found.files or found.unreadable:
        raise InvalidInputError(
            f"{showable(str(folder))} is missing, empty or not a readable folder, so nothing was "
            "pruned; check the path, or use `quoth remove`."
        )


def remove_named(client: Client, collection: str, names: list[str]) -> None:
    """All of them or, if one name is unknown or ambiguous, none."""
    with client.database.reading() as session:
        ids = {
            documents.id_by_name(session, LOCAL_USER, collection, name, path_key(Path(name)))
            for name in names
        }
    client.remove(LOCAL_USER, *sorted(ids))
    out.print(f"Removed {counted(len(ids), 'document')}.")


def print_documents(client: Client, collection: str, as_json: bool) -> None:
    listed: list[DocumentInfo] = []
    with client.database.reading() as session:
        for number in count(1):
            if not (page := documents.page(session, LOCAL_USER, collection, number)):
                break
            listed += page
    listed.sort(key=lambda document: document.name.casefold())
    if as_json:
        print(json.dumps([document.model_dump(mode="json") for document in listed]))
        return
    if not listed:
        out.print("There are no documents yet; add some with `quoth add`.")
        return
    table = Table("Name", "Status", "Size", "Date", "Remarks", box=None, pad_edge=False)
    table.columns[0].overflow = "fold"
    for each in listed:
        remarks = " ".join(filter(None, [each.error, *each.notes]))
        table.add_row(each.name, each.status, decimal(each.size), f"{each.date:%Y-%m-%d}", remarks)
    if not out.is_terminal:
        out.width = 10_000  # one line each, for scripts
    out.print(table, soft_wrap=False)
