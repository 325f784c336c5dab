"""Audio that is saved anew is still known, and audio that is damaged is never kept."""

import shutil

import pytest
import soundfile

from tests.support.analyses import ready_case
from tests.support.cases import reference_of
from tests.support.lab import ok
from tests.support.populations import import_population
from tests.support.voices import THIRD, spoken
from voicecase.app.backups.backup import back_up
from voicecase.app.backups.restore import mend
from voicecase.app.jobs import runner
from voicecase.formats.files import file_sha256
from voicecase.pipeline.cache import Cache

pytestmark = pytest.mark.slow


def count_elsewhere(case):
    """After only the first step, which is the one that listens to the exhibits."""
    url = case.start()
    runner.run(runner.claim(case.lab.site, ["long"], "test"))
    analysis = ok(case.client.get(url))
    ok(case.client.post(f"/api/jobs/{analysis['job_id']}/cancel"))
    return analysis["related"]["in_other_cases"]


def test_saving_the_exhibits_anew_does_not_reset_the_count(lab, new_case, tmp_path):
    def saved(suffix, start=0):
        for stem in (7, 8):
            source = spoken(tmp_path / "source.wav", THIRD, stem)
            samples, rate_hz = soundfile.read(source, dtype="int16")
            soundfile.write(path := tmp_path / f"{stem}.{suffix}", samples[start:], rate_hz)
            yield path

    first = new_case(*saved("wav"))
    assert count_elsewhere(first) == 0
    second = new_case(*saved("mp3", 12_345))
    assert count_elsewhere(second) == 1
    for case in (first, second):
        ok(case.client.post(f"{case.url}/close"))
        ok(
            case.client.post(
                f"{case.url}/purge", json={"reference": reference_of(case.client, case.id)}
            )
        )
    assert count_elsewhere(new_case(*saved("flac"))) == 2


def test_a_flipped_bit_leaves_no_trace_once_it_is_mended(new_lab, manifest, voices, tmp_path):
    lab = new_lab()
    population, client = import_population(lab, manifest), lab.client("practitioner")
    case = ready_case(lab, client, population, voices["call"], voices["interview"])
    back_up(lab.site, tmp_path / "backup")
    sha256 = file_sha256(min(manifest.parent.glob("voice-*.wav")))
    path = lab.site.files.path(sha256)
    data = bytearray(path.read_bytes())
    data[100_001] ^= 64
    path.chmod(0o600)
    path.write_bytes(data)
    analysis = ok(client.get(url := case.validate()))
    assert "is damaged" in analysis["failure"]
    assert sha256 not in Cache(lab.site.cache_folder).sources()

    assert mend(lab.site, tmp_path / "backup") == 1
    ok(client.post(f"/api/jobs/{analysis['job_id']}/retry"))
    lab.run_jobs()
    shutil.rmtree(lab.site.cache_folder)
    assert client.get(f"{url}/trials.csv").text == client.get(f"{case.validate()}/trials.csv").text
