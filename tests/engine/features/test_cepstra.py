import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.fft import dct
from scipy.special import ndtri

from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.features.cepstra import Cepstra, cepstra, with_deltas
from voicecase.engine.features.filterbank import Filterbank, mel_energies
from voicecase.engine.features.normalisation import standardised, warped

NOISE = Waveform(np.random.default_rng(0).standard_normal(8000, np.float32) / 10, 8000)
ALL = np.ones(100, bool)


def test_cepstra_equal_the_textbook_steps():
    emphasised = NOISE.samples[1:] - 0.97 * NOISE.samples[:-1]
    frame = emphasised[50 * 80 - 41 :][:160]
    power = np.abs(np.fft.rfft(frame * np.hamming(160), 256)) ** 2
    mel = 2595 * np.log10(1 + np.append([300, 3400], np.fft.rfftfreq(256, 1 / 8000)) / 700)
    edges = np.linspace(mel[0], mel[1], 28)
    bands = [power @ np.interp(mel[2:], edges[n : n + 3], [0, 1, 0]) for n in range(26)]
    features = cepstra(NOISE, ALL, Cepstra())
    assert features.shape == (100, 42)
    assert features[50, :14] == pytest.approx(dct(np.log(bands), norm="ortho")[1:15], abs=1e-3)


def test_dropping_frames_leaves_the_others_as_they_were():
    active = np.arange(100) // 13 % 2 == 1
    assert cepstra(NOISE, active, Cepstra()) == pytest.approx(
        cepstra(NOISE, ALL, Cepstra())[active], abs=1e-4
    )


def test_deltas_are_slopes():
    parabola = np.arange(20.0)[:, None] ** 2
    assert with_deltas(parabola, np.ones(20, bool), 2, 2)[10] == pytest.approx([100, 20, 2])


def test_a_stretch_moves_a_tone_as_a_higher_tone_would():
    def bands(hz, stretch):
        tone = Waveform(np.sin(2 * np.pi * hz / 8000 * np.arange(8000)).astype(np.float32), 8000)
        return mel_energies(tone, ALL, Filterbank(), context=0, stretches=(stretch,))[0][50, 0]

    assert bands(1500, 1.2).argmax() == bands(1800, 1).argmax() != bands(1500, 1).argmax()


@given(st.integers(0, 99), st.integers(2, 700), st.sampled_from([3, 30, 301, 601]))
def test_warping_is_the_normal_quantile_of_the_rank(seed, frames, window):
    features = np.random.default_rng(seed).gamma(2, size=(frames, 2)).astype(np.float32)
    reach = min(window // 2, frames - 1)
    values = np.pad(
        np.rint(32 * standardised(features)).clip(-127, 127), ((reach, reach), (0, 0)), "symmetric"
    )
    windows = np.lib.stride_tricks.sliding_window_view(values, 2 * reach + 1, axis=0)
    ranks = windows.argsort(kind="stable").argsort()[:, :, reach]
    np.testing.assert_allclose(
        warped(features, window), ndtri((ranks + 0.5) / (2 * reach + 1)), atol=1e-6
    )
