import io

import numpy as np
import pytest
import soundfile
import soxr

from tests.support.channels import in_a_room
from voicecase.engine.audio import fingerprint as module
from voicecase.engine.audio.fingerprint import Fingerprinter, find_copies, fingerprint
from voicecase.engine.audio.waveform import Waveform
from voicecase.formats.audio import read_audio

RATE_HZ = 16_000


def peaks(samples, rate_hz=RATE_HZ):
    return fingerprint(Waveform(samples.astype(np.float32), rate_hz))


@pytest.fixture(scope="module")
def speech(shared):
    """Up to thirty seconds of each of eight recordings. The first two are one speaker's."""
    files = [shared / "speech/audio" / name for name in ("19-198.opus", "19-227.opus")]
    files += sorted(shared.glob("speech/audio/[23]?-*.opus"), key=lambda f: -f.stat().st_size)[:6]
    return [soundfile.read(file, frames=30 * RATE_HZ, dtype="float32")[0] for file in files]


def test_trimmed_quieter_and_re_encoded_copies_are_found(speech):
    narrow = soxr.resample(speech[1][12_345:250_000], RATE_HZ, 8000) / 2
    soundfile.write(file := io.BytesIO(), narrow, 8000, format="WAV", subtype="GSM610")
    file.seek(0)
    copies = [
        peaks(speech[0][100_003:260_000] / 30),
        peaks(soundfile.read(file, frames=len(narrow))[0], 8000),
        peaks(np.concatenate([speech[2][start:][:90_001] for start in range(0, 480_000, 120_000)])),
    ]
    every = [*map(peaks, speech), *copies]
    assert find_copies(every) == [(0, 8), (1, 9), (2, 10)]
    assert find_copies(every[::-1]) == [(0, 8), (1, 9), (2, 10)]


@pytest.mark.parametrize("snr_db", [12, 0])
def test_a_shared_noise_is_no_copy(shared, speech, snr_db):
    noise, rate_hz = soundfile.read(shared / "speech/noise/babble.flac", always_2d=True)
    noise = np.resize(soxr.resample(noise[:, 0], rate_hz, RATE_HZ), 30 * RATE_HZ)
    noise *= 10 ** (-snr_db / 20) / noise.std()
    assert find_copies([peaks(each / each.std() + noise[: len(each)]) for each in speech]) == []


def test_a_shared_announcement_is_no_copy(speech):
    announcement, *calls = (each / each.std() for each in speech)
    assert not find_copies([peaks(np.append(announcement[: 8 * RATE_HZ], call)) for call in calls])


def test_audio_without_speech_is_a_copy_of_nothing():
    tone = np.sin(2 * np.pi * 440 * np.arange(10 * RATE_HZ) / RATE_HZ)
    hiss = np.random.default_rng(0).normal(size=10 * RATE_HZ)
    empty = [peaks(each) for each in (tone, hiss, np.zeros(RATE_HZ), np.zeros(3), np.zeros(0))]
    assert find_copies(empty * 2) == find_copies([]) == []


def test_a_recording_fingerprinted_in_blocks_keeps_its_timeline(speech, monkeypatch):
    monkeypatch.setattr(module, "_PIECE_S", 10)
    blocks = Fingerprinter()
    for block in np.array_split(speech[0], 7):
        blocks.add(Waveform(block, RATE_HZ))
    pieced, whole = blocks.finish(), peaks(speech[0])
    assert find_copies([pieced, whole]) == [(0, 1)]
    assert abs((pieced.peaks[-1] >> 8) - (whole.peaks[-1] >> 8)) < 60


def test_copies_that_were_played_into_rooms_are_found(speech):
    def replayed(samples, seat):
        wide = Waveform(samples[12_345:], RATE_HZ).resampled(16000).samples
        heard = in_a_room(wide, seat, seat, decay_s=0.3 + seat / 10, snr_db=15)
        return fingerprint(Waveform(heard.astype(np.float32), 16000))

    count, copies = len(speech), [replayed(each, seat) for seat, each in enumerate(speech)]
    found = find_copies([*map(peaks, speech), *copies])
    assert found == [(number, count + number) for number in range(count)]


def test_brief_turns_over_one_bed_of_noise_are_no_copies(speech, shared):
    babble = read_audio(shared / "speech/noise/babble.flac", channel=1, sample_rate_hz=RATE_HZ)
    bed = np.resize(babble.samples, len(speech[0])) / babble.samples.std()
    turns = np.arange(len(bed)) // (3 * RATE_HZ)
    whole = [each for each in speech if len(each) == len(bed)]
    noisy = [x / x.std() * ((turns + n) % 4 == 0) + bed / 2 for n, x in enumerate(whole)]
    assert len(noisy) > 4
    assert find_copies([peaks(each) for each in noisy]) == []
