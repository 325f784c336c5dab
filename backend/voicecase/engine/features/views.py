"""Views of a recording's mel bands: the different features that the default system averages over.

Band levels are measured once for each filterbank, and kept in a byte each. Views are derived from
them on demand.
"""

from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.features.cepstra import cosines, delta
from voicecase.engine.features.filterbank import Filterbank, mel_energies
from voicecase.engine.features.normalisation import centred
from voicecase.engine.settings import Frozen

_STEPS_PER_NEPER = 10
_ZERO = 190  # the byte for a band's mean energy
_COLOUR_ORDERS = 8


class Copies(Frozen):
    """Artificial speakers made from each training recording."""

    stretches: tuple[Annotated[float, Field(ge=0.7, le=1.4)], ...] = Field(
        (0.92, 1.08), max_length=6, description="Each scales the frequency axis of one copy."
    )
    colouring_db: float = Field(
        3.5, ge=0, le=12, description="How far each copy's microphone differs from the original's."
    )


def band_levels(
    waveform: Waveform, active: Mask, bands: Filterbank, context: int, copies: Copies | None
) -> tuple[NDArray[np.uint8], Mask]:
    """Each band's log energy over its mean: (1 + copies, frames, bands). And the speech frames."""
    stretches = (1.0, *copies.stretches) if copies else (1.0,)
    energies, speech = mel_energies(waveform, active, bands, context=context, stretches=stretches)
    if copies and copies.stretches and copies.colouring_db:
        # The audio decides its own colours, by signs, which survive another CPU's rounding.
        signs = waveform.samples[:: max(1, len(waveform.samples) // 64)] > 1e-4
        generator = np.random.default_rng(np.packbits(signs).tolist())
        _colour(energies[:, 1:], speech, copies.colouring_db, generator)
    energies /= np.tensordot(speech / np.float32(speech.sum()), energies, 1)
    levels = np.log(energies, out=energies) * _STEPS_PER_NEPER + (_ZERO + 0.5)
    return levels.clip(0, 255).astype(np.uint8).transpose(1, 0, 2), speech


def _colour(
    energies: Floats, speech: Mask, colouring_db: float, generator: np.random.Generator
) -> None:
    """Give the speech in each copy a smooth filter of its own, and leave the noise as it is.

    Removing a recording's mean cancels a filter on clean speech, but not on speech in noise. A
    back end that has never seen this takes another microphone for another speaker.
    """
    _, count, bands = energies.shape
    orders = np.arange(1, min(_COLOUR_ORDERS, bands - 1) + 1)
    amplitudes = generator.standard_normal((count, len(orders))) / np.sqrt(orders * 2 / bands)
    gains = 10 ** (colouring_db / 10 * amplitudes @ cosines(bands, 1, len(orders)).T)
    means = energies[::4].mean(axis=0)
    gains *= (means.sum(axis=1) / (gains * means).sum(axis=1))[:, None]
    pauses = energies[~speech] if (~speech).sum() > 10 else np.percentile(energies, [15], axis=0)
    nearby = energies.copy()
    nearby[1:-1] += energies[2:] + energies[:-2]
    speech_share = np.maximum(0, 1 - (3.9 * pauses.mean(axis=0)).astype(np.float32) / nearby)
    energies *= 1 + speech_share * (gains - 1).astype(np.float32)


class View(Frozen):
    """One way of turning speech into features."""

    bands: Filterbank = Filterbank(frame_ms=12, filters=22, low_hz=100, high_hz=3800)
    skipped_bands: int = Field(0, ge=0, description="The lowest bands, which are left out.")
    floor: float = Field(0, ge=0, le=1, description="Added to each band, as a share of its mean.")
    cepstra: int = Field(16, ge=2, description="Counted from the level, c0.")
    delta_frames: tuple[Annotated[int, Field(ge=1, le=10)], ...] = Field(
        (2,), min_length=1, max_length=4, description="A set of deltas for each reach."
    )
    deltas: int = Field(17, ge=1, description="How many of the cepstra have deltas.")
    double_deltas: int = Field(12, ge=0)

    @model_validator(mode="after")
    def _has_enough_bands(self) -> Self:
        if self.cepstra > self.bands.filters - self.skipped_bands:
            raise ValueError("there cannot be more cepstra than bands")
        return self

    @property
    def context(self) -> int:
        """How many frames around a speech frame its features depend on."""
        return max(*self.delta_frames, 2 * self.delta_frames[0])

    def frames(self, levels: NDArray[Any], speech: Mask) -> Floats:
        logs = levels[:, self.skipped_bands :].astype(np.float32)
        logs /= _STEPS_PER_NEPER
        if self.floor:
            logs = np.log(np.exp(logs - _ZERO / _STEPS_PER_NEPER) + np.float32(self.floor))
        static = logs @ cosines(logs.shape[1], 0, self.cepstra - 1)
        slopes = [delta(static[:, : self.deltas], reach) for reach in self.delta_frames]
        double = delta(slopes[0][:, : self.double_deltas], self.delta_frames[0])
        frames = np.hstack([static, *slopes, double]).compress(speech, axis=0)
        return centred(frames)
