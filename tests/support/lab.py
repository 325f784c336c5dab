"""A laboratory for tests: in this process, or served by real processes."""

import os
import subprocess
import sys
from contextlib import ExitStack
from functools import cache, cached_property
from uuid import UUID

import httpx2
from fastapi.testclient import TestClient
from sqlalchemy import select

from tests.support.services import free_port, wait_until
from voicecase.app.accounts.access import COOKIE
from voicecase.app.accounts.credentials import start_login
from voicecase.app.accounts.passwords import hash_password
from voicecase.app.accounts.tables import User
from voicecase.app.core.site import open_site
from voicecase.app.http.main import create_app
from voicecase.app.jobs.runner import run_queued
from voicecase.app.jobs.tables import UNFINISHED, Job

PASSWORD = "correct horse battery"
_password_hash = cache(lambda: hash_password(PASSWORD))


def ok(response):
    """The JSON of an answer that must have succeeded."""
    assert response.is_success, f"{response.status_code}: {response.text}"
    return response.json() if response.content else None


class Lab:
    url = "http://127.0.0.1"

    def __init__(self, settings):
        self.site = open_site(settings)
        self.exits = ExitStack()
        self.exits.callback(self.site.close)

    @cached_property
    def app(self):
        return create_app(self.site)

    def _connect(self):
        return TestClient(self.app, base_url=self.url)

    def log_in(self, *roles, username=None):
        """Give a user, created on first use, and the secret of a new login."""
        username = username or "-".join(roles)
        with self.site.transaction() as db:
            user = db.scalar(select(User).filter_by(username=username))
            if user is None:
                user = User(username=username, name=username.capitalize(), roles=list(roles))
                user.password_hash = _password_hash()
                db.add(user)
                db.flush()
            return user, start_login(db, user, "127.0.0.1")

    def client(self, *roles, username=None):
        """With no roles, nobody is logged in."""
        client = self._connect()
        self.exits.callback(client.close)
        if roles or username:
            user, secret = self.log_in(*roles, username=username)
            client.cookies.set(COOKIE, secret, domain="127.0.0.1")
            client.user_id = str(user.id)
        return client

    def run_jobs(self):
        run_queued(self.site)

    def job(self, job_id):
        with self.site.transaction() as db:
            return db.get(Job, UUID(str(job_id)))

    def close(self):
        self.exits.close()


class LiveLab(Lab):
    """`voicecase serve` and its workers. What they print is in the file `log`."""

    def __init__(self, settings, log=None):
        super().__init__(settings.model_copy(update={"port": free_port()}))
        self.url = f"http://127.0.0.1:{self.site.settings.port}"
        self.log = log or self.site.folder.with_name(f"{self.site.folder.name}.log")
        self.start()

    def spawn(self, *arguments):
        """Start a voicecase command on this laboratory. It is stopped on closing."""
        with self.log.open("ab") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "voicecase", *arguments],
                env=os.environ | self.site.settings.environment(),
                stdout=log,
                stderr=log,
            )
        self.exits.callback(process.wait)
        self.exits.callback(process.terminate)
        return process

    def start(self):
        self.server = self.spawn("serve")
        wait_until(self._answers, "the server")

    def _answers(self):
        assert self.server.poll() is None, self.log.read_text()
        try:
            with self._connect() as client:
                return client.get("/api/health").is_success
        except httpx2.TransportError:
            return False

    def _connect(self):
        fresh = httpx2.Limits(max_keepalive_connections=0)  # the server closes idle connections
        return httpx2.Client(base_url=self.url, timeout=120, trust_env=False, limits=fresh)

    def wait_for_job(self, job_id, timeout_s=300):
        """Give the job's row once it has ended."""
        wait_until(lambda: self.job(job_id).state not in UNFINISHED, "the job", timeout_s)
        return self.job(job_id)

    def wait_for_jobs(self, timeout_s=300):
        def idle():
            with self.site.transaction() as db:
                return not db.scalar(select(Job.id).where(Job.state.in_(UNFINISHED)).limit(1))

        wait_until(idle, "the jobs", timeout_s)

    run_jobs = wait_for_jobs
