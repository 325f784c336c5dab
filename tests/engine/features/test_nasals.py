import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.tokens import nasal, polynomial
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.features.nasals import PoleZero, envelopes, fit_pole_zero
from voicecase.engine.features.prediction import resonances

POLES_HZ, ZEROS_HZ = [280, 1150, 2200, 3200], [750, 2700]
DENOMINATOR = polynomial(POLES_HZ, [100, 150, 180, 220], 8000)
NUMERATOR = polynomial(ZEROS_HZ, [150, 200], 8000)
TRUTH = PoleZero(NUMERATOR[None], DENOMINATOR[None])


def misses_hz(polynomials, wanted_hz):
    """How far each wanted frequency is from the nearest narrow resonance."""
    found_hz, widths_hz = resonances(polynomials, 8000)
    return np.abs(found_hz[widths_hz < 500][:, None] - wanted_hz).min(axis=0)


def fitted(samples):
    return fit_pole_zero(envelopes(Waveform(samples, 8000), [Segment(0.015, 0.085)]), 13, 7)


def test_recovers_an_exact_envelope():
    model = fit_pole_zero(TRUTH.log_magnitudes() + 2, 8, 4)
    assert model.log_magnitudes() == pytest.approx(TRUTH.log_magnitudes() + 2, abs=1e-4)
    assert misses_hz(model.denominators, POLES_HZ).max() < 1
    assert misses_hz(model.numerators, ZEROS_HZ).max() < 1


@pytest.mark.parametrize("pitch_hz", [85, 110, 145, 190, 235])
def test_recovers_the_poles_and_zeros_of_a_voiced_token(pitch_hz):
    """A voice shows its envelope only at its harmonics, so their spacing sets the precision."""
    model = fitted(nasal(NUMERATOR, DENOMINATOR, pitch_hz))
    assert misses_hz(model.denominators, POLES_HZ).max() < pitch_hz / 2
    assert misses_hz(model.numerators, ZEROS_HZ).max() < pitch_hz / 2
    assert model.cepstra(12) == pytest.approx(TRUTH.cepstra(12), abs=pitch_hz / 800)


def test_cepstra_are_the_power_sums_of_the_roots():
    orders = np.arange(1, 13)[:, None]
    poles, zeros = ((np.roots(p) ** orders).sum(axis=1).real for p in (DENOMINATOR, NUMERATOR))
    assert TRUTH.cepstra(12)[0] == pytest.approx((poles - zeros) / orders[:, 0], abs=1e-5)


def test_the_level_does_not_matter():
    samples = nasal(NUMERATOR, DENOMINATOR, 120)
    assert fitted(samples / 50).cepstra(12) == pytest.approx(fitted(samples).cepstra(12), abs=1e-3)


@given(st.integers(0, 1000), st.sampled_from([0, 1e-6, 1]), st.sampled_from([0, 1]))
def test_noise_tones_and_silence_give_finite_cepstra(seed, noise, tone):
    samples = noise * np.random.default_rng(seed).normal(size=800)
    samples += tone * np.sin(np.arange(800) * seed / 320)
    assert np.isfinite(fitted(samples.astype(np.float32)).cepstra(12)).all()
