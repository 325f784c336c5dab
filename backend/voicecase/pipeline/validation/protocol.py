"""Which trials a test set makes.

A trial joins a group of utterances on each side: one utterance, or as many as the case
combines, from different sessions of one speaker. A same-speaker trial never has a session on both
sides.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from voicecase.engine.arrays import Floats, Ints
from voicecase.engine.errors import Refusal
from voicecase.engine.validation.counts import distinct_pairs
from voicecase.engine.validation.results import DistinctPairs
from voicecase.engine.validation.trials import (
    ScoredTrials,
    SpeakerPairs,
    number_names,
    number_recordings,
    require_few_enough,
)
from voicecase.pipeline.checks.population import some_of
from voicecase.pipeline.recording import SIDES, Side, trial_kind
from voicecase.pipeline.results import Exclusion
from voicecase.pipeline.speech.utterances import Utterance

MIN_TEST_SPEAKERS = 10
ADVISED_TEST_SPEAKERS = 30

Group = tuple[Utterance, ...]


@dataclass(frozen=True)
class Protocol:
    """The trials of a test set, and the pairs that were left out."""

    groups: Mapping[Side, Sequence[Group]]
    chosen: Mapping[Side, Ints]
    """Each trial's group on each side."""
    exclusions: tuple[Exclusion, ...]
    sessions: int = 2
    """How many a same-speaker trial takes."""
    halved: bool = False
    """The two sides hear different halves of a recording, so no trial is another's swap."""

    @cached_property
    def utterances(self) -> dict[Side, list[Utterance]]:
        """The utterances that are in any trial."""
        return {
            side: list({t: None for n in np.unique(self.chosen[side]) for t in groups[n]})
            for side, groups in self.groups.items()
        }

    @cached_property
    def pairs(self) -> SpeakerPairs:
        speakers = {
            side: np.array([group[0].recording.speaker for group in groups], str)
            for side, groups in self.groups.items()
        }
        return SpeakerPairs(*(speakers[side][self.chosen[side]] for side in SIDES))

    @property
    def repeated_speakers(self) -> int:
        return len(np.unique(self.pairs.questioned_speaker[self.pairs.same]))

    def names(self, side: Side) -> list[str]:
        return [
            " + ".join(utterance.recording.name for utterance in group)
            for group in self.groups[side]
        ]

    def distinct(self) -> DistinctPairs:
        names = ([name + side * self.halved for name in self.names(side)] for side in SIDES)
        numbers = number_names(*(np.array(each, str) for each in names))
        chosen = (own[self.chosen[side]] for own, side in zip(numbers, SIDES, strict=True))
        return distinct_pairs(self.pairs, number_recordings(self.pairs, *chosen))

    def trial_scores(self, matrix: Floats) -> Floats:
        """Each trial's score, from the scores of all `utterances`: the mean over its pairs."""
        questioned, known = (self._members(side) for side in SIDES)
        return matrix[questioned[:, :, None], known[:, None, :]].mean(axis=(1, 2))

    def named(self, scores: Floats, log10_lr: Floats, places: Ints | None = None) -> ScoredTrials:
        """The trials, or those at some places, with their recordings' names.

        `scores` is (trials, systems). A fusion's score is its cross-validated natural log LR.
        """
        at = slice(None) if places is None else places
        speakers = self.pairs.questioned_speaker[at], self.pairs.known_speaker[at]
        questioned, known = (np.array(self.names(side))[self.chosen[side][at]] for side in SIDES)
        score = scores[:, 0] if scores.shape[1] == 1 else log10_lr * np.log(10)
        return ScoredTrials(*speakers, log10_lr, questioned, known, score)

    def _members(self, side: Side) -> Ints:
        place = {utterance: number for number, utterance in enumerate(self.utterances[side])}
        members = [[place.get(utterance, -1) for utterance in group] for group in self.groups[side]]
        return np.array(members)[self.chosen[side]]


