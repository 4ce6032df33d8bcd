import gzip
import json
from pathlib import Path

import pytest
from openpyxl import Workbook

import core.training
import examples
from core.documents.parser import read_passages
from core.errors import InvalidInputError
from core.evaluation.exams import load_exam
from core.evaluation.metrics import holds_answer

ROWS = [
    ["Our questions"],
    [],
    ["Answer", "QUESTION", "Answer 2"],
    ["€15", "Café fee?", "15"],
    ["", "Gym?"],
]
EVERYDAY = sorted((Path(core.training.__file__).parent / "everyday").glob("*/"))


def asked(path):
    return [(item.question, item.answers) for item in load_exam(path, max_mb=1).items]


@pytest.mark.parametrize(
    ("encoding", "separator"), [("utf-8", ","), ("cp1252", ";"), ("utf-16", "\t")]
)
def test_a_csv_file_as_spreadsheets_save_it(tmp_path, encoding, separator):
    (tmp_path / "q.CSV").write_bytes("\r\n".join(map(separator.join, ROWS)).encode(encoding))
    assert asked(tmp_path / "q.CSV") == [("Café fee?", ["€15", "15"]), ("Gym?", [])]


def test_a_workbook(tmp_path):
    workbook = Workbook()
    for row in [*ROWS, [7, "Floors?"]]:
        workbook.active.append(row)
    workbook.save(tmp_path / "q.xlsx")
    assert asked(tmp_path / "q.xlsx")[1:] == [("Gym?", []), ("Floors?", ["7"])]


def test_a_squad_file(tmp_path):
    qas = [
        {"id": "1", "question": "Who?", "answers": [{"text": "Owls"}] * 2},
        {"id": "2", "question": "Why?", "answers": []},
    ]
    squad = {"data": [{"title": "Birds", "paragraphs": [{"context": "Owls hunt.", "qas": qas}]}]}
    (tmp_path / "s.json.gz").write_bytes(gzip.compress(json.dumps(squad).encode()))
    assert asked(tmp_path / "s.json.gz") == [("Who?", ["Owls"]), ("Why?", [])]
    assert load_exam(tmp_path / "s.json.gz", 1).documents[0].content == b"Owls hunt."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", "[]", "SQuAD's format"),
        ("a.csv", "x,y\n1,2", "no header"),
        ("a.txt", "x", "not a spreadsheet"),
    ],
)
def test_a_wrong_file_gets_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InvalidInputError, match=cause):
        load_exam(tmp_path / name, 1)


@pytest.mark.parametrize("folder", [examples.FOLDER, *EVERYDAY], ids=lambda folder: folder.name)
def test_our_own_answers_are_quotes_of_our_own_documents(folder):
    exam = load_exam(folder, 1)
    texts = {
        file.name: " ".join(passage.text for passage in read_passages(file.name, file.content)[0])
        for file in exam.documents
    }
    answerable = [item for item in exam.items if item.answers]
    assert [item.id for item in answerable if not holds_answer(texts[item.doc], item.answers)] == []
