"""Runs the web server, with its workers beside it."""

import contextlib
import signal
import socket
import tempfile
from collections.abc import Callable

import uvicorn

from voicecase.app.accounts.first_admin import invite_first_admin
from voicecase.app.core.logs import start_logging
from voicecase.app.core.settings import Settings
from voicecase.app.core.site import open_site
from voicecase.app.http.main import create_app
from voicecase.app.jobs.supervisor import Supervisor
from voicecase.engine.errors import Refusal


def serve(settings: Settings, on_ready: Callable[[str], object] | None = None) -> None:
    """Serve until interrupted. `on_ready` is given the address once it takes connections."""
    start_logging(settings.log_level)
    with listen(settings) as listener, contextlib.closing(open_site(settings)) as site:
        tempfile.tempdir = str(site.scratch_folder)  # uploads wait there, in private
        url = _address(settings, listener.getsockname()[1])
        config = uvicorn.Config(
            create_app(site),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=5,
        )
        with site.transaction() as db:
            invitation = invite_first_admin(db)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        workers = Supervisor(site) if settings.workers else contextlib.nullcontext()
        with contextlib.suppress(KeyboardInterrupt), workers:
            print(f"voicecase is at {url} and keeps its data in {site.folder}", flush=True)
            if invitation:
                link = f"{url}/setup#{invitation}"
                print(
                    f"Create the first admin with this link, which works once:\n{link}", flush=True
                )
            if on_ready:
                on_ready(url)
            uvicorn.Server(config).run([listener])


def listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise Refusal(
            f"Cannot listen on {settings.host} port {settings.port}: {cause}. "
            "Choose another port with --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(settings: Settings, port: int) -> str:
    if settings.public_url:
        return settings.public_url.rstrip("/")
    host = "127.0.0.1" if settings.host in ("0.0.0.0", "::") else settings.host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
