"""Time indexing and questions through HTTP, beside a peer that does the same job.

python -m benchmarks.peer EXAM... --peer SCRIPT [--peer-python PYTHON] [--questions N]

The peer is run as `PYTHON SCRIPT EXAM OUT.jsonl N`. It prints "... N words/s" for its indexing,
and writes a JSON line with "seconds" for each question. Loading models is not timed on either side.
"""

import argparse
import json
import os
import re
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx

from core.evaluation.exams import Exam, load_exam


class Timing(NamedTuple):
    words_per_second: float
    median_ms: float
    p95_ms: float

    @classmethod
    def of(cls, words_per_second: float, seconds: list[float]) -> "Timing":
        p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
        return cls(words_per_second, 1000 * statistics.median(seconds), 1000 * p95)


def time_quoth(exam: Exam, questions: int) -> Timing:
    with fresh_server() as http:
        started = time.perf_counter()
        for file in exam.documents:
            upload = http.post("/api/documents", files={"file": (file.name, file.content)})
            last = upload.raise_for_status().json()["id"]
        wait_for(lambda: http.get(f"/api/documents/{last}").json()["status"] == "ready")
        indexing = time.perf_counter() - started

        seconds = []
        for item in exam.items[:questions]:
            started = time.perf_counter()
            answer = http.post("/api/questions", json={"question": item.question}).json()
            seconds.append(time.perf_counter() - started)
            if answer["status"] not in ("answered", "declined"):
                sys.exit(f"A question failed: {answer['error']}")
    return Timing.of(sum(len(file.content.split()) for file in exam.documents) / indexing, seconds)


def time_peer(command: list[str], exam: Path, questions: int) -> Timing:
    with TemporaryDirectory() as folder:
        answers = Path(folder, "answers.jsonl")
        printed = subprocess.check_output([*command, exam, answers, str(questions)], text=True)
        seconds = [json.loads(line)["seconds"] for line in answers.read_bytes().splitlines()]
    return Timing.of(float(re.findall(r"([\d.]+) words/s", printed)[0]), seconds)


@contextmanager
def fresh_server() -> Iterator[httpx.Client]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with TemporaryDirectory() as home:
        command = [str(Path(sys.executable).with_name("quoth")), "serve", "--port", str(port)]
        embedded = {"QUOTH_HOME": home, "QUOTH_DATABASE_URL": "", "QUOTH_BROKER_URL": ""}
        with subprocess.Popen(command, env=os.environ | embedded) as server:
            try:
                with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120) as http:
                    wait_for(lambda: http.get("/healthz").json().get("indexing"))
                    yield http
            finally:
                server.terminate()


def wait_for(condition: Callable[[], object], seconds: float = 3600) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if condition():
                return
        time.sleep(0.1)
    sys.exit("The server did not get there in time.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exams", type=Path, nargs="+", help="folders with docs/ of text files")
    parser.add_argument("--peer", required=True)
    parser.add_argument("--peer-python", default=sys.executable)
    parser.add_argument("--questions", type=int, default=100)
    options = parser.parse_args()

    print("| Exam | Measure | Quoth | Peer | Quoth's lead |\n|---|---|---|---|---|")
    for path in options.exams:
        ours = time_quoth(load_exam(path, max_mb=200), options.questions)
        theirs = time_peer([options.peer_python, options.peer], path, options.questions)
        for measure, mine, its in zip(Timing._fields, ours, theirs, strict=True):
            lead = its / mine if measure.endswith("_ms") else mine / its
            print(f"| {path.name} | {measure} | {mine:,.0f} | {its:,.0f} | {lead:.1f}x |")


if __name__ == "__main__":
    main()
