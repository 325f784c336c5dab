"""A recording's usual pitch, from the autocorrelation of its compressed spectrum."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from voicecase.engine.arrays import Mask
from voicecase.engine.audio.speech import FRAME_S
from voicecase.engine.audio.waveform import Waveform

_RATE_HZ = 8000
_SIZE = 400
_SHORTEST, _LONGEST = 20, 130  # periods, for 400 and 62 Hz
_FRAMES = 500
_HIGHEST_HZ = 1600


def median_pitch_hz(waveform: Waveform, active: Mask) -> float:
    """Over the more periodic half of the louder frames. There must be some speech."""
    samples = np.pad(waveform.resampled(_RATE_HZ).samples, (0, 2 * _SIZE))
    places = np.flatnonzero(active) * round(FRAME_S * _RATE_HZ)
    frames = sliding_window_view(samples, _SIZE)[places[:: -(-len(places) // _FRAMES)]]
    frames = frames[np.argsort(frames.var(axis=1))[len(frames) // 3 :]]
    window = np.hanning(_SIZE).astype(np.float32)
    hz = fft.rfftfreq(600, 1 / _RATE_HZ)
    # Compressing the spectrum keeps one strong harmonic from passing for the fundamental.
    spectra = np.abs(fft.rfft(frames * window, 600)) * ((hz > 60) & (hz < _HIGHEST_HZ))
    correlation = fft.irfft(spectra)[:, : _LONGEST + 1]
    taper = fft.irfft(np.abs(fft.rfft(window, 600)))[: _LONGEST + 1]
    correlation /= (correlation[:, :1] + 1e-20) * np.sqrt(taper / taper[0])
    best = correlation[:, _SHORTEST:].max(axis=1)
    inner = correlation[:, _SHORTEST:-1]
    peaks = (inner >= correlation[:, _SHORTEST - 1 : -2]) & (
        inner >= correlation[:, _SHORTEST + 1 :]
    )
    periods = _SHORTEST + (peaks & (inner >= 0.85 * best[:, None])).argmax(axis=1)
    return float(_RATE_HZ / np.median(periods[best >= np.median(best)]))
