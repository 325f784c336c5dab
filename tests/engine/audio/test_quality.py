import numpy as np
import pytest
from scipy.signal import ellip, sosfilt

from voicecase.engine.audio.quality import QualityMeter, measure_quality
from voicecase.engine.audio.speech import detect_speech
from voicecase.engine.audio.waveform import Waveform
from voicecase.formats.audio import read_audio


@pytest.fixture(scope="module", params=["116-288045", "1272-128104"])
def speech(shared, request):
    path = shared / f"speech/audio/{request.param}.opus"
    return read_audio(path, sample_rate_hz=16000).between(0, 30)


def like(waveform, samples):
    return Waveform(samples.astype(np.float32), waveform.sample_rate_hz)


@pytest.mark.parametrize("snr_db", [5, 15])
def test_added_noise_is_measured(speech, snr_db):
    level = 10 ** ((measure_quality(speech).level_dbfs - snr_db) / 20)
    noise = np.random.default_rng(0).normal(0, level, len(speech.samples))
    measured = measure_quality(like(speech, speech.samples + noise))
    assert measured.snr_db == pytest.approx(snr_db, abs=2.5)


def test_gain_and_offset_change_only_the_level(speech):
    before, after = (
        measure_quality(speech),
        measure_quality(like(speech, speech.samples / 10 + 0.01)),
    )
    assert after.level_dbfs == pytest.approx(before.level_dbfs - 20, abs=0.3)
    assert after.bandwidth_hz == pytest.approx(before.bandwidth_hz, abs=50)


@pytest.mark.parametrize("rate_hz", [8000, 11025, 44100])
def test_bandwidth_is_that_of_the_narrowest_step(speech, rate_hz):
    assert measure_quality(speech).bandwidth_hz > 7000
    assert 3700 < measure_quality(speech.resampled(8000).resampled(rate_hz)).bandwidth_hz <= 4000


def test_a_whistle_and_clicks_do_not_widen_a_telephone_band(speech):
    samples = sosfilt(ellip(10, 0.5, 80, 3400, fs=16000, output="sos"), speech.samples)
    samples += 0.001 * np.sin(2 * np.pi * 6000 * np.arange(len(samples)) / 16000)
    samples[::100_000] += 0.3
    assert 3300 < measure_quality(like(speech, samples)).bandwidth_hz < 3700


def test_clipping_is_the_share_of_flattened_samples(speech):
    assert measure_quality(speech).clipping == 0
    limit = np.quantile(np.abs(speech.samples), 0.98)
    clipped = like(speech, speech.samples.clip(-limit, limit))
    assert measure_quality(clipped).clipping == pytest.approx(0.02, abs=0.002)


def test_blocks_give_what_the_whole_does(speech):
    speech, meter = speech.resampled(22050), QualityMeter(22050)
    for start_s in range(0, 30, 7):
        meter.add(speech.between(start_s, start_s + 7).samples)
    whole, in_blocks = measure_quality(speech), meter.quality(detect_speech(speech))
    assert dict(in_blocks) == pytest.approx(dict(whole), rel=0.02)


@pytest.mark.parametrize("length", [0, 1, 100, 8000])
def test_silence_has_no_speech_and_no_bandwidth(length):
    quality = measure_quality(Waveform(np.zeros(length, np.float32), 8000))
    assert (quality.net_speech_s, quality.snr_db, quality.bandwidth_hz) == (0, None, 0)
