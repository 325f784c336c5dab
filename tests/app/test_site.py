import os
import stat
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from tests.support.handlers import submit
from tests.support.lab import ok
from tests.support.services import free_port
from voicecase.app.core.database import find, lock
from voicecase.app.core.settings import Settings, read_settings
from voicecase.app.core.site import open_existing_site, open_site
from voicecase.app.core.tables import Base
from voicecase.app.jobs.tables import Job
from voicecase.app.storage.housekeeping import tidy
from voicecase.engine.errors import Refusal


def test_the_migrations_equal_the_tables(site):
    with site.engine.connect() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), Base.metadata)
    assert differences == [], "run `make migration`"


def test_the_data_folder_is_private_whatever_its_name(tmp_path):
    folder = tmp_path / "my 100% data?#"
    folder.mkdir(mode=0o755)
    site = open_site(Settings(data=folder))
    assert site.broker.is_reachable()
    site.close()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert list(tmp_path.iterdir()) == [folder]


def test_data_from_a_newer_version_are_refused(site):
    with site.transaction() as db:
        db.execute(text("UPDATE alembic_version SET version_num = 'later'"))
    with pytest.raises(Refusal, match="newer voicecase"):
        open_site(site.settings)
    (site.folder / "version").write_text("2")
    with pytest.raises(Refusal, match="Another version"):
        open_site(site.settings)


def test_mistakes_in_setting_up_are_named(tmp_path, monkeypatch):
    with pytest.raises(Refusal, match="not a voicecase data folder"):
        open_existing_site(Settings(data=tmp_path))
    url = f"postgresql://lab:hunter2@127.0.0.1:{free_port()}/lab"
    with pytest.raises(Refusal, match="database cannot be opened") as refusal:
        open_site(Settings(data=tmp_path, database_url=url))
    assert "hunter2" not in str(refusal.value)
    monkeypatch.setenv("VOICECASE_PORT", "eighty")
    with pytest.raises(Refusal, match="VOICECASE_PORT"):
        read_settings()


def test_a_folder_is_never_opened_with_the_wrong_kind_of_database(new_lab):
    embedded = new_lab(services="embedded").site.settings
    with pytest.raises(Refusal, match="belongs with sqlite"):
        open_site(embedded.model_copy(update={"database_url": "postgresql://127.0.0.1:1/lab"}))
    (embedded.data / "version").write_text("1 postgresql")
    with pytest.raises(Refusal, match="belongs with postgresql"):
        open_site(embedded)


def test_settings_reach_another_process_unchanged(monkeypatch, tmp_path):
    settings = Settings(data=tmp_path, workers=False, import_roots=[tmp_path], job_stale_s=1.5)
    for name, value in settings.environment().items():
        monkeypatch.setenv(name, value)
    assert Settings() == settings


def test_a_locked_row_loses_no_update(lab):
    job = submit(lab.site, "test.store")

    def add_one(_):
        with lab.site.transaction() as db:
            lock(db, find(db, Job, job)).done += 1

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add_one, range(60)))
    assert lab.job(job).done == 60


def test_synthetic_voices_are_declared_before_any_login(site, anonymous):
    assert not ok(anonymous.get("/api/site"))["synthetic"]
    site.mark_synthetic()
    assert ok(anonymous.get("/api/site"))["synthetic"]


def test_readiness_names_what_is_down_and_jobs_are_still_accepted(new_lab, anonymous):
    assert all(ok(anonymous.get("/api/ready")).values())
    lab = new_lab(broker_url=f"redis://127.0.0.1:{free_port()}/0")
    answer = lab.client().get("/api/ready")
    assert (answer.status_code, answer.json()["broker"]) == (503, False)
    assert lab.job(submit(lab.site, "test.store")).state == "queued"


def age(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


def test_the_cache_is_kept_to_its_limit(new_lab):
    site = new_lab(cache_limit_mb=2.5).site
    for name, seconds in (("a", 20), ("b", 30), ("c", 10)):
        (site.cache_folder / name).write_bytes(bytes(1 << 20))
        age(site.cache_folder / name, seconds)
    tidy(site)
    assert sorted(path.name for path in site.cache_folder.iterdir()) == ["a", "c"]


def test_only_abandoned_scratch_files_are_cleared(site):
    for name in ("old", "new"):
        (site.scratch_folder / name).touch()
    age(site.scratch_folder / "old", 2 * 24 * 3600)
    tidy(site)
    assert [path.name for path in site.scratch_folder.iterdir()] == ["new"]
