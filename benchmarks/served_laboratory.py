"""A real server with one case that is ready to validate."""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import httpx2
from data import AS_RECORDED, SPEECH

from voicecase.app.accounts.access import COOKIE
from voicecase.app.accounts.credentials import start_login
from voicecase.app.accounts.tables import User
from voicecase.app.conditions.service import preset_id
from voicecase.app.core.settings import Settings
from voicecase.app.core.site import Site, open_site
from voicecase.app.jobs.runner import run_queued
from voicecase.app.populations.local_import import import_local
from voicecase.formats.tables.manifest import read_manifest
from voicecase.formats.tables.reading import write_csv

DETAILS = {"title": "A call", "relevant_population": "adults", "suspect_not_in_population": True}


def call(client: httpx2.Client, method: str, path: str, **options: Any) -> Any:
    answer = client.request(method, path, **options)
    if not answer.is_success:
        raise SystemExit(f"{path}: {answer.text}")
    return answer.json() if answer.content else None


@contextmanager
def running(site: Site, *arguments: str) -> Iterator[str]:
    """Run a voicecase command, and give the first line that it prints."""
    with subprocess.Popen(
        [sys.executable, "-m", "voicecase", *arguments],
        env=os.environ | site.settings.environment(),
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert process.stdout
            yield process.stdout.readline()
        finally:
            process.terminate()


class Laboratory:
    def __init__(self, site: Site, url: str, speakers: int) -> None:
        self.site, self.url = site, url
        self.owner, self.client = self.person("owner")
        sessions = defaultdict(list)
        for row in read_manifest(SPEECH / "recordings.csv"):
            sessions[row.speaker].append(row)
        suspect, *others = [rows[:2] for rows in sessions.values() if len(rows) > 1]
        self.speakers = {pair[0].speaker for pair in others[:speakers]}
        manifest = site.scratch_folder / "manifest.csv"
        cells = [[str(r.path), r.speaker, r.session] for pair in others[:speakers] for r in pair]
        manifest.write_bytes(write_csv(["file", "speaker", "session"], cells))
        self.plan: dict[str, Any] = {
            "population_id": str(import_local(site, None, manifest, name="Speech")),
            **AS_RECORDED,
            "questioned_condition_id": str(preset_id("landline")),
            "known_condition_id": str(preset_id("interview")),
        }
        opened = call(self.client, "POST", "/cases", json=DETAILS | {"reference": uuid4().hex})
        self.case = f"/cases/{opened['id']}"
        for side, row in zip(("questioned", "known"), suspect, strict=True):
            form = {"data": {"side": side}, "files": {"file": (side, row.path.read_bytes())}}
            exhibit = call(self.client, "POST", f"{self.case}/exhibits", **form)["id"]
            run_queued(site)
            call(self.client, "POST", f"{self.case}/exhibits/{exhibit}/confirm")
            self.plan[side] = [exhibit]

    def person(self, name: str, role: str = "practitioner") -> tuple[User, httpx2.Client]:
        user = User(id=uuid4(), username=name, name=name, roles=[role], password_hash="")
        with self.site.transaction() as db:
            db.add(user)
            cookies = {COOKIE: start_login(db, user, "127.0.0.1")}
        return user, httpx2.Client(
            base_url=f"{self.url}/api", cookies=cookies, timeout=120, trust_env=False
        )

    def start_validation(self) -> dict[str, Any]:
        return call(self.client, "POST", f"{self.case}/analyses", json=self.plan)

    def job_state(self, analysis: dict[str, Any]) -> str:
        job = call(self.client, "GET", f"/jobs/{analysis['job_id']}")
        if job["error"]:
            raise SystemExit(job["error"])
        return job["state"]

    def wait_for(self, analysis: dict[str, Any], every_s: float = 0.3) -> None:
        while self.job_state(analysis) != "succeeded":
            time.sleep(every_s)


@contextmanager
def served(speakers: int, services: list[str]) -> Iterator[Laboratory]:
    """`services` is nothing, or the addresses of an empty PostgreSQL database and of Redis."""
    database_url, broker_url = services or (None, None)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = Settings(data=folder, port=0, database_url=database_url, broker_url=broker_url)
        site = open_site(settings)
        greeting = stack.enter_context(running(site, "serve", "--no-workers"))
        url = next(word for word in greeting.split() if word.startswith("http"))
        yield Laboratory(site, url, speakers)
