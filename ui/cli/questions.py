"""Asking in a terminal."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from rich.padding import Padding
from rich.text import Text

from core.answering.answer import REFUSAL, Answer, Citation, Shown, Status
from core.documents.formats.decoding import decode
from core.errors import InvalidInputError
from core.store import documents
from core.store.collections import LOCAL_USER
from ui.cli.terminal import err, out
from ui.wording import sureness, why_nothing
from worker.client import Client, Question


class BatchLine(BaseModel):
    id: Any = None
    question: Any = None
    conversation: str | int | None = None


def ask_one(client: Client, question: Question, as_json: bool) -> bool:
    answer = client.ask(LOCAL_USER, question)
    if as_json:
        print(json.dumps(answer.model_dump(mode="json")))
    elif answer.status is Status.ANSWERED:
        _print_answered(answer)
    elif answer.status is Status.DECLINED:
        with client.database.reading() as session:
            hint = why_nothing(*documents.counts(session, LOCAL_USER, question.collection))
        _print_declined(answer, hint)
    if answer.error:
        err.print(answer.error)
    return answer.status is not Status.FAILED


def _print_answered(answer: Answer) -> None:
    out.print(answer.answer, style="bold")
    out.print(sureness(answer.confidence or 0), style="dim")
    disagreeing = [other for other in answer.alternatives if other.disagrees]
    for citation in answer.citations:
        _print_passage(citation, dated=bool(disagreeing))
    for other in disagreeing:
        out.print(f"\nAnother document disagrees: {other.answer}", style="bold")
        _print_passage(other, dated=True)


def _print_declined(answer: Answer, hint: str) -> None:
    out.print(REFUSAL, style="bold")
    if hint:
        out.print(hint)
    if answer.closest:
        out.print("The closest passages, which are not an answer:", style="dim")
    for shown in answer.closest:
        _print_passage(shown)


def _print_passage(shown: Shown, dated: bool = False) -> None:
    text = Text(shown.text)
    if isinstance(shown, Citation):
        text.stylize("black on yellow", shown.start, shown.end)
    out.print(f"\n{shown.place}" + (f" ({shown.date})" if dated else ""), style="cyan")
    out.print(Padding(text, (0, 0, 0, 2), expand=False), soft_wrap=False)


def ask_batch(client: Client, collection: str, path: Path) -> bool:
    """A line that can't be asked gets a failed answer, so that the output stays in step."""
    conversations: dict[str | int | None, str] = {}
    failures: dict[str, int] = {}  # the first line on which each cause was met
    for number, text in enumerate(_lines(path), 1):
        if not text.strip():
            continue
        line = BatchLine()
        try:
            line = BatchLine.model_validate_json(text)
            typed = line.question if isinstance(line.question, str) else ""
            question = Question(typed, collection, conversations.get(line.conversation))
            fields = client.ask(LOCAL_USER, question).model_dump(mode="json")
            if line.conversation not in (None, ""):
                conversations[line.conversation] = fields["conversation"]
        except ValidationError:
            fields = _unasked('The line is not a JSON object; write {"id": 1, "question": "..."}.')
        except InvalidInputError as error:
            fields = _unasked(str(error))
        print(json.dumps({"id": line.id, **fields}), flush=True)
        if fields["error"] and failures.setdefault(fields["error"], number) == number:
            err.print(f"Line {number}: {fields['error']}")
    return not failures


def _lines(path: Path) -> list[str]:
    try:
        return decode(path.read_bytes()).split("\n")
    except OSError as error:
        raise InvalidInputError(
            f"{path} can't be read ({error.strerror}); check the path."
        ) from error


def _unasked(error: str) -> dict[str, Any]:
    lists: dict[str, list[Any]] = {"citations": [], "closest": [], "alternatives": []}
    outcome = {"status": Status.FAILED, "error": error, "seconds": 0}
    return dict.fromkeys(Answer.model_fields) | lists | outcome
