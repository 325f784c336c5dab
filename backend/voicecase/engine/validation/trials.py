"""Trials: comparisons whose answer is known. Each array has one entry per trial."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from voicecase.engine.arrays import Floats, Ints, Mask, Texts
from voicecase.engine.errors import Refusal

MAX_TRIALS = 2_000_000


def require_few_enough(trials: int) -> None:
    """Refuse more trials than the limit."""
    if trials > MAX_TRIALS:
        raise Refusal(
            f"{trials:,} trials are more than the limit of {MAX_TRIALS:,}. "
            "Use fewer test speakers, or fewer recordings of each."
        )


def unordered(one: Ints, other: Ints) -> Ints:
    """Number the distinct pairs from 0. A pair and its swap get the same number."""
    low, high = np.minimum(one, other), np.maximum(one, other)
    return np.unique(low * (high.max(initial=0) + 1) + high, return_inverse=True)[1]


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

    @cached_property
    def unordered_pair(self) -> Ints:
        """The same, whichever of the two is questioned."""
        return unordered(*self.speaker_numbers)


@dataclass(frozen=True)
class Trials(SpeakerPairs):
    """Pairs of speakers, each with its log10 LR."""

    log10_lr: Floats

    @cached_property
    def recording_numbers(self) -> tuple[Ints, Ints]:
        """Each trial's two recordings. Without names, no two trials are known to share one."""
        questioned = 2 * np.arange(len(self.log10_lr))
        return questioned, questioned + 1


@dataclass(frozen=True)
class NamedTrials(Trials):
    """Trials with the names of their recordings."""

    questioned: Texts
    known: Texts

    @cached_property
    def recording_numbers(self) -> tuple[Ints, Ints]:
        return number_recordings(self, *number_names(self.questioned, self.known))


@dataclass(frozen=True)
class ScoredTrials(NamedTrials):
    """Named trials that keep their scores too."""

    score: Floats
    """Uncalibrated."""


def number_names(questioned: Texts, known: Texts) -> tuple[Ints, Ints]:
    """One numbering for both sides."""
    names = np.union1d(np.unique(questioned), np.unique(known))
    return np.searchsorted(names, questioned), np.searchsorted(names, known)


def number_recordings(pairs: SpeakerPairs, questioned: Ints, known: Ints) -> tuple[Ints, Ints]:
    """Number each trial's recordings from 0, given the numbers of their names.

    A name need be unique only within its speaker. A trial with one name on both sides joins two
    parts of a recording, which count as two.
    """
    parts = pairs.same & (questioned == known)
    names = np.append(2 * questioned, 2 * known + parts)
    owned = names * len(pairs.speakers) + np.concatenate(pairs.speaker_numbers)
    one, other = np.split(np.unique(owned, return_inverse=True)[1], 2)
    return one, other
