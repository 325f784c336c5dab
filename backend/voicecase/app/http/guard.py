"""Checks on every request before its body is read, and headers on every answer."""

import logging
import time
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from voicecase.app.accounts.access import LOG_IN, is_logged_in
from voicecase.app.core.site import Site
from voicecase.app.http.problems import problem

MEGABYTE = 1 << 20
MAX_JSON_MB = 16
MAX_ANONYMOUS_BYTES = 1 << 16
LOOPBACK = ("127.0.0.1", "localhost", "::1")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
        "media-src 'self' blob:; connect-src 'self' blob:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
log = logging.getLogger(__name__)


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self.app = app
        self.site = site
        self.public_url = urlsplit(site.settings.public_url or "")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request, started, received = Request(scope), time.perf_counter(), 0
        is_upload = request.headers.get("content-type", "").startswith("multipart/form-data")
        limit_mb = self.site.settings.max_upload_mb if is_upload else MAX_JSON_MB

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit_mb * MEGABYTE:
                raise HTTPException(413, _too_large(limit_mb))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                _add_headers(scope["path"], message)
                _log(scope, message["status"], time.perf_counter() - started)
            await send(message)

        app = await self._refusal(request, limit_mb) or self.app
        await app(scope, receive_within_limit, send_with_headers)

    async def _refusal(self, request: Request, limit_mb: int) -> Response | None:
        if not self._knows_host(request):
            return problem(400, "Unknown host name. Set VOICECASE_PUBLIC_URL to this address.")
        if request.method not in ("GET", "HEAD", "OPTIONS") and self._is_cross_site(request):
            return problem(403, "This request came from another site's page, so it was refused.")
        declared = request.headers.get("content-length", "")
        size = int(declared) if declared.isdecimal() else 0
        if size > limit_mb * MEGABYTE:
            return problem(413, _too_large(limit_mb))
        may_be_large = size > MAX_ANONYMOUS_BYTES or "transfer-encoding" in request.headers
        if may_be_large and not await run_in_threadpool(is_logged_in, self.site, request):
            return problem(401, LOG_IN)
        return None

    def _knows_host(self, request: Request) -> bool:
        """A page elsewhere can point its own name at 127.0.0.1, so names are checked."""
        if self.site.settings.host not in LOOPBACK and not self.public_url.hostname:
            return True
        return request.url.hostname in (*LOOPBACK, self.public_url.hostname or "localhost")

    def _is_cross_site(self, request: Request) -> bool:
        """Browsers say where a request comes from, in headers that a page cannot set."""
        if fetch_site := request.headers.get("sec-fetch-site"):
            return fetch_site not in ("same-origin", "none")
        origin = request.headers.get("origin")
        ours = (request.headers.get("host"), self.public_url.netloc or None)
        return origin is not None and origin.partition("://")[2] not in ours


def _too_large(limit_mb: int) -> str:
    return f"This request is over the limit of {limit_mb:,} MB. Send it in smaller parts."


def _add_headers(path: str, message: Message) -> None:
    headers = MutableHeaders(scope=message)
    headers.update(HEADERS)
    is_versioned = path.startswith("/assets/") and message["status"] == 200
    headers.setdefault(
        "Cache-Control", "max-age=31536000, immutable" if is_versioned else "no-store"
    )


def _log(scope: Scope, status: int, duration_s: float) -> None:
    fields = {
        "method": scope["method"],
        "operation": getattr(scope.get("route"), "name", None),  # a path or query may hold names
        "status": status,
        "duration_ms": round(1000 * duration_s),
    }
    log.info("request", extra={"fields": fields})
