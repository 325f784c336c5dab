import contextlib
import signal
import threading
from pathlib import Path
from typing import Annotated, Literal

import typer

from voicecase.cli.site_options import DataOption


def command(
    data: DataOption = None,
    queue: Annotated[
        Literal["short", "long"] | None,
        typer.Option(help="Take jobs from one queue only.", show_default="both"),
    ] = None,
    threads: Annotated[
        int | None, typer.Option(min=1, help="Threads for each job.", show_default="every core")
    ] = None,
    alive_file: Annotated[
        Path | None, typer.Option(help="Touched every few seconds, for a health check.")
    ] = None,
) -> None:
    """Run jobs for a server that has the same data folder, database and broker."""
    from voicecase.app.core.broker import WORKERS
    from voicecase.app.core.logs import start_logging
    from voicecase.app.core.settings import read_settings
    from voicecase.app.core.site import open_existing_site
    from voicecase.app.jobs.supervisor import Supervisor

    settings = read_settings(data=data, worker_threads=threads)
    start_logging(settings.log_level)
    site = open_existing_site(settings)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    supervisor = Supervisor(site, [queue] if queue else WORKERS, alive_file)
    with contextlib.suppress(KeyboardInterrupt), supervisor:
        print(f"Running jobs for {site.folder}", flush=True)
        threading.Event().wait()
