"""Keeps a worker process of each kind alive, so a short job never waits behind a long one.

A worker is stopped by killing it. Its job is handed back and resumes from the cache, which makes
an orderly stop the same, well-tested path as a crash.
"""

import logging
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Collection
from pathlib import Path
from typing import Self
from uuid import uuid4

from voicecase.app.core.broker import WORKERS
from voicecase.app.core.site import Site
from voicecase.app.jobs import recovery
from voicecase.app.storage.housekeeping import tidy

ROUND_S = 2.0
TIDY_EVERY_S = 300.0
log = logging.getLogger(__name__)


class WorkerProcess:
    def __init__(self, site: Site, kind: str) -> None:
        self.name = f"{kind}-{uuid4().hex[:8]}@{socket.gethostname()}"
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker", kind, self.name],
            env=os.environ | site.settings.environment(),
            stdin=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the supervisor
        )
        log.info("worker started", extra={"fields": {"worker": self.name, "pid": self.process.pid}})

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()


class Supervisor:
    def __init__(
        self, site: Site, kinds: Collection[str] = tuple(WORKERS), alive_file: Path | None = None
    ) -> None:
        self._alive_file = alive_file
        self._site = site
        self._kinds = kinds
        self._workers: dict[str, WorkerProcess] = {}
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        if not self._site.broker.is_reachable():
            log.warning("the broker cannot be reached, so jobs start a second later")
        self._workers = {kind: WorkerProcess(self._site, kind) for kind in self._kinds}
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()
        for worker in self._workers.values():
            worker.kill()
        try:
            for worker in self._workers.values():
                recovery.recover_from(self._site, worker.name, crashed=False)
        except Exception:
            log.exception("running jobs were not handed back, and will be found stale")

    def _watch(self) -> None:
        tidy_at = time.monotonic()
        while not self._stop.wait(ROUND_S):
            try:
                self._replace_workers(silent=recovery.recover_stale(self._site))
                if self._alive_file:
                    self._alive_file.touch()
                if time.monotonic() >= tidy_at:
                    tidy_at = time.monotonic() + TIDY_EVERY_S
                    tidy(self._site)
            except Exception:
                log.exception("a round of supervision failed")

    def _replace_workers(self, silent: Collection[str | None]) -> None:
        for kind, worker in self._workers.items():
            if (status := worker.process.poll()) is not None or worker.name in silent:
                log.error("worker lost", extra={"fields": {"worker": worker.name, "exit": status}})
                worker.kill()
                self._workers[kind] = WorkerProcess(self._site, kind)
                recovery.recover_from(self._site, worker.name, crashed=True)
