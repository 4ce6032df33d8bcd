import json
import os
import socket
import subprocess
import sys

import pytest

from tests.support.library import BOILER, LEAVE
from tests.support.servers import QUOTH, free_port, quoth_server


@pytest.fixture
def quoth(environment, tmp_path):
    def run(*arguments, **settings):
        env = environment | {f"QUOTH_{name.upper()}": value for name, value in settings.items()}
        command = [QUOTH, *map(str, arguments)]
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "docs" / "house").mkdir(parents=True)
    (tmp_path / "docs" / "leave.md").write_text(LEAVE)
    (tmp_path / "docs" / "house" / "boiler.md").write_text(BOILER)
    return tmp_path / "docs"


def names(quoth):
    return [document["name"] for document in json.loads(quoth("documents", "--json").stdout)]


def test_add_ask_and_remove(quoth, docs):
    assert quoth("add", "docs").stdout == "2 indexed.\n"
    assert "house/boiler.md" in quoth("ask", "[bold]E42?").stdout
    assert quoth("remove", "house/boiler.md").returncode == 0

    declined = quoth("ask", "E42?", threshold="1")
    assert (declined.returncode, declined.stdout.splitlines()[0]) == (0, "I can't find that")
    assert "boiler" not in declined.stdout


def test_each_bad_file_is_named_and_the_rest_go_on(quoth, docs):
    for name, content in {"empty.md": "", "fake.pdf": "x", "~$a.docx": "x", ".b.md": "x"}.items():
        (docs / name).write_text(content)
    os.mkfifo(docs / "pipe.txt")

    result = quoth("add", docs, "missing.md")

    assert result.returncode == 1
    for line in ("empty.md: The file is empty", "fake.pdf: This file is not a PDF", "missing.md: "):
        assert line in result.stderr
    assert "Skipped ~$a.docx: a lock file." in result.stderr
    assert result.stdout == "3 skipped, 3 failed, 2 indexed.\n"


def test_adding_again_reads_what_changed_and_prunes_what_left(quoth, docs, tmp_path):
    (tmp_path / "docs2").mkdir()
    (tmp_path / "docs2" / "other.md").write_text("Ferry.")
    quoth("add", docs, "docs2")
    (docs / "new.md").write_text("Parking.")
    (docs / "house" / "boiler.md").unlink()

    assert quoth("add", "docs", "--prune").stdout == "1 unchanged, 1 indexed, 1 removed.\n"

    for path in docs.glob("*.md"):
        path.unlink()
    for folder in (docs, "unmounted"):
        assert "nothing was pruned" in quoth("add", folder, "--prune").stderr
    assert names(quoth) == ["leave.md", "new.md", "other.md"]


def test_an_ambiguous_name_is_refused_and_a_path_is_not(quoth, docs):
    (docs / "house" / "leave.md").write_text("Ferry.")
    quoth("add", "docs/leave.md", "docs/house/leave.md")
    assert "2 documents are named leave.md" in quoth("remove", "leave.md").stderr
    assert quoth("remove", "docs/house/leave.md").returncode == 0
    assert names(quoth) == ["leave.md"]


def test_a_batch_keeps_order_ids_and_conversations(quoth, docs, tmp_path):
    lines = [
        {"id": "a", "question": "vacation?", "conversation": "x", "kind": "ignored"},
        {"id": 2, "question": "boiler?"},
        {"id": "c", "question": ""},
        {"id": "d", "question": "days?", "conversation": "x"},
    ]
    text = "\r\n".join(map(json.dumps, lines)) + "\r\n\r\nnot json"
    (tmp_path / "batch.jsonl").write_text(text, encoding="utf-8-sig")
    quoth("add", docs)

    result = quoth("ask", "--batch", "batch.jsonl")

    a, b, c, d, broken = answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert [answer["id"] for answer in answers] == ["a", 2, "c", "d", None]
    assert a["conversation"] == d["conversation"] != b["conversation"]
    assert (c["status"], broken["status"], result.returncode) == ("failed", "failed", 1)


def test_commands_use_a_running_servers_workers(quoth, docs, environment):
    with quoth_server(environment) as server:
        server.add("ferry.md", "Ferry.")
        server.wait_until_healthy()
        no_models = {"embedder": "/nowhere", "reader": "/nowhere"}
        assert quoth("add", docs, **no_models).returncode == 0
        assert json.loads(quoth("ask", "E42", "--json", **no_models).stdout)["status"] == "answered"


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["ask", " "], {}, "The question is empty"),
        (["ask", "x" * 5000], {}, "5,000 characters"),
        (["ask", "x"], {"threshold": "high"}, "QUOTH_THRESHOLD is wrong"),
        (["ask", "x"], {"reader": "/nowhere"}, "QUOTH_READER"),
        (["ask", "x"], {"home": "/dev/null/home"}, "set QUOTH_HOME"),
        (["ask", "x"], {"database_url": "mysql://u:secret@h/d"}, "QUOTH_DATABASE_URL is wrong"),
        (["ask", "x"], {"database_url": "postgresql://u:secret@127.0.0.1:{port}/d"}, "database at"),
        (["serve", "--port", "0"], {"broker_url": "redis://:secret@127.0.0.1:{port}"}, "broker at"),
        (["remove", "x.md"], {}, "No document is named x.md"),
    ],
)
def test_bad_input_gets_one_sentence(quoth, arguments, settings, cause):
    port = free_port()
    result = quoth(*arguments, **{name: text.format(port=port) for name, text in settings.items()})
    [line] = result.stderr.splitlines()
    assert (result.returncode, cause in line, "secret" in line) == (1, True, False)


def test_a_taken_port(quoth):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        [line] = quoth("serve", "--port", taken.getsockname()[1]).stderr.splitlines()
    assert "already in use" in line


def test_help_imports_no_heavy_library():
    code = "import sys, ui.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "onnxruntime", "gradio", "sqlalchemy", "celery"} & set(loaded)


def test_eval_asks_a_copy_of_the_collection_and_leaves_no_history(quoth, docs, tmp_path):
    (tmp_path / "ours.csv").write_text("Question,Answer\n<b>E42?,low pressure\n<i>Gym?,\n")
    quoth("add", docs)

    result = quoth("eval", "ours.csv", "--compare", "--json", "--report", "report.html")

    runs = json.loads(result.stdout)
    assert len(runs) == 8
    assert (runs["bm25"]["questions"], runs["bm25"]["recall_at_1"]) == (2, 100)
    assert "&lt;i&gt;Gym?" in (tmp_path / "report.html").read_text()
    assert json.loads(quoth("ask", "E42", "--json").stdout)["turn"] == "t1"
