"""Pole-zero models of nasal spectra, and their cepstra.

A token's envelope joins the harmonic peaks of its log spectrum. The model ln|B/A| is fitted to it
by least squares, with Levenberg-Marquardt steps from an all-pole start, every token at once. Only
magnitudes are fitted, so a root and its mirror image in the unit circle are the same model.
Envelopes are natural logs of magnitude from 0 Hz to half the sample rate: (tokens, frequencies).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.features.prediction import predictors

FREQUENCIES = 129

_ANGLES = np.linspace(0, np.pi, FREQUENCIES)
_PITCH_HZ = 70, 400
_PEAK_REACH = 0.7  # of the pitch: a harmonic is the highest point this far to either side
_RANGE = 1e-9  # of power, below a token's highest peak
_STEPS = 25


@dataclass(frozen=True)
class PoleZero:
    """Polynomials in 1/z, a row for each token. The numerator carries the gain."""

    numerators: Floats
    denominators: Floats

    def log_magnitudes(self) -> Floats:
        return _log_magnitudes(self.numerators) - _log_magnitudes(self.denominators)

    def cepstra(self, count: int) -> Floats:
        """Coefficients 1 to count of the minimum-phase model. They do not depend on the level."""
        return 2 * np.fft.irfft(self.log_magnitudes())[:, 1 : count + 1]


def envelopes(waveform: Waveform, stretches: Sequence[Segment]) -> Floats:
    """The log spectral envelope of each stretch: (stretches, frequencies)."""
    return np.array([_envelope(waveform.between(*stretch[:2])) for stretch in stretches])


def fit_pole_zero(envelopes: Floats, poles: int, zeros: int) -> PoleZero:
    """A model with so many poles and zeros for each log envelope."""
    levels = envelopes.mean(axis=1, keepdims=True)
    targets = envelopes - levels
    denominators = predictors(np.exp(2 * targets), poles)
    numerators = predictors(np.exp(-2 * (targets + _log_magnitudes(denominators))), zeros)
    delays = np.exp(-1j * np.outer(np.arange(max(poles, zeros) + 1), _ANGLES))

    def misfit(both: Floats) -> Floats:
        return targets - PoleZero(both[:, : zeros + 1], both[:, zeros + 1 :]).log_magnitudes()

    def slopes(polynomials: Floats) -> Floats:
        """d ln|P| / d coefficient: (tokens, coefficients, frequencies)."""
        powers = delays[: polynomials.shape[1]]
        inverse = 1 / (polynomials @ powers + 1e-12)[:, None]
        result: Floats = powers.real * inverse.real - powers.imag * inverse.imag
        return result

    both = np.hstack([numerators, denominators])
    residuals, damping = misfit(both), np.full((len(both), 1, 1), 1e-3)
    for _ in range(_STEPS):
        jacobian = np.hstack([slopes(both[:, : zeros + 1]), -slopes(both[:, zeros + 1 :])])
        jacobian[:, zeros + 1] = 0  # the denominator's first coefficient stays 1
        normal = jacobian @ jacobian.transpose(0, 2, 1)
        normal += damping * FREQUENCIES * np.eye(both.shape[1])
        tried = both + np.linalg.solve(normal, jacobian @ residuals[:, :, None])[:, :, 0]
        left = misfit(tried)
        better = (left**2).sum(axis=1) < (residuals**2).sum(axis=1)
        both[better], residuals[better] = tried[better], left[better]
        damping = np.maximum(damping * np.where(better, 0.3, 8)[:, None, None], 1e-7)
    return PoleZero(both[:, : zeros + 1] * np.exp(levels), both[:, zeros + 1 :])


def _log_magnitudes(polynomials: Floats) -> Floats:
    spectra = np.fft.rfft(polynomials, 2 * (FREQUENCIES - 1))
    logs: Floats = np.log(spectra.real**2 + spectra.imag**2 + 1e-30) / 2
    return logs


def _envelope(token: Waveform) -> Floats:
    from scipy.ndimage import maximum_filter1d

    samples, rate_hz = token.samples.astype(float), token.sample_rate_hz
    size = 1 << max(2 * len(samples), rate_hz // 8).bit_length()
    power = np.abs(np.fft.rfft((samples - samples.mean()) * np.hanning(len(samples)), size)) ** 2
    power += _RANGE * power.max() + 1e-20
    # Magnitudes, unlike powers, keep one strong harmonic from deciding the period by itself.
    shortest, longest = (rate_hz // pitch_hz for pitch_hz in reversed(_PITCH_HZ))
    period = shortest + np.fft.irfft(np.sqrt(power))[shortest : longest + 1].argmax()
    reach = round(_PEAK_REACH * size / period)
    peaks = np.flatnonzero(power == maximum_filter1d(power, 2 * reach + 1))
    return np.interp(_ANGLES, 2 * np.pi * peaks / size, np.log(power[peaks]) / 2)
