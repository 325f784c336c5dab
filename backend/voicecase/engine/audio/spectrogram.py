"""A spectrogram for the eye, drawn as phoneticians know it from Praat.

Each column is the power spectral density under a Gaussian window whose whole length is twice its
effective length, tilted up by 6 dB an octave about 1 kHz so that the higher formants show.
"""

import numpy as np

from voicecase.engine.arrays import Floats


def window_frames(window_s: float, sample_rate_hz: int) -> int:
    """The samples in a Gaussian window, which is twice its effective length."""
    return 2 * round(window_s * sample_rate_hz)


def spectrogram_db(windows: Floats, sample_rate_hz: int, frequencies_hz: Floats) -> Floats:
    """Samples as (columns, looks, frames) to dB re full scale² per Hz as (columns, frequencies).

    A column that spans more time than one window is the mean of several looks.
    """
    length = windows.shape[-1]
    shape = np.exp(-12 * np.linspace(-1, 1, length) ** 2).astype(np.float32)
    size = 1 << (2 * length - 1).bit_length()
    position = frequencies_hz * size / sample_rate_hz
    below = np.minimum(position.astype(int), size // 2 - 1)
    centred = windows - (windows @ shape / shape.sum())[..., None]
    spectra = np.fft.rfft(centred * shape, size)[..., : below[-1] + 2]
    power = (spectra.real**2 + spectra.imag**2).mean(axis=1)
    level = 10 * np.log10(2 * power / (sample_rate_hz * (shape**2).sum()) + 1e-20)
    between = level[:, below] + (position - below) * (level[:, below + 1] - level[:, below])
    return between + 20 * np.log10(np.maximum(frequencies_hz, 100) / 1000)
