"""The Documents page."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gradio as gr

from core.documents.incoming import Incoming
from core.errors import ConflictError, InvalidInputError, NotFoundError
from core.store import collections, documents
from core.store.collections import LOCAL_USER
from core.store.documents import OnConflict
from core.store.jobs import Queue
from ui.web.chat import Updates, collection_picker
from ui.web.rendering import panel, render, toasting
from worker.client import Client

REFRESH_SECONDS = 1


@dataclass
class Visit:
    """What one browser tab has open."""

    page: int = 1
    conflicts: list[tuple[str, Incoming]] = field(default_factory=list)  # with their collections
    refusals: list[str] = field(default_factory=list)


class DocumentsPage:
    def __init__(self, client: Client, tab: gr.Tab, chat_collection: gr.Dropdown) -> None:
        self._client = client
        with gr.Row(elem_classes="toolbar"):
            self._collection = collection_picker()
            gr.HTML('<span class="quiet">Type a new name to start another collection.</span>')
        self._files = gr.File(file_count="multiple", show_label=False, height=150, elem_id="drop")
        self._listing = panel("documents")
        self._timer = gr.Timer(REFRESH_SECONDS, active=False)

        place = [self._collection, gr.State(Visit())]
        shown = [self._listing, self._timer, self._files, self._collection]
        quiet: dict[str, Any] = {"outputs": shown, "show_progress": "hidden"}
        gr.on([tab.select, self._collection.change], toasting(self._open), place, **quiet)
        self._timer.tick(toasting(self._refresh), place, **quiet)
        self._listing.click(toasting(self._act), place, **quiet)
        uploaded = self._files.upload(toasting(self._upload), [self._files, *place], **quiet)
        uploaded.success(lambda name: name, self._collection, chat_collection)

    def _open(self, collection: str, visit: Visit) -> Updates:
        visit.page = 1
        with self._client.database.reading() as session:
            names = collections.names(session, LOCAL_USER)
        return self._refresh(collection, visit) | {self._collection: gr.update(choices=names)}

    def _upload(self, paths: list[str], collection: str, visit: Visit) -> Updates:
        visit.refusals.clear()
        for path in map(Path, paths):
            try:
                with path.open("rb") as stream:
                    file = Incoming.from_stream(
                        path.name, stream, self._client.settings.max_file_mb
                    )
                self._client.add(LOCAL_USER, collection, file)
            except ConflictError:
                visit.conflicts.append((collection, file))
            except InvalidInputError as error:
                visit.refusals.append(f"{path.name}: {error}")
        for path in map(Path, paths):  # or a removed document would live on in Gradio's cache
            path.unlink(missing_ok=True)
        return self._open(collection, visit) | {self._files: None}

    def _act(self, collection: str, visit: Visit, click: gr.EventData) -> Updates:
        if click.action == "page":
            visit.page = max(1, int(click.page))
        elif click.action == "remove":
            self._client.remove(LOCAL_USER, int(click.document))
        elif visit.conflicts:
            if click.action != "skip":
                self._client.add(LOCAL_USER, *visit.conflicts[0], OnConflict(click.action))
            del visit.conflicts[0]
        return self._refresh(collection, visit)

    def _refresh(self, collection: str, visit: Visit) -> Updates:
        listed, total, waiting = [], 0, 0
        with suppress(NotFoundError), self._client.database.reading() as session:  # a new name
            listed = documents.page(session, LOCAL_USER, collection, visit.page)
            total, waiting = documents.counts(session, LOCAL_USER, collection)
        listing = render(
            "documents",
            documents=listed,
            total=total,
            waiting=waiting,
            delay=self._client.staffing(Queue.INDEXING).reason_to_wait,
            visit=visit,
            has_more=visit.page * documents.PAGE_SIZE < total,
            max_file_mb=self._client.settings.max_file_mb,
        )
        return {self._listing: listing, self._timer: gr.Timer(active=waiting > 0)}
