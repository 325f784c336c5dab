"""Holds a real job still in mid-work, so that a test can break something at a known moment."""

import os
import time
from contextlib import contextmanager

from tests.support.services import wait_until
from voicecase.app.jobs.attempt import Attempt


def allow_pauses():
    """For a worker: pause on reporting progress, if a test has asked for that in this step."""
    report = Attempt.progress

    def progress(job, stage, done, total):
        report(job, stage, done, total)
        paused = job.site.folder.parent / f"paused.{os.getpid()}"
        try:
            (job.site.folder.parent / f"pause.{job.step}").rename(paused)
        except FileNotFoundError:
            return
        while paused.exists():
            time.sleep(0.05)

    Attempt.progress = progress


class Pause:
    """Ask before the job starts. Only one worker pauses, once."""

    def __init__(self, site, step):
        self.folder = site.folder.parent
        (self.folder / f"pause.{step}").touch()

    @contextmanager
    def reached(self):
        """Gives the paused worker's process id, and lets it go on afterwards."""
        paused = wait_until(lambda: next(self.folder.glob("paused.*"), None), "the pause", 300)
        try:
            yield int(paused.suffix[1:])
        finally:
            paused.unlink()
