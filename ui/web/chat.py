"""The Chat page."""

from typing import Any

import gradio as gr

import examples
from core.answering.answer import Status
from core.evaluation.exams import load_exam
from core.settings import DEFAULT_COLLECTION
from core.store import collections, documents, turns
from core.store.collections import LOCAL_USER
from core.store.jobs import Queue
from ui import wording
from ui.web.rendering import panel, render, toasting
from worker.client import Client, Question

EXAMPLE_COLLECTION = "example"
SUGGESTIONS = 5
GLANCE_SECONDS = 0.6  # most answers come within this, and then no waiting notice flashes by
REFRESH_SECONDS = 0.5

# The address names the conversation, so that a reload or a link comes back to it.
_KEEP_ADDRESS = """(conversation, collection) => {
    const address = new URL(location);
    address.searchParams.set('collection', collection);
    if (conversation) address.searchParams.set('conversation', conversation);
    else address.searchParams.delete('conversation');
    history.replaceState(null, '', address);
    document.querySelector('#transcript .turn:last-of-type')?.scrollIntoView({behavior: 'smooth'});
}"""

Updates = dict[Any, Any]


class ChatPage:
    def __init__(self, client: Client, page: gr.Blocks, tab: gr.Tab) -> None:
        self._client = client
        self._example = load_exam(examples.FOLDER, client.settings.max_file_mb)
        with gr.Row(elem_classes="toolbar"):
            self.collection = collection_picker()
            restart = gr.Button("New conversation", size="md", scale=0, min_width=170)
        self._transcript = panel("transcript")
        self._box = gr.Textbox(
            label="Your question",
            placeholder="Ask a question of your documents",
            show_label=False,
            submit_btn="Ask",
            autofocus=True,
            elem_id="question",
        )
        self._conversation = gr.Textbox(None, visible=False)
        self._timer = gr.Timer(REFRESH_SECONDS, active=False)

        place = [self._conversation, self.collection]
        shown = [self._transcript, self._timer, self._box, *place]
        quiet: dict[str, Any] = {"outputs": shown, "show_progress": "hidden"}
        page.load(toasting(self._open), **quiet)
        self._box.submit(
            toasting(self._submit), [self._box, *place], trigger_mode="multiple", **quiet
        )
        self._transcript.click(toasting(self._act), place, **quiet)
        self._timer.tick(toasting(self._refresh), place, **quiet)
        gr.on([tab.select, self.collection.input], toasting(self._revisit), place, **quiet)
        restart.click(toasting(self._restart), self.collection, **quiet)
        self._transcript.change(None, place, js=_KEEP_ADDRESS)

    def _open(self, request: gr.Request) -> Updates:
        asked_for = dict(request.query_params)
        return self._show(asked_for.get("conversation", ""), asked_for.get("collection", ""))

    def _revisit(self, conversation: str | None, collection: str) -> Updates:
        if conversation is None:  # the page is still opening
            return {self._timer: gr.skip()}
        return self._show(conversation, collection)

    def _restart(self, collection: str) -> Updates:
        return self._show("", collection)

    def _submit(self, text: str, conversation: str, collection: str) -> Updates:
        return self._ask(text, conversation, collection) | {self._box: ""}

    def _ask(self, text: str, conversation: str, collection: str) -> Updates:
        question = Question(text, collection, conversation)
        answer = self._client.ask(LOCAL_USER, question, GLANCE_SECONDS)
        return self._show(answer.conversation, collection)

    def _act(self, conversation: str, collection: str, click: gr.EventData) -> Updates:
        if click.action == "ask":
            return self._ask(click.question, conversation, collection)
        for file in self._example.documents:
            self._client.add(LOCAL_USER, EXAMPLE_COLLECTION, file)
        return self._show("", EXAMPLE_COLLECTION)

    def _show(self, conversation: str, collection: str) -> Updates:
        with self._client.database.reading() as session:
            names = collections.names(session, LOCAL_USER)
            answers = turns.conversation(session, LOCAL_USER, conversation)
        conversation = conversation if answers else ""
        if answers and not collection:
            collection = answers[-1].collection or ""
        collection = collection if collection in names else DEFAULT_COLLECTION
        return self._refresh(conversation, collection) | {
            self._conversation: conversation,
            self.collection: gr.update(choices=names, value=collection),
        }

    def _refresh(self, conversation: str, collection: str) -> Updates:
        with self._client.database.reading() as session:
            answers = turns.conversation(session, LOCAL_USER, conversation)
            total, waiting = documents.counts(session, LOCAL_USER, collection)
        is_pending = any(answer.status is Status.PENDING for answer in answers)
        staffing = self._client.staffing(Queue.QUESTIONS)
        is_example = collection == EXAMPLE_COLLECTION
        transcript = render(
            "chat",
            answers=answers,
            total=total,
            waiting=waiting,
            hint=wording.why_nothing(total, waiting),
            delay=staffing.reason_to_wait,
            suggestions=[item.question for item in self._example.items[:SUGGESTIONS] if is_example],
        )
        is_settling = not answers and (waiting or not staffing.is_ready)
        return {
            self._transcript: transcript,
            self._timer: gr.Timer(active=bool(is_pending or is_settling)),
        }


def collection_picker(**options: Any) -> gr.Dropdown:
    return gr.Dropdown(
        [DEFAULT_COLLECTION],
        label="Collection",
        container=False,
        allow_custom_value=True,  # others may have made a collection since the page was built
        scale=0,
        min_width=200,
        **options,
    )
