"""Keep other web sites out of the server, and the page away from other hosts."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.documents.incoming import MEGABYTE, too_large
from ui.api.errors import refusal

LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
UPLOAD_PATH = "/api/documents"
PAGE_UPLOAD_PATH = "/gradio_api/upload"
RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, hosts: Iterable[str], max_file_mb: int) -> None:
        self._app = app
        self._hosts = LOOPBACK | {host.lower() for host in hosts}
        self._max_file_mb = max_file_mb
        self._upload_bytes = (max_file_mb + 1) * MEGABYTE  # with room for the form around it

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(RESPONSE_HEADERS)
            await send(message)

        app = (
            self._app
            if scope["type"] == "lifespan"
            else self._objection(scope) or self._limited(scope)
        )
        await app(scope, receive, send_with_headers)

    def _limited(self, scope: Scope) -> ASGIApp:
        if scope["path"] == PAGE_UPLOAD_PATH:  # many files at once, and Gradio limits each
            return self._app
        limit = self._upload_bytes if scope["path"] == UPLOAD_PATH else MEGABYTE
        return RequestBodyLimitMiddleware(self._app, limit)

    def _objection(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        # A site that points its own name at 127.0.0.1 gives itself away by this header.
        if _host_name(host) not in self._hosts:
            return refusal(
                403, "Quoth does not answer to this name; add it to QUOTH_ALLOWED_HOSTS."
            )
        if "origin" in headers and headers["origin"].lower().partition("://")[2] != host:
            return refusal(403, "Another site made this request; use Quoth's own page.")
        length = int(headers.get("content-length", 0))
        if scope["path"] == UPLOAD_PATH and length > self._upload_bytes:
            return refusal(413, str(too_large(self._max_file_mb)))
        return None


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
