"""A Celery worker process. Its supervisor starts it, with its KIND and NAME as arguments.

Each of its queues has a thread that takes jobs from the table. Celery's messages wake those at
once, and without any they look for themselves, so no state of the broker can strand a job.
"""

import logging
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Mapping

from voicecase.app.core.broker import WAKE_TASK, WORKERS, Queue
from voicecase.app.core.logs import start_logging
from voicecase.app.core.settings import Settings
from voicecase.app.core.site import Site
from voicecase.app.jobs.runner import run_queued

LOOK_EVERY_S = 1.0
LISTEN_AGAIN_S = 10.0
log = logging.getLogger("voicecase.app.jobs.worker")


def _end_with_supervisor() -> None:
    """The supervisor holds our standard input open for as long as it lives."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGKILL)


def _listen(site: Site, name: str, woken: Mapping[Queue, threading.Event]) -> None:
    def wake() -> None:
        for event in woken.values():
            event.set()

    celery = site.broker.celery
    celery.task(name=WAKE_TASK)(wake)
    while True:
        try:
            celery.WorkController(
                hostname=name,
                queues=list(woken),
                pool="solo",
                concurrency=1,
                without_gossip=True,
                without_mingle=True,
                without_heartbeat=True,
            ).start()
        except Exception:
            log.exception("the broker is no longer listened to")
        time.sleep(LISTEN_AGAIN_S)


def _take_jobs(site: Site, name: str, queue: Queue, woken: threading.Event) -> None:
    while True:
        woken.clear()
        try:
            run_queued(site, [queue], name)
        except Exception:
            log.exception("no job could be claimed")
        woken.wait(LOOK_EVERY_S)


def work(kind: str, name: str) -> None:
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    settings = Settings()
    start_logging(settings.log_level)
    site = Site(settings)
    tempfile.tempdir = str(site.scratch_folder)
    woken = {queue: threading.Event() for queue in WORKERS[kind]}
    first, *others = woken.items()
    threading.Thread(target=_listen, args=(site, name, woken), daemon=True).start()
    for other in others:
        threading.Thread(target=_take_jobs, args=(site, name, *other), daemon=True).start()
    _take_jobs(site, name, *first)


if __name__ == "__main__":
    work(*sys.argv[1:])
