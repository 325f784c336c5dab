import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.fft import dct
from scipy.linalg import solve_toeplitz

from tests.support.tokens import vowel
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.features.formants import (
    Tracker,
    formant_tracks,
    shape_coefficients,
    track_times,
)
from voicecase.engine.features.prediction import predictors
from voicecase.formats.annotations import read_annotation
from voicecase.formats.audio import read_audio

VOWELS = {
    "a man's price": ([750, 1150, 2450, 3400], [400, 2000, 2600, 3500], 110),
    "a woman's price": ([900, 1400, 2800, 4100], [480, 2350, 3000, 4200], 210),
    "a man's fleece": ([300, 2150, 2900, 3500], [280, 2300, 3000, 3600], 100),
    "a man's mouth": ([750, 1400, 2450, 3400], [420, 850, 2350, 3300], 125),
    "a woman's nurse": ([520, 1500, 2000, 3900], [480, 1600, 1950, 3900], 180),
}


def tracked(samples, tokens, rate_hz=16000):
    times_s = track_times(tokens, Tracker())
    return times_s, formant_tracks(Waveform(samples, rate_hz), times_s, Tracker())


@pytest.mark.parametrize("rate_hz", [16000, 44100])
@pytest.mark.parametrize("name", VOWELS)
def test_recovers_gliding_formants(name, rate_hz):
    start_hz, end_hz, pitch_hz = VOWELS[name]
    samples = vowel(start_hz, end_hz, pitch_hz, rate_hz=rate_hz)
    times_s, tracks = tracked(samples, [Segment(0, 0.2)], rate_hz)
    truth = start_hz + times_s[0, :, None] / 0.2 * np.subtract(end_hz, start_hz)
    errors = np.abs(tracks[0] / truth[:, :3] - 1)
    assert np.abs(tracks[0, :, 0] - truth[:, 0]).mean() < pitch_hz / 3  # F1 leans to a harmonic
    assert errors[:, 1:].mean() < 0.02
    assert errors[:, 1:].max() < 0.06


def test_a_token_is_measured_by_itself_at_any_level():
    first, second = (vowel(*VOWELS[name]) for name in list(VOWELS)[:2])
    tokens = [Segment(0.01, 0.19), Segment(0.21, 0.39)]
    together = tracked(np.concatenate([first / 100, second]), tokens)[1]
    assert together[0] == pytest.approx(tracked(first, tokens[:1])[1][0], abs=1)
    assert together[1] == pytest.approx(tracked(second, tokens[:1])[1][0], abs=1)


def test_silence_and_the_shortest_tokens_give_finite_tracks():
    tokens = [Segment(0, 0.001), Segment(0.05, 0.1)]
    assert np.isfinite(tracked(np.zeros(1600, np.float32), tokens)[1]).all()


def test_agrees_with_praat_on_real_vowels(shared):
    parselmouth = pytest.importorskip("parselmouth")
    waveform = read_audio(shared / "speech/audio/1088-134315.opus", regions=[Segment(0, 60)])
    phones = read_annotation(shared / "speech/phones/1088-134315.TextGrid")["phones"]
    tokens = [t for t in phones if t.label == "AY" and t.duration_s > 0.095 and t.end_s < 60]
    times_s, ours = tracked(waveform.samples, tokens, waveform.sample_rate_hz)
    sound = parselmouth.Sound(waveform.samples.astype(float), waveform.sample_rate_hz)
    praat = sound.to_formant_burg(time_step=0.01, maximum_formant=5500)
    for number in (2, 3):
        theirs = [praat.get_value_at_time(number, time_s) for time_s in times_s.ravel()]
        assert np.median(np.abs(ours[:, :, number - 1].ravel() / theirs - 1)) < 0.04


@given(st.integers(0, 1000), st.integers(1, 8))
def test_shapes_are_the_cosine_transform(seed, count):
    tracks = np.random.default_rng(seed).uniform(500, 3000, (3, 20, 2))
    expected = dct(tracks, axis=1)[:, :count] / 20
    expected[:, 0] /= 2
    assert shape_coefficients(tracks, count) == pytest.approx(
        np.hstack(expected.transpose(2, 0, 1))
    )


@given(st.integers(0, 1000), st.integers(1, 20))
def test_predictors_solve_the_normal_equations(seed, order):
    power = np.random.default_rng(seed).uniform(0.1, 10, (2, 65))
    lags = np.fft.irfft(power[1])
    expected = [1, *-solve_toeplitz(lags[:order], lags[1 : order + 1])]
    assert predictors(power, order)[1] == pytest.approx(expected, abs=1e-6)