def plan_trials(
    utterances: Sequence[Utterance], match: Sequence[str], combined: Mapping[Side, int]
) -> Protocol:
    """Rule 2: pair the sides' recordings, across sessions and within each kind."""
    kinds = _kinds(utterances, match)
    groups = {
        side: _groups(
            [utterance for utterance in utterances if utterance.side == side],
            kinds,
            combined.get(side, 1),
        )
        for side in SIDES
    }
    partners, own = defaultdict(list), defaultdict(list)
    for number, group in enumerate(groups["known"]):
        partners[kinds[group[0]]].append(number)
        own[group[0].recording.speaker].append(number)
    agreeing = sum(len(partners[kinds[group[0]]]) for group in groups["questioned"])
    require_few_enough(agreeing)

    rows = []
    for group in groups["questioned"]:
        sessions = {utterance.recording.session for utterance in group}
        shared = [
            number
            for number in own[group[0].recording.speaker]
            if any(utterance.recording.session in sessions for utterance in groups["known"][number])
        ]
        rows.append(np.setdiff1d(np.array(partners[kinds[group[0]]], int), shared, True))
    chosen: dict[Side, Ints] = {
        "questioned": np.repeat(np.arange(len(rows)), [len(row) for row in rows]),
        "known": np.concatenate([np.zeros(0, int), *rows]),
    }
    rotated = any(each.recording.fold for each in utterances)
    apart = f"They differ in {' or '.join([*match, *['fold'] * rotated])}."
    left_out = {
        apart: len(rows) * len(groups["known"]) - agreeing,
        "They join a recording session with itself.": agreeing - len(chosen["known"]),
    }
    exclusions = [Exclusion(name=f"{n:,} pairs", reason=why) for why, n in left_out.items() if n]
    used = {
        utterance for side in Protocol(groups, chosen, ()).utterances.values() for utterance in side
    }
    exclusions += [
        Exclusion(
            name=utterance.recording.name,
            reason=f"No trial can use it on the {utterance.side} side.",
        )
        for utterance in utterances
        if utterance not in used
    ]
    return Protocol(groups, chosen, tuple(exclusions), sum(combined.get(s, 1) for s in SIDES))


def _kinds(
    utterances: Sequence[Utterance], match: Sequence[str]
) -> dict[Utterance, tuple[str, ...]]:
    """The values in which a trial's utterances must agree."""
    for column in match:
        lacking = [t.recording.name for t in utterances if not t.recording.attributes.get(column)]
        if utterances and len(lacking) == len(utterances):
            columns = sorted(
                {name for utterance in utterances for name in utterance.recording.attributes}
            )
            raise Refusal(
                f"The test recordings have no attribute '{column}' to match on. "
                f"They have: {', '.join(columns) or 'none'}."
            )
        if lacking:
            raise Refusal(
                f"'{column}' is empty for {some_of(lacking)}. Fill it in, or choose what trials "
                "are paired by (on the command line, --match none pairs all)."
            )
    return {each: trial_kind(each.recording, match) for each in utterances}


def _groups(
    utterances: Sequence[Utterance], kinds: Mapping[Utterance, object], size: int
) -> list[Group]:
    """Each speaker's sessions, taken `size` at a time around a ring, which uses all equally."""
    if size == 1:
        return [(utterance,) for utterance in utterances]
    speakers: dict[object, dict[str, list[Utterance]]] = defaultdict(lambda: defaultdict(list))
    for utterance in utterances:
        speakers[utterance.recording.speaker, kinds[utterance]][utterance.recording.session].append(
            utterance
        )
    groups = {}
    for sessions in (list(each.values()) for each in speakers.values() if len(each) >= size):
        for start in range(len(sessions)):
            ring = (sessions * 2)[start : start + size]
            for turn in range(max(map(len, ring))):
                group = tuple(session[turn % len(session)] for session in ring)
                groups[frozenset(group)] = group
    return list(groups.values())
