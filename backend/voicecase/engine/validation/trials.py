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

    def mirrors(self) -> Ints:
        """Pairs of same-speaker trials that join the same two recordings, swapped: (pairs, 2)."""
        return np.zeros((0, 2), int)


@dataclass(frozen=True)
class NamedTrials(Trials):
    """Trials with the names of their recordings."""

    questioned: Texts
    known: Texts

    def mirrors(self) -> Ints:
        waiting: dict[tuple[str, ...], int] = {}
        pairs = []
        for trial in np.flatnonzero(self.same & (self.questioned != self.known)).tolist():
            speaker, one, other = (
                self.known_speaker[trial],
                self.questioned[trial],
                self.known[trial],
            )
            if (speaker, other, one) in waiting:
                pairs.append((waiting.pop((speaker, other, one)), trial))
            else:
                waiting[speaker, one, other] = trial
        return np.array(pairs, int).reshape(-1, 2)


@dataclass(frozen=True)
class ScoredTrials(NamedTrials):
    score: Floats
    """Uncalibrated."""
