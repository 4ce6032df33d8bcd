"""Real servers on loopback, started and stopped by the tests."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import psycopg
import pytest
import redis

QUOTH = str(Path(sys.executable).with_name("quoth"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=90):
    """The condition's first true result. The deadline only ends a test that has failed."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError, psycopg.OperationalError, redis.ConnectionError):
            if result := condition():
                return result
        time.sleep(0.1)
    raise AssertionError("The condition never came true.")


def program(*names, also_in=()):
    path = os.pathsep.join([os.environ["PATH"], *map(str, also_in)])
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return found


@contextmanager
def running(command, stop=signal.SIGINT, **options):
    process = subprocess.Popen(command, **options)
    try:
        yield process
    finally:
        process.send_signal(stop)
        try:
            process.wait(30)
        finally:
            process.kill()


@contextmanager
def redis_server(port):
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with running(command, stdout=subprocess.DEVNULL):
        eventually(redis.Redis("127.0.0.1", port).ping)
        yield f"redis://127.0.0.1:{port}/0"


@contextmanager
def postgresql_server():
    initdb = Path(program("initdb", also_in=Path("/usr/lib/postgresql").glob("*/bin"))).resolve()
    account = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if account:
            shutil.chown(folder, account)
        quietly = {"user": account, "cwd": folder, "stdout": subprocess.DEVNULL}
        setup = [initdb, "-U", "quoth", "-A", "trust", "-E", "UTF8", "--no-locale", "-N", "data"]
        subprocess.run(setup, check=True, **quietly)
        start = [initdb.with_name("postgres"), "-D", "data", "-p", str(port), "-k", folder, "-F"]
        with running([*start, "-h", "127.0.0.1"], stderr=subprocess.DEVNULL, **quietly):
            url = f"postgresql://quoth@127.0.0.1:{port}"
            eventually(lambda: psycopg.connect(f"{url}/postgres")).close()
            yield url


class Server:
    """`quoth serve`, as a user runs it."""

    def __init__(self, process, port):
        self.process = process
        self.url = f"http://127.0.0.1:{port}"
        self.http = httpx.Client(base_url=self.url, timeout=90)

    def wait_until_healthy(self):
        eventually(lambda: self.http.get("/healthz").is_success, seconds=1200)

    def upload(self, name, text):
        return self.http.post("/api/documents", files={"file": (name, text.encode())}).json()["id"]

    def status(self, document_id):
        return self.http.get(f"/api/documents/{document_id}").json()["status"]

    def add(self, name, text):
        document_id = self.upload(name, text)
        eventually(lambda: self.status(document_id) == "ready")
        return document_id

    def ask(self, question):
        return self.http.post("/api/questions", json={"question": question}).json()

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)


@contextmanager
def quoth_server(environment, arguments=("serve",), **options):
    port = free_port()
    with running([QUOTH, *arguments, "--port", str(port)], env=environment, **options) as process:
        server = Server(process, port)
        with closing(server.http):
            eventually(lambda: process.poll() is not None or server.http.get("/healthz"))
            assert process.poll() is None
            yield server


def have_ended(processes):
    def has_ended(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return all(map(has_ended, processes))
