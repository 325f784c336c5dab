"""A real validation on PostgreSQL and Redis, with something broken in the middle of it.

Each must end with the same likelihood ratios as an undisturbed run, stored once.
"""

import os
import shutil
import signal
import socket
from datetime import timedelta

import pytest
from sqlalchemy import update

from tests.support.analyses import case_recordings, ready_case
from tests.support.handlers import IN_WORKERS
from tests.support.lab import ok
from tests.support.pauses import Pause
from tests.support.populations import import_population, speech_manifest
from tests.support.services import wait_until
from voicecase.app.backups.backup import back_up
from voicecase.app.backups.restore import mend
from voicecase.app.backups.verify import verify
from voicecase.app.core.tables import now
from voicecase.app.jobs.tables import Job

pytestmark = pytest.mark.slow


class Rig:
    def __init__(self, live, shared, folder):
        self.live, self.site = live, live.site
        self.worker = live.spawn("worker")
        self.client = live.client("practitioner")
        manifest = speech_manifest(shared, folder, speakers=24, seconds=12)
        self.population = import_population(live, manifest)
        self.voices = case_recordings(shared, folder, seconds=12)
        self.case = self.new_case("call", "interview")
        self.undisturbed = self.trials(self.case.validate())

    def new_case(self, *voices):
        paths = [self.voices[name] for name in voices]
        return ready_case(self.live, self.client, self.population, *paths)

    def start(self, step, case=None):
        """Nothing is cached, so everything is computed again."""
        self.empty_cache()
        pause = Pause(self.site, step)
        self.url = (case or self.case).start()
        return pause.reached()

    def empty_cache(self):
        shutil.rmtree(self.site.cache_folder, ignore_errors=True)

    def trials(self, url):
        answer = self.client.get(f"{url}/trials.csv")
        assert answer.is_success, ok(self.client.get(url))["failure"]
        return answer.content

    def skip_the_wait_for_heartbeats(self):
        with self.site.transaction() as db:
            db.execute(update(Job).values(heartbeat_at=now() - timedelta(hours=1)))

    def wait_for_log(self, words):
        wait_until(lambda: words in self.live.log.read_text(), words)

    def assert_unharmed(self):
        self.live.wait_for_jobs()
        assert self.trials(self.url) == self.undisturbed
        found = self.live.client("admin").get("/api/audit?search=validation.finished")
        assert sum(self.url.endswith(each["subject_id"]) for each in ok(found)["items"]) == 1
        assert verify(self.site).faults() == []


@pytest.fixture(scope="module")
def rig(shared, postgres, redis_server, new_live, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", IN_WORKERS)
        live = new_live(services="laboratory", workers=False, log_level="info")
        yield Rig(live, shared, tmp_path_factory.mktemp("speech"))


def test_the_api_and_a_worker_are_killed(rig):
    with rig.start("analyses.prepare") as worker:
        rig.live.server.kill()
        os.kill(worker, signal.SIGKILL)
    rig.live.server.wait()
    rig.live.start()
    rig.assert_unharmed()


def test_redis_restarts_empty(rig, redis_server):
    with rig.start("analyses.prepare"):
        redis_server.stop()
        assert rig.client.get("/api/ready").status_code == 503
        redis_server.start()
    rig.assert_unharmed()

    redis_server.stop()
    rig.url = rig.case.start()  # and no message ever comes
    try:
        rig.assert_unharmed()
    finally:
        redis_server.start()


def test_postgresql_is_down_when_the_result_is_ready(rig, postgres):
    with rig.start("analyses.finish"):
        postgres.stop()
    try:
        assert rig.client.get(rig.url).status_code == 503
        rig.wait_for_log("failure was not stored")
    finally:
        postgres.start()
    rig.skip_the_wait_for_heartbeats()
    rig.assert_unharmed()


def test_a_stalled_worker_wakes_after_its_job_was_given_away_and_announced_twice(rig):
    with rig.start("analyses.finish") as worker:
        stalled = (rig.worker.pid, worker)
        for process in stalled:
            os.kill(process, signal.SIGSTOP)
    other = rig.live.spawn("worker", "--queue", "long")
    try:
        rig.skip_the_wait_for_heartbeats()
        rig.site.broker.wake("long", workers=2)
        rig.live.wait_for_jobs()
    finally:
        for process in stalled:
            os.kill(process, signal.SIGCONT)
    rig.wait_for_log('"outcome": "superseded"')
    other.terminate()
    other.wait()
    rig.assert_unharmed()


def test_the_cache_is_emptied_and_a_backup_made(rig, tmp_path):
    with rig.start("analyses.finish"):
        rig.empty_cache()
    assert back_up(rig.site, tmp_path / "backup") == []
    rig.assert_unharmed()


def test_a_damaged_file_fails_the_job_until_it_is_mended(rig, tmp_path):
    back_up(rig.site, tmp_path / "backup")
    with rig.start("analyses.prepare"):
        original = rig.voices["call"].read_bytes()
        files = map(rig.site.files.path, rig.site.files.hashes())
        path = next(each for each in files if each.read_bytes() == original)
        path.chmod(0o600)
        path.write_bytes(original[:-2] + b"\x7f\x7f")
    rig.live.wait_for_jobs()
    analysis = ok(rig.client.get(rig.url))
    assert "is damaged" in analysis["failure"]
    assert mend(rig.site, tmp_path / "backup") == 1
    ok(rig.client.post(f"/api/jobs/{analysis['job_id']}/retry"))
    rig.assert_unharmed()


def test_a_case_is_purged_under_its_running_job(rig):
    before = set(rig.site.files.hashes())
    doomed = rig.new_case("stranger", "interview")
    with rig.start("analyses.finish", doomed):
        job = ok(rig.client.get(rig.url))["job_id"]
        ok(rig.client.post(f"/api/jobs/{job}/cancel"))  # which the paused worker has yet to see
        ok(rig.client.post(f"{doomed.url}/close"))
        reference = ok(rig.client.get(doomed.url))["reference"]
        ok(rig.client.post(f"{doomed.url}/purge", json={"reference": reference}))
    rig.wait_for_log(f'"job": "{job}", "step": "analyses.finish", "outcome"')
    assert set(rig.site.files.hashes()) == before
    assert verify(rig.site).faults() == []


def test_an_upload_that_is_cut_off_leaves_nothing_and_an_acknowledged_one_survives_a_kill(rig):
    url, audio = f"{rig.case.url}/exhibits", rig.voices["second-call"].read_bytes()
    upload = {"data": {"side": "questioned"}, "files": {"file": ("second.wav", audio)}}
    request = rig.client.build_request("POST", url, **upload)
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    with socket.create_connection(("127.0.0.1", rig.site.settings.port)) as connection:
        connection.sendall(f"POST {url} HTTP/1.1\r\n{head}\r\n".encode() + request.read()[:-999])

    exhibit = ok(rig.client.post(url, **upload))
    rig.live.server.kill()
    rig.live.server.wait()
    rig.live.start()
    rig.live.wait_for_jobs()
    assert [each["name"] for each in rig.client.get(url).json()].count("second.wav") == 1
    assert rig.site.files.path(exhibit["sha256"]).read_bytes() == audio
    assert verify(rig.site).faults() == []
