"""Real servers and workers, each in its own process."""

import re
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from tests.support.library import BOILER, LEAVE
from tests.support.servers import (
    QUOTH,
    eventually,
    free_port,
    have_ended,
    quoth_server,
    redis_server,
    running,
)

LONG = "\n\n".join(f"Permit {n} is valid for {n} days. " * 20 for n in range(400))
COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_the_server_and_answers_outlive_it(environment, stop):
    with quoth_server(environment, stderr=subprocess.PIPE, text=True) as server:
        document_id = server.add("leave.md", LEAVE)
        answer = server.ask("vacation")
        server.http.delete(f"/api/documents/{document_id}")
        family = server.descendants()
        maps = Path(f"/proc/{server.process.pid}/maps")
        assert not maps.exists() or "libtorch" not in maps.read_text()

        server.process.send_signal(stop)

        assert eventually(lambda: have_ended(family), seconds=60)
        assert not re.search("Traceback|Warning", server.process.stderr.read())
        assert server.process.wait() == (-stop if stop == signal.SIGKILL else 0)
    with quoth_server(environment) as server:
        again = server.http.get(f"/api/questions/{answer['turn']}").json()
        assert again["citations"][0]["text"] == answer["citations"][0]["text"]
        assert server.ask("vacation")["closest"] == []


def test_a_killed_workers_job_is_done_by_its_successor(environment, database_url):
    with quoth_server(environment | {"QUOTH_DATABASE_URL": database_url or ""}) as server:
        server.add("boiler.md", BOILER)
        document_id = server.upload("long.md", LONG)
        eventually(lambda: server.status(document_id) == "indexing")
        family = server.descendants()
        [indexer] = [p for p in family if p.ppid() == server.process.pid and p.children()]
        indexer.suspend()
        assert server.ask("E42")["status"] == "answered"  # not behind the upload

        indexer.kill()

        eventually(lambda: server.status(document_id) == "ready")
        assert "Permit 399" in str(server.ask("permit 399"))


def test_the_compose_files_commands_on_redis_and_postgresql(environment, postgresql_url, tmp_path):
    port = free_port()
    environment |= {
        "QUOTH_DATABASE_URL": postgresql_url,
        "QUOTH_BROKER_URL": f"redis://127.0.0.1:{port}",
    }
    with ExitStack() as stack, ExitStack() as broker:
        for name in ("question-worker", "indexing-worker"):  # before their broker, on other disks
            its_own = environment | {"QUOTH_HOME": str(tmp_path / name)}
            stack.enter_context(running([QUOTH, *COMPOSE[name]["command"][1:]], env=its_own))
        broker.enter_context(redis_server(port))
        on_loopback = [word.replace("0.0.0.0", "127.0.0.1") for word in COMPOSE["web"]["command"]]
        server = stack.enter_context(quoth_server(environment, on_loopback[1:]))
        server.wait_until_healthy()
        server.add("leave.md", LEAVE)
        assert server.ask("vacation")["citations"][0]["document"] == "leave.md"

        broker.close()
        outage = server.ask("vacation")
        assert (outage["status"], "broker" in outage["error"]) == ("failed", True)
        waiting = server.upload("boiler.md", BOILER)

        broker.enter_context(redis_server(port))
        eventually(lambda: server.status(waiting) == "ready")
        assert "boiler.md" in str(server.ask("E42"))


def test_compose_publishes_only_the_web_port_on_loopback():
    published = {name: service["ports"] for name, service in COMPOSE.items() if "ports" in service}
    assert published == {"web": ["127.0.0.1:7860:7860"]}
