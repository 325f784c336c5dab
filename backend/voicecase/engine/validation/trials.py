"""Trials: comparisons whose answer is known. Each array has one entry per trial."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from voicecase.engine.arrays import Floats, Ints, Mask, Texts
from voicecase.engine.errors import Refusal

MAX_TRIALS = 2_000_000


def require_few_enough(trials: int) -> None:
    if trials > MAX_TRIALS:
        raise Refusal(
            f"{trials:,} trials are more than the limit of {MAX_TRIALS:,}. "
            "Use fewer test speakers, or fewer recordings of each."
        )


@dataclass(frozen=True)
class SpeakerPairs:
    """Whose recordings each trial joins."""

    questioned_speaker: Texts
    known_speaker: Texts

    @cached_property
    def same(self) -> Mask:
        return self.questioned_speaker == self.known_speaker

    @cached_property
    def speakers(self) -> Texts:
        return np.union1d(self.questioned_speaker, self.known_speaker)

    @cached_property
    def speaker_numbers(self) -> tuple[Ints, Ints]:
        """Each trial's questioned and known speaker, as places in `speakers`."""
        return (
            np.searchsorted(self.speakers, self.questioned_speaker),
            np.searchsorted(self.speakers, self.known_speaker),
        )

    @cached_property
    def pair(self) -> Ints:
        """Each trial's ordered pair of speakers, numbered from 0."""
        questioned, known = self.speaker_numbers
        return np.unique(questioned * len(self.speakers) + known, return_inverse=True)[1]


@dataclass(frozen=True)
class Trials(SpeakerPairs):
    log10_lr: Floats


@dataclass(frozen=True)
class ScoredTrials(Trials):
    """Trials of our own, with the names of their recordings and their uncalibrated scores."""

    questioned: Texts
    known: Texts
    score: Floats
