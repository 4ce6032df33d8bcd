"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

import io
import os
import signal
import sys
import threading
from contextlib import AbstractContextManager, closing, suppress
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from core.errors import InvalidInputError, QuothError
from core.settings import DEFAULT_COLLECTION, load_settings
from worker.logs import log_to_terminal

if TYPE_CHECKING:
    from worker.client import Client

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

Collection = Annotated[str, Option("--collection", "-c", help="The collection to work in.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def main() -> None:
    # Child processes must not import from the current folder, and no library may call home.
    os.environ.update(PYTHONSAFEPATH="1", HF_HUB_DISABLE_TELEMETRY="1", ORT_DISABLE_TELEMETRY="1")
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack a document's letters
        sys.stdout.reconfigure(errors="replace")
    log_to_terminal()
    try:
        app()
    except QuothError as error:
        sys.exit(str(error))


def _client() -> AbstractContextManager["Client"]:
    from worker.standalone import StandaloneClient

    return closing(StandaloneClient(load_settings()))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(version("quoth"))
        raise typer.Exit


@app.callback()
def quoth(
    _: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Ask questions of your own documents, and get their own words back."""


@app.command()
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on.")] = 7860,
    open_browser: Annotated[bool, Option("--open", help="Open the chat in a browser.")] = False,
) -> None:
    """Start the web page and the API and, with no broker URL, their own workers."""
    from ui.server import serve

    with suppress(KeyboardInterrupt):
        serve(load_settings(), host, port, open_browser)


@app.command()
def worker(
    queue: Annotated[
        Literal["both", "questions", "indexing"], Option(help="The queue to take jobs from.")
    ] = "both",
) -> None:
    """Work for QUOTH_DATABASE_URL and QUOTH_BROKER_URL, in a process for each queue."""
    from core.store.database import open_database
    from core.store.jobs import Queue
    from worker.supervisor import supervised_workers

    settings = load_settings()
    open_database(settings).close()
    queues = list(Queue) if queue == "both" else [Queue(queue)]
    with suppress(KeyboardInterrupt), supervised_workers(settings, queues):
        threading.Event().wait()


@app.command()
def add(
    paths: Annotated[list[Path], Argument(readable=False, help="Files and folders.")],
    collection: Collection = DEFAULT_COLLECTION,
    prune: Annotated[
        bool, Option("--prune", help="Remove what is gone from these folders.")
    ] = False,
    force: Annotated[bool, Option("--force", help="Read unchanged files again too.")] = False,
) -> None:
    """Index files and folders, and wait. Only what has changed is read again."""
    from ui.cli.documents import Adding

    with _client() as client:
        if not Adding(client, collection, force).run(paths, prune):
            raise typer.Exit(1)


@app.command()
def remove(
    names: Annotated[list[str], Argument(help="Names as citations show them, or paths.")],
    collection: Collection = DEFAULT_COLLECTION,
) -> None:
    """Remove documents, with their originals, text and vectors."""
    from ui.cli.documents import remove_named

    with _client() as client:
        remove_named(client, collection, names)


@app.command()
def documents(collection: Collection = DEFAULT_COLLECTION, as_json: AsJson = False) -> None:
    """List a collection's documents."""
    from ui.cli.documents import print_documents

    with _client() as client:
        print_documents(client, collection, as_json)


@app.command()
def ask(
    question: Annotated[str | None, Argument(help="The question, in quotes.")] = None,
    collection: Collection = DEFAULT_COLLECTION,
    conversation: Annotated[str | None, Option(help="A conversation to continue.")] = None,
    batch: Annotated[Path | None, Option(help="Answer a file of JSON lines.")] = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question, and keep it in the history."""
    from ui.cli.questions import ask_batch, ask_one
    from worker.client import Question

    if (question is None) == (batch is None):
        raise InvalidInputError(
            "Nothing or too much to ask; give either a question or --batch FILE."
        )
    with _client() as client:
        if batch is not None:
            succeeded = ask_batch(client, collection, batch)
        else:
            succeeded = ask_one(client, Question(question or "", collection, conversation), as_json)
    raise typer.Exit(0 if succeeded else 1)


@app.command("eval")
def evaluate(
    exam: Annotated[Path, Argument(help="An exam folder, a SQuAD-format file or a spreadsheet.")],
    docs: Annotated[
        Path | None, Option(help="The documents to ask. A spreadsheet's default: the collection's.")
    ] = None,
    collection: Collection = DEFAULT_COLLECTION,
    report: Annotated[Path | None, Option(help="Write an HTML report here.")] = None,
    compare: Annotated[bool, Option("--compare", help="Try every retriever.")] = False,
    limit: Annotated[int | None, Option(min=1, help="Ask only the first so many.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure answers against known ones. Your collections and history are left as they are."""
    from ui.cli.evaluation import prepare_exam, print_evaluation

    settings = load_settings()
    prepared = prepare_exam(settings, exam, docs, collection, limit)
    print_evaluation(settings, prepared, report, compare, as_json)
