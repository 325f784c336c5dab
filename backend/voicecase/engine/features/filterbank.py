"""Energies in mel bands, on speech detection's grid of frames.

Pre-emphasis, the Hamming window and the Fourier transform are one matrix, restricted to the band
in use, so a block of frames costs one product.
"""

from functools import cache
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import Field, model_validator

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.speech import FRAME_S
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.settings import Frozen

_BLOCK = 512
_FLOOR = np.float32(1e-10)


class Filterbank(Frozen):
    """The frames and mel bands of an analysis."""

    sample_rate_hz: int = Field(8000, ge=4000, le=48000)
    frame_ms: float = Field(20, ge=5, le=100)
    step_ms: float = Field(10, ge=2, le=100)
    pre_emphasis: float = Field(0.97, ge=0, lt=1)
    zero_padding: bool = Field(True, description="Transform a power of two of samples.")
    filters: int = Field(26, ge=4, le=128)
    low_hz: float = Field(300, ge=0)
    high_hz: float = 3400

    @model_validator(mode="after")
    def _has_a_band(self) -> Self:
        if not self.low_hz + 200 <= self.high_hz <= self.sample_rate_hz / 2:
            raise ValueError("high_hz must be 200 Hz above low_hz and at most half the sample rate")
        return self


def mel_energies(
    waveform: Waveform,
    active: Mask,
    settings: Filterbank,
    *,
    context: int,
    stretches: tuple[float, ...] = (1.0,),
) -> tuple[Floats, Mask]:
    """The energies of the speech frames and of `context` frames around them, and which are speech.

    Energies are (frames, stretches, filters). A stretch scales the frequency axis, as a shorter or
    longer vocal tract would.
    """
    samples = waveform.resampled(settings.sample_rate_hz).samples
    step = round(settings.step_ms / 1000 * settings.sample_rate_hz)
    centres_s = (np.arange(len(samples) // step) + 0.5) * step / settings.sample_rate_hz
    wanted = np.append(active, False)[np.minimum(centres_s / FRAME_S, len(active)).astype(int)]
    needed = np.flatnonzero(np.convolve(wanted, np.ones(2 * context + 1))[context:][: len(wanted)])

    fourier, filters = _matrices(settings, stretches)
    length, bins = len(fourier), len(filters)
    before = max(0, (length - step + 1) // 2)
    frames = sliding_window_view(np.pad(samples, (before, length)), length)[::step]
    energies = np.empty((len(needed), filters.shape[1]), np.float32)
    for at in range(0, len(needed), _BLOCK):
        parts = frames[needed[at : at + _BLOCK]] @ fourier
        parts *= parts
        np.matmul(parts[:, :bins] + parts[:, bins:], filters, out=energies[at : at + _BLOCK])
    energies += _FLOOR
    return energies.reshape(len(needed), len(stretches), settings.filters), wanted[needed]


@cache
def _matrices(settings: Filterbank, stretches: tuple[float, ...]) -> tuple[Floats, Floats]:
    """Samples to cosine and sine parts, and power to mel bands."""
    length = round(settings.frame_ms / 1000 * settings.sample_rate_hz)
    size = 1 << (length - 1).bit_length() if settings.zero_padding else length
    bins_hz = np.fft.rfftfreq(size, 1 / settings.sample_rate_hz)
    low, high = np.log1p(np.array([settings.low_hz, settings.high_hz]) / 700)
    mel = np.log1p(np.outer(bins_hz, stretches) / 700)
    place = (mel - low) / (high - low) * (settings.filters + 1)
    filters = np.maximum(0, 1 - np.abs(place[:, :, None] - np.arange(1, settings.filters + 1)))
    used = filters.any(axis=(1, 2))

    phase = 2 * np.pi * np.outer(np.arange(length), bins_hz[used] / settings.sample_rate_hz)
    windowed = np.hamming(length)[:, None] * np.hstack([np.cos(phase), np.sin(phase)])
    emphasis = np.eye(length + 1, length, -1) - settings.pre_emphasis * np.eye(length + 1, length)
    return (
        (emphasis @ windowed).astype(np.float32),
        filters[used].reshape(used.sum(), -1).astype(np.float32),
    )
