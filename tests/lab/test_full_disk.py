"""An embedded laboratory on a small disk of its own, which really fills."""

import errno
import shutil
import subprocess
from contextlib import closing

import pytest

from tests.support.analyses import case_recordings, ready_case
from tests.support.lab import LiveLab, ok
from tests.support.populations import import_population, speech_manifest
from tests.support.services import wait_until
from voicecase.app.backups.verify import verify
from voicecase.app.core.settings import Settings

pytestmark = pytest.mark.slow


@pytest.fixture
def disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a small disk")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk, leaving=0):
    with pytest.raises(OSError) as full, (disk / "ballast").open("ab", buffering=0) as ballast:
        while ballast.write(bytes(1 << 20)):
            pass
    assert full.value.errno == errno.ENOSPC
    with (disk / "ballast").open("ab") as ballast:
        ballast.truncate(ballast.tell() - leaving)


def test_a_full_disk_is_named_and_loses_nothing(shared, disk, tmp_path):
    with closing(LiveLab(Settings(data=disk), log=tmp_path / "log")) as live:
        client, voices = live.client("practitioner"), case_recordings(shared, tmp_path, seconds=12)
        population = import_population(live, speech_manifest(shared, tmp_path, seconds=12))
        case = ready_case(live, client, population, voices["call"], voices["interview"])
        undisturbed = client.get(f"{case.validate()}/trials.csv").content
        wait_until((disk / "reserve").exists)
        shutil.rmtree(live.site.cache_folder)

        fill(disk, leaving=1 << 20)
        url = case.validate()
        analysis = ok(client.get(url))
        assert "disk is full" in analysis["failure"]
        fill(disk)
        for audio in (voices["stranger"].read_bytes(), bytes(3 << 20)):
            files = {"file": ("more.wav", audio)}
            refused = client.post(f"{case.url}/exhibits", data={"side": "known"}, files=files)
            assert "disk is full" in refused.json()["detail"]

        (disk / "ballast").unlink()
        ok(client.post(f"/api/jobs/{analysis['job_id']}/retry"))
        live.wait_for_jobs()
        assert client.get(f"{url}/trials.csv").content == undisturbed
        assert verify(live.site).faults() == []
