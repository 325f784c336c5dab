"""A Celery worker process for one queue. Its supervisor starts it: QUEUE and NAME are arguments."""

import os
import signal
import sys
import tempfile
import threading
import warnings
from typing import cast

from celery import signals
from celery.exceptions import SecurityWarning

from voicecase.app.broker import WAKE_TASK, Queue
from voicecase.app.jobs.runner import run_queued
from voicecase.app.logs import start_logging
from voicecase.app.settings import Settings
from voicecase.app.site import Site


def _end_with_supervisor() -> None:
    """The supervisor holds our standard input open for as long as it lives."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGKILL)


def work(queue: Queue, name: str) -> None:
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    settings = Settings()
    start_logging(settings.log_level)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # Celery leaves ours alone
    warnings.simplefilter("ignore", SecurityWarning)  # its advice, --uid, is no option of ours
    site = Site(settings)
    tempfile.tempdir = str(site.scratch_folder)

    def wake() -> None:
        run_queued(site, [queue], name)

    celery = site.broker.celery
    celery.task(name=WAKE_TASK)(wake)
    celery.Worker(
        hostname=name,
        queues=[queue],
        pool="solo",
        concurrency=1,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


if __name__ == "__main__":
    work(cast(Queue, sys.argv[1]), sys.argv[2])
