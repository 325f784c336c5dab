import numpy as np
import pytest

from voicecase.engine.audio.speech import detect_speech
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.features.views import Copies, View, band_levels
from voicecase.formats.audio import read_audio


@pytest.fixture(scope="module")
def noisy(shared):
    voice = read_audio(shared / "speech/audio/19-198.opus", sample_rate_hz=8000, max_duration_s=20)
    noise = np.random.default_rng(0).standard_normal(len(voice.samples), np.float32)
    return Waveform(voice.samples + noise * voice.samples.std() / 20, 8000)


def test_a_view_ignores_the_recordings_level(noisy):
    view, active = View(floor=0.02), detect_speech(noisy)
    loud, quiet = (
        band_levels(Waveform(noisy.samples * gain, 8000), active, view.bands, view.context, None)
        for gain in (1, 0.1)
    )
    frames = view.frames(loud[0][0], loud[1])
    assert frames.shape == (active.sum(), 16 + 16 + 12)
    assert np.abs(frames - view.frames(quiet[0][0], quiet[1])).mean() < 0.01


def test_colouring_moves_the_speech_against_the_noise_and_is_repeatable(noisy):
    def measured():
        return band_levels(noisy, detect_speech(noisy), View().bands, 10, Copies(stretches=(1,)))

    (original, coloured), speech = measured()
    change = coloured.astype(float) - original
    loud = original.mean(axis=1) > np.percentile(original.mean(axis=1), 90)
    assert np.median(change[~speech], axis=0).std() > 2 * np.median(change[loud], axis=0).std()
    assert np.array_equal(measured()[0][1], coloured)
