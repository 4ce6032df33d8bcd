"""A user's own questions and answers, from a CSV or Excel file."""

import re
from pathlib import Path

from core.documents.formats import read_rows
from core.errors import InvalidInputError
from core.evaluation.exams import Item

_QUESTION = re.compile(r"questions?|질문", re.IGNORECASE)
_ANSWER = re.compile(r"((expected|correct)[ _])?(answers?|정답|답변?)[ _]?\d*", re.IGNORECASE)


def read_items(path: Path) -> list[Item]:
    """A row's id is its number. With no answer in it, the question should be declined."""
    rows = [[cell.strip() for cell in row] for row in read_rows(path.name, path.read_bytes())]
    for header_number, header in enumerate(rows, 1):  # a title may stand above the header
        asked_in, answered_in = (
            [place for place, name in enumerate(header) if pattern.fullmatch(name)]
            for pattern in (_QUESTION, _ANSWER)
        )
        if asked_in and answered_in:
            return [
                _item(number, question[0], _cells(row, answered_in))
                for number, row in enumerate(rows[header_number:], header_number + 1)
                if (question := _cells(row, asked_in))
            ]
    raise InvalidInputError(f"{path} has no header row; name its columns Question and Answer.")


def _cells(row: list[str], places: list[int]) -> list[str]:
    return [row[place] for place in places if place < len(row) and row[place]]


def _item(number: int, question: str, answers: list[str]) -> Item:
    kind = "answerable" if answers else "absent"
    return Item(id=str(number), question=question, answers=answers, kind=kind)
