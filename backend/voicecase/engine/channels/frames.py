"""A recording in frames that line up with speech detection's, and their power."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.speech import FRAME_S
from voicecase.engine.audio.waveform import Waveform

_QUIET_SHARE = 0.06
_SILENCE = 1e-11


def frames_of(waveform: Waveform, size: int) -> Floats:
    """One for each of speech detection's, centred on it."""
    step = round(FRAME_S * waveform.sample_rate_hz)
    padded = np.pad(waveform.samples, ((size - step) // 2, size), "reflect")
    return sliding_window_view(padded, size)[::step][: len(waveform.samples) // step]


def quiet_frames(power: Floats, active: Mask) -> Mask:
    """The quietest frames, as many as a fixed share of the speech. Muted ones do not count."""
    sounding = power > _SILENCE * power.max()
    count = min(max(10, round(_QUIET_SHARE * active.sum())), sounding.sum() - 1)
    return sounding & (power <= np.partition(power[sounding], count)[count])


def power_spectra(frames: Floats) -> Floats:
    """Through a Hann window: (frames, bins)."""
    spectrum = fft.rfft(frames * np.hanning(frames.shape[1]).astype(np.float32))
    return spectrum.real**2 + spectrum.imag**2


def db(power: Floats) -> Floats:
    """Power in decibels."""
    return 10 * np.log10(power)
