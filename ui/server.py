"""The web process: the API and the Gradio page on one port."""

import errno
import logging
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing
from importlib.metadata import version

import uvicorn
from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI

from core.documents.parser import Parser
from core.errors import InvalidInputError
from core.settings import Settings
from core.store.jobs import Queue
from ui.api.errors import handle_errors
from ui.api.routes import router
from ui.guard import LOOPBACK, Guard
from worker.client import Client
from worker.supervisor import supervised_workers

log = logging.getLogger(__name__)

WAITING_REQUESTS = 200  # each question holds a thread while it waits
PICTURE_SECONDS = 30
EVERY_ADDRESS = ("0.0.0.0", "::")


def create_api(client: Client, hosts: tuple[str, ...] = ()) -> FastAPI:
    settings = client.settings

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = WAITING_REQUESTS
        for_pictures = settings.model_copy(update={"parse_seconds": PICTURE_SECONDS})
        with closing(Parser(for_pictures)) as app.state.parser:
            yield

    app = FastAPI(
        title="Quoth",
        version=version("quoth"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # those pages load their scripts from other hosts
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.client = client
    app.include_router(router)
    handle_errors(app)
    app.add_middleware(Guard, (*hosts, *settings.allowed_hosts), settings.max_file_mb)
    return app


def serve(settings: Settings, host: str, port: int, open_browser: bool) -> None:
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        client = stack.enter_context(closing(Client(settings)))
        client.broker.check()
        if settings.broker_url is None:
            stack.enter_context(supervised_workers(settings, Queue))

        from ui.web.app import mount_page  # Gradio takes seconds, in which the workers start

        own_name = "localhost" if host in EVERY_ADDRESS else host
        app = create_api(client, (own_name,))
        mount_page(app, client)
        url = (
            f"http://{f'[{own_name}]' if ':' in own_name else own_name}:{listener.getsockname()[1]}"
        )
        log.info("Quoth is at %s. Ctrl-C stops it.", url)
        if host not in LOOPBACK:
            log.warning("There is no login: whoever can reach this port can read every document.")
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        _Server(app, client).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, app: FastAPI, client: Client) -> None:
        super().__init__(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
        self._client = client

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._client.closing.set()
        logging.disable()  # open pages hold streams, and cutting those is no error
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InvalidInputError(
                f"Port {port} is already in use; stop what uses it, or choose another with --port."
            ) from error
        raise InvalidInputError(
            f"Quoth can't listen on {host}, port {port}; choose another --host or --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or replies wait 40 ms
    return listener
