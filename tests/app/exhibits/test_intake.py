"""Recordings as exhibits really arrive, through the API, down to their samples."""

import hashlib
import io

import pytest
import soundfile
import soxr

from tests.support.exhibits import new_case, read_exhibit
from tests.support.lab import ok
from tests.support.media import likeness

ACCEPTED = {
    "intercept-alaw.WAV": "G.711 A-law",
    "intercept-gsm.wav": "GSM 06.10",
    "intercept-g723.wav": "G.723.1",
    "intercept-g721.wav": "G.721",
    "voice-memo.m4a": "AAC",
    "voice-message.oga": "Opus",
    "mobile-note.amr": "AMR-NB",
    "interview.mp2": "MP2",
    "camera.mp4": "AAC",
    "really-sphere.wav": "G.711 µ-law",
    "header-size-zero.wav": "PCM 16-bit",
    "header-size-streaming.wav": "PCM 16-bit",
    "rate-changes-midway.mp3": "MP3",
    "cut-short.wav": "PCM 16-bit",
    "opposite-phase.wav": "PCM 16-bit",
    "telephone-upsampled.flac": "FLAC",
}
REFUSED = {"camera-no-audio.mp4": "has no audio stream", "not-a-number.wav": "not finite"}
WARNINGS = {"cut-short.wav": "ends before its header", "rate-changes-midway.mp3": "rate changes"}


class Intake:
    def __init__(self, lab, shared):
        self.lab, self.shared, self.client = lab, shared, lab.client("practitioner")
        self.case_id = new_case(self.client)

    def take(self, name):
        url = read_exhibit(self.lab, self.client, self.case_id, self.shared / "intake" / name)
        return url, ok(self.client.get(url))

    def heard(self, url, **query):
        return at_8_khz(io.BytesIO(self.client.get(f"{url}/audio", params=query).content))

    def source(self, name, seconds=6):
        return at_8_khz(self.shared / f"speech/audio/{name}.opus")[: 8000 * seconds]


def at_8_khz(file):
    with soundfile.SoundFile(file) as sound:
        return soxr.resample(sound.read(7 * sound.samplerate), sound.samplerate, 8000)


@pytest.fixture(scope="module")
def intake(new_lab, shared):
    return Intake(new_lab(), shared)


def test_every_file_is_covered(shared):
    others = {"README.md", "silence.wav", "one-party-per-channel.wav"}
    assert {path.name for path in (shared / "intake").iterdir()} == {*ACCEPTED, *REFUSED, *others}


@pytest.mark.parametrize("name", ACCEPTED)
def test_an_accepted_file_holds_the_source(intake, shared, name):
    url, exhibit = intake.take(name)
    inspection, seconds = exhibit["survey"], 4 if name == "cut-short.wav" else 6
    original = (shared / "intake" / name).read_bytes()
    assert (exhibit["name"], exhibit["sha256"]) == (name, hashlib.sha256(original).hexdigest())
    assert intake.client.get(f"{url}/original").content == original
    assert inspection["codec"] == ACCEPTED[name]
    assert inspection["duration_s"] == pytest.approx(seconds, abs=0.2)
    assert [WARNINGS[name] in each for each in inspection["warnings"]] == [True] * (
        name in WARNINGS
    )
    # AMR keeps the sound of a waveform and not its shape, and the MP3 has a seam at 3 s.
    least = 0.7 if name in ("mobile-note.amr", "rate-changes-midway.mp3") else 0.9
    assert likeness(intake.heard(url), intake.source("84-121123", seconds)) > least
    confirmed = ok(intake.client.post(f"{url}/confirm"))
    assert confirmed["not_ready"] is None
    assert confirmed["marking"]["net_speech_s"] > seconds / 2


@pytest.mark.parametrize("name", REFUSED)
def test_a_refused_file_says_why(intake, name):
    url, exhibit = intake.take(name)
    assert exhibit["state"] == "refused"
    assert exhibit["refusal"].startswith(name)
    assert REFUSED[name] in exhibit["not_ready"]
    assert REFUSED[name] in intake.client.get(f"{url}/audio").json()["detail"]


def test_two_parties_are_never_mixed(intake):
    url, exhibit = intake.take("one-party-per-channel.wav")
    assert (exhibit["survey"]["channels"], exhibit["survey"]["only_channel"]) == (2, None)
    assert "Choose the one" in intake.client.post(f"{url}/confirm").json()["detail"]
    assert likeness(intake.heard(url, channel=1), intake.source("84-121123")) > 0.95
    assert likeness(intake.heard(url, channel=2), intake.source("116-288045")) > 0.95
    assert ok(intake.client.post(f"{url}/confirm", json={"channel": 2}))["marking"]["channel"] == 2


def test_an_upsampled_call_shows_its_real_bandwidth(intake):
    inspection = intake.take("telephone-upsampled.flac")[1]["survey"]
    assert inspection["sample_rate_hz"] == 44100
    assert inspection["quality"][0]["bandwidth_hz"] == pytest.approx(4000, abs=300)


def test_silence_is_an_exhibit_that_cannot_be_compared(intake):
    url, exhibit = intake.take("silence.wav")
    assert (exhibit["state"], exhibit["survey"]["quality"][0]["net_speech_s"]) == ("ready", 0)
    assert "holds no speech" in exhibit["not_ready"]
    assert "holds no speech" in intake.client.post(f"{url}/confirm").json()["detail"]
