import io
import json
import stat
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile
from sqlalchemy import select
from typer.testing import CliRunner

from tests.support.handlers import stored, submit
from tests.support.lab import PASSWORD, Lab, ok
from tests.support.reports import CaseReport, compared_case, stocked_lab
from voicecase.app.backups import layout, rows
from voicecase.app.backups.backup import back_up
from voicecase.app.backups.restore import restore
from voicecase.app.backups.verify import verify
from voicecase.app.core.settings import Settings
from voicecase.app.core.tables import Base
from voicecase.app.exhibits.tables import Exhibit
from voicecase.app.jobs.runner import run_queued
from voicecase.cli.main import app
from voicecase.engine.errors import Refusal

pytestmark = pytest.mark.slow


def run(settings, *arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), env=settings.environment())


def everything(site):
    """But for the audit trail, which a backup and a restore add to."""
    with site.transaction() as db:
        return {
            name: sorted(db.execute(select(table)).all(), key=repr)
            for name, table in Base.metadata.tables.items()
            if name not in rows.LEFT_OUT and not name.startswith("audit")
        }


def test_a_laboratory_moves_to_postgresql_and_back_and_reproduces_its_case(
    new_lab, postgres, tmp_path, tmp_path_factory
):
    stock = stocked_lab(new_lab, tmp_path_factory.getbasetemp())
    lab = stock[0]
    case, analysis = compared_case(stock, "backed-up")
    report = CaseReport(case.client, case.id).start(analysis_ids=[analysis["id"]])
    issued = report.issue(lab.client("reviewer")).pdf()

    site = lab.site
    for name, url in (("postgresql", postgres.new_database()), ("sqlite", None)):
        assert back_up(site, tmp_path / f"to-{name}") == []
        site = restore(Settings(data=tmp_path / name, database_url=url), tmp_path / f"to-{name}")
        assert everything(site) == everything(lab.site)
        assert verify(site).faults() == []
        site.close()

    case.lab = Lab(site.settings)
    case.client = case.lab.client(username="backed-up")
    assert CaseReport(case.client, case.id).pdf() == issued
    [before], [again] = analysis["comparisons"], case.accept(case.validate())["comparisons"]
    assert before["ratio"] and again["ratio"] == before["ratio"]


@pytest.fixture
def exhibit(lab, practitioner):
    """The address of a closed case, and the hash of its one file."""
    details = {"reference": "R", "title": "T", "relevant_population": "adults"}
    url = f"/api/cases/{ok(practitioner.post('/api/cases', json=details))['id']}"
    wav = io.BytesIO()
    soundfile.write(wav, np.random.default_rng(0).normal(0, 0.1, 8000), 8000, format="WAV")
    files = {"file": ("a.wav", wav.getvalue())}
    uploaded = ok(practitioner.post(f"{url}/exhibits", data={"side": "known"}, files=files))
    lab.run_jobs()
    ok(practitioner.post(f"{url}/close"))
    return url, uploaded["sha256"]


@pytest.fixture
def elsewhere(tmp_path):
    return Settings(data=tmp_path / "restored")


def test_a_purge_during_a_backup_spoils_neither(site, practitioner, exhibit, elsewhere, tmp_path):
    url, sha256 = exhibit

    def purge_after_the_first_table(stage, done, total):
        if (stage, done) == ("Writing the tables", 1):
            with ThreadPoolExecutor() as other:
                ok(
                    other.submit(
                        practitioner.post, f"{url}/purge", json={"reference": "R"}
                    ).result()
                )

    assert back_up(site, tmp_path / "backup", purge_after_the_first_table) == []
    assert not site.files.location(sha256).exists()
    restored = restore(elsewhere, tmp_path / "backup")
    with restored.transaction() as db:
        assert db.scalars(select(Exhibit.sha256)).all() == [sha256]
    assert verify(restored).faults() == verify(site).faults() == []


def test_a_restore_keeps_accounts_and_unfinished_jobs_but_no_login(lab, admin, elsewhere, tmp_path):
    lab.site.mark_synthetic()
    submit(lab.site, "test.split", parts=[{"n": n} for n in range(9)])
    run_queued(lab.site, ["long"])
    assert run(lab.site.settings, "backup", tmp_path / "backup").exit_code == 0
    assert stat.S_IMODE((tmp_path / "backup").stat().st_mode) == 0o700
    assert "Faults: none" in run(elsewhere, "restore", tmp_path / "backup").stdout

    restored = Lab(elsewhere)
    client = restored.client()
    client.cookies = admin.cookies
    assert client.get("/api/me").status_code == 401
    ok(client.post("/api/login", json={"username": "admin", "password": PASSWORD}))
    restored.run_jobs()
    assert stored(restored.site)[9:] == [{"joined": 9}]
    assert restored.site.synthetic


def test_nothing_is_ever_overwritten(site, tmp_path):
    back_up(site, tmp_path / "backup")
    with pytest.raises(Refusal, match="exists already"):
        back_up(site, tmp_path / "backup")
    with pytest.raises(Refusal, match="already holds a laboratory"):
        restore(site.settings, tmp_path / "backup")
    assert layout.read_contents(tmp_path / "backup").format == 1


def test_a_damaged_backup_restores_nothing_and_a_sound_one_can_follow(
    site, admin, elsewhere, tmp_path
):
    backup = tmp_path / "backup"
    with pytest.raises(Refusal, match="not a finished backup"):
        restore(elsewhere, backup)
    back_up(site, backup)
    users = layout.table_path(backup, "users")
    sound = users.read_text()
    users.write_text(sound.replace("admin", "other"))
    with pytest.raises(Refusal, match=r"users\.jsonl is missing or damaged"):
        restore(elsewhere, backup)
    users.write_text(sound)
    assert verify(restore(elsewhere, backup)).faults() == []


@pytest.mark.parametrize("fault", ["missing", "damaged"])
def test_verify_and_backup_name_a_lost_file_and_a_backup_mends_it(site, exhibit, tmp_path, fault):
    sha256 = exhibit[1]
    back_up(site, tmp_path / "sound")
    site.files.path(sha256).unlink()
    if fault == "damaged":
        site.files.location(sha256).write_bytes(b"other")
    checked = run(site.settings, "verify", "--json")
    assert (checked.exit_code, json.loads(checked.stdout)[fault]) == (1, [sha256])
    assert back_up(site, tmp_path / "faulty") == [sha256]
    assert run(site.settings, "restore", tmp_path / "faulty", "--mend").exit_code == 1
    assert run(site.settings, "restore", tmp_path / "sound", "--mend").exit_code == 0


def test_an_orphan_is_found_and_deleted_on_request_but_an_upload_under_way_is_not(site, exhibit):
    with site.transaction() as db:
        orphan = site.files.put(db, b"orphan").sha256
        assert verify(site).orphaned == []
    assert f"Orphaned file: {orphan}" in run(site.settings, "verify").stdout
    assert run(site.settings, "verify", "--delete-orphans").exit_code == 0
    assert list(site.files.hashes()) == [exhibit[1]]
