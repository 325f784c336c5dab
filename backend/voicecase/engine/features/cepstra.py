"""Mel-frequency cepstra (Davis and Mermelstein 1980), on speech detection's grid of frames.

Pre-emphasis, the Hamming window and the Fourier transform are one matrix, restricted to the band
in use, so a block of frames costs one product. Features are (frames, coefficients).
"""

from functools import cache
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import Field, model_validator

from voicecase.engine.arrays import Floats, Ints, Mask
from voicecase.engine.audio.speech import FRAME_S
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.settings import Frozen

_BLOCK = 512
_FLOOR = np.float32(1e-10)


class Cepstra(Frozen):
    sample_rate_hz: int = Field(8000, ge=4000, le=48000)
    frame_ms: float = Field(20, ge=5, le=100)
    step_ms: float = Field(10, ge=2, le=100)
    pre_emphasis: float = Field(0.97, ge=0, lt=1)
    filters: int = Field(26, ge=4, le=128)
    low_hz: float = Field(300, ge=0)
    high_hz: float = 3400
    first: int = Field(1, ge=0, description="The first coefficient kept; 0 is the level.")
    last: int = Field(14, ge=1)
    deltas: int = Field(2, ge=0, le=2, description="0 none, 1 deltas, 2 double deltas too.")
    delta_frames: int = Field(2, ge=1, le=10, description="Frames on each side of a delta.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.low_hz + 200 <= self.high_hz <= self.sample_rate_hz / 2:
            raise ValueError("high_hz must be 200 Hz above low_hz and at most half the sample rate")
        if not self.first <= self.last < self.filters:
            raise ValueError("last must be at least first, and less than filters")
        return self


def cepstra(waveform: Waveform, active: Mask, settings: Cepstra) -> Floats:
    """The cepstra and deltas of the speech frames. Deltas see the frames around them too."""
    waveform = waveform.resampled(settings.sample_rate_hz)
    step = round(settings.step_ms / 1000 * settings.sample_rate_hz)
    centres_s = (np.arange(len(waveform.samples) // step) + 0.5) * step / settings.sample_rate_hz
    wanted = np.append(active, False)[np.minimum(centres_s / FRAME_S, len(active)).astype(int)]
    reach = np.ones(2 * settings.deltas * settings.delta_frames + 1)
    needed = np.flatnonzero(np.convolve(wanted, reach)[len(reach) // 2 :][: len(wanted)])
    orders = [_static(waveform.samples, needed, step, settings)]
    for _ in range(settings.deltas):
        orders.append(_delta(orders[-1], settings.delta_frames))
    return np.hstack(orders)[wanted[needed]]


def _static(samples: Floats, chosen: Ints, step: int, settings: Cepstra) -> Floats:
    fourier, filters, cosines = _matrices(settings)
    length, bins = len(fourier), len(filters)
    before = max(0, (length - step + 1) // 2)
    frames = sliding_window_view(np.pad(samples, (before, length)), length)[::step]
    energies = np.empty((len(chosen), filters.shape[1]), np.float32)
    for at in range(0, len(chosen), _BLOCK):
        parts = frames[chosen[at : at + _BLOCK]] @ fourier
        parts *= parts
        np.matmul(parts[:, :bins] + parts[:, bins:], filters, out=energies[at : at + _BLOCK])
    return np.log(energies + _FLOOR) @ cosines


def _delta(features: Floats, reach: int) -> Floats:
    """The slope of a line fitted through each frame's neighbours."""
    padded, count = np.pad(features, ((reach, reach), (0, 0)), "edge"), len(features)
    slope, scale = np.zeros_like(features), 2 * sum(lag**2 for lag in range(reach + 1))
    for lag in range(1, reach + 1):
        slope += (padded[reach + lag :][:count] - padded[reach - lag :][:count]) * (lag / scale)
    return slope


@cache
def _matrices(settings: Cepstra) -> tuple[Floats, Floats, Floats]:
    """Samples to cosine and sine parts, power to mel bands, and log bands to cepstra."""
    length = round(settings.frame_ms / 1000 * settings.sample_rate_hz)
    size = 1 << (length - 1).bit_length()
    bins_hz = np.fft.rfftfreq(size, 1 / settings.sample_rate_hz)
    bins_hz = bins_hz[(settings.low_hz < bins_hz) & (bins_hz < settings.high_hz)]
    phase = 2 * np.pi * np.outer(np.arange(length), bins_hz / settings.sample_rate_hz)
    windowed = np.hamming(length)[:, None] * np.hstack([np.cos(phase), np.sin(phase)])
    emphasis = np.eye(length + 1, length, -1) - settings.pre_emphasis * np.eye(length + 1, length)

    low, high = np.log1p(np.array([settings.low_hz, settings.high_hz]) / 700)
    place = (np.log1p(bins_hz / 700) - low) / (high - low) * (settings.filters + 1)
    filters = np.maximum(0, 1 - np.abs(place[:, None] - np.arange(1, settings.filters + 1)))
    orders = np.arange(settings.first, settings.last + 1)
    cosines = np.cos(np.pi * np.outer(np.arange(settings.filters) + 0.5, orders) / settings.filters)
    return (
        (emphasis @ windowed).astype(np.float32),
        filters.astype(np.float32),
        (cosines * np.sqrt(2 / settings.filters)).astype(np.float32),
    )
