"""Linear prediction of many spectra at once (Makhoul 1975). Each row is one spectrum."""

import numpy as np
from numpy.typing import NDArray

from voicecase.engine.arrays import Floats


def predictors(power: Floats, order: int) -> Floats:
    """The denominators [1, a₁, ...] of all-pole models of power spectra from 0 Hz to Nyquist."""
    lags = np.fft.irfft(power)[:, : order + 1]
    polynomials = np.zeros_like(lags)
    polynomials[:, 0] = 1
    error = lags[:, 0] * (1 + 1e-9) + 1e-30
    for step in range(1, order + 1):
        reflection = -(polynomials[:, :step] * lags[:, step:0:-1]).sum(axis=1) / error
        polynomials[:, : step + 1] += reflection[:, None] * polynomials[:, step::-1]
        error *= 1 - reflection**2
    return polynomials


def resonances(polynomials: Floats, sample_rate_hz: float) -> tuple[Floats, Floats]:
    """The frequency and bandwidth of each root, in Hz. Half of the frequencies are negative."""
    order = polynomials.shape[1] - 1
    companions = np.tile(np.eye(order, k=-1), (len(polynomials), 1, 1))
    companions[:, 0] = -polynomials[:, 1:] / polynomials[:, :1]
    roots: NDArray[np.complex128] = np.linalg.eigvals(companions).astype(complex)
    widths = np.abs(np.log(np.abs(roots) + 1e-12))
    return np.angle(roots) * sample_rate_hz / (2 * np.pi), widths * sample_rate_hz / np.pi
