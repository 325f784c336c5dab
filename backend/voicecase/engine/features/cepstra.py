"""Mel-frequency cepstra (Davis and Mermelstein 1980). Features are (frames, coefficients)."""

from functools import cache
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.features.filterbank import Filterbank, mel_energies


class Cepstra(Filterbank):
    """Which cepstral coefficients and differences are taken from the bands."""

    first: int = Field(1, ge=0, description="The first coefficient kept; 0 is the level.")
    last: int = Field(14, ge=1)
    deltas: int = Field(2, ge=0, le=2, description="0 none, 1 deltas, 2 double deltas too.")
    delta_frames: int = Field(2, ge=1, le=10, description="Frames on each side of a delta.")

    @model_validator(mode="after")
    def _has_coefficients(self) -> Self:
        if not self.first <= self.last < self.filters:
            raise ValueError("last must be at least first, and less than filters")
        return self


def cepstra(waveform: Waveform, active: Mask, settings: Cepstra) -> Floats:
    """The cepstra and deltas of the speech frames. Deltas see the frames around them too."""
    context = settings.deltas * settings.delta_frames
    energies, speech = mel_energies(waveform, active, settings, context=context)
    static = np.log(energies[:, 0]) @ cosines(settings.filters, settings.first, settings.last)
    return with_deltas(static, speech, settings.deltas, settings.delta_frames)


@cache
def cosines(filters: int, first: int, last: int) -> Floats:
    """The matrix from log bands to cepstra."""
    angles = np.pi * np.outer(np.arange(filters) + 0.5, np.arange(first, last + 1)) / filters
    return (np.cos(angles) * np.sqrt(2 / filters)).astype(np.float32)


def with_deltas(static: Floats, speech: Mask, deltas: int, reach: int) -> Floats:
    """The speech frames, each followed by its slopes."""
    orders = [static]
    for _ in range(deltas):
        orders.append(delta(orders[-1], reach))
    return np.concatenate(orders, axis=-1).compress(speech, axis=0)


def delta(features: Floats, reach: int) -> Floats:
    """The slope of a line fitted through each frame's neighbours."""
    padded = np.concatenate([features[:1]] * reach + [features] + [features[-1:]] * reach)
    count, scale = len(features), 2 * sum(lag**2 for lag in range(reach + 1))
    slope = (padded[reach + 1 :][:count] - padded[reach - 1 :][:count]) / scale
    for lag in range(2, reach + 1):
        slope += (padded[reach + lag :][:count] - padded[reach - lag :][:count]) * (lag / scale)
    return slope
