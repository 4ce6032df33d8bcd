"""Documents with questions on them: from an exam folder, a SQuAD-format file or a spreadsheet."""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from core.documents.folders import survey
from core.documents.incoming import Incoming
from core.errors import InvalidInputError

QUESTIONS_FILE = "questions.jsonl"
UNDATED = datetime(2000, 1, 1, tzinfo=UTC)


class Item(BaseModel, coerce_numbers_to_str=True):
    id: str
    question: str
    answers: list[str]  # any one is right; with none, the right reply is to decline
    kind: str = "answerable"
    doc: str | None = None
    page: int | None = None


@dataclass(frozen=True)
class Exam:
    name: str
    documents: list[Incoming]
    items: list[Item]


def load_exam(path: Path, max_mb: int) -> Exam:
    """A spreadsheet names no documents; the caller supplies them."""
    try:
        if path.is_dir():
            exam = _exam_folder(path, max_mb)
        elif path.name.lower().endswith((".json", ".json.gz")):
            exam = _squad_file(path)
        else:
            from core.evaluation.spreadsheets import read_items

            exam = Exam(path.stem, [], read_items(path))
    except OSError as error:
        raise InvalidInputError(
            f"{error.filename or path} can't be read ({error.strerror or error}); give an exam "
            "folder, a SQuAD-format file or a spreadsheet."
        ) from error
    if not exam.items:
        raise InvalidInputError(f"{path} holds no questions; add some.")
    return exam


def read_documents(folder: Path, max_mb: int) -> list[Incoming]:
    return [Incoming.from_disk(name, path, max_mb) for name, path in survey(folder).files.items()]


def _exam_folder(folder: Path, max_mb: int) -> Exam:
    items = []
    for number, line in enumerate((folder / QUESTIONS_FILE).read_bytes().splitlines(), 1):
        try:
            if line.strip():
                items.append(Item.model_validate_json(line.removeprefix(b"\xef\xbb\xbf")))
        except ValidationError as error:
            raise InvalidInputError(
                f"Line {number} of {folder / QUESTIONS_FILE} is wrong; "
                "make it a JSON object with id, question and a list of answers."
            ) from error
    return Exam(folder.resolve().name, read_documents(folder / "docs", max_mb), items)


def _squad_file(path: Path) -> Exam:
    """Each article becomes a document."""
    documents: list[Incoming] = []
    items: list[Item] = []
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as stream:
            articles = json.load(stream)["data"]
        for number, article in enumerate(articles, 1):
            name = re.sub(r"[/\\]", " ", article.get("title") or f"article {number}") + ".txt"
            text = "\n\n".join(paragraph["context"] for paragraph in article["paragraphs"])
            documents.append(Incoming(name, text.encode(), UNDATED, path=f"{number}/{name}"))
            items += _squad_items(article, name)
    except (ValueError, KeyError, TypeError, AttributeError, EOFError) as error:
        raise InvalidInputError(
            f"{path} is not in SQuAD's format; it needs data, paragraphs, context and qas."
        ) from error
    return Exam(path.name.partition(".")[0], documents, items)


def _squad_items(article: dict[str, Any], name: str) -> Iterator[Item]:
    for asked in (asked for paragraph in article["paragraphs"] for asked in paragraph["qas"]):
        answers = list(dict.fromkeys(answer["text"] for answer in asked["answers"]))
        kind = "answerable" if answers else "trap"
        yield Item(id=asked["id"], question=asked["question"], answers=answers, kind=kind, doc=name)
