"""Which trials a test set makes.

A trial joins a group of takes on each side: one take, or as many as the case combines, from
different sessions of one speaker. A same-speaker trial never has a session on both sides.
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
    SpeakerPairs,
    number_names,
    number_recordings,
    require_few_enough,
)
from voicecase.formats.cells import label_key
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import Exclusion
from voicecase.pipeline.screening import some_of
from voicecase.pipeline.takes import Take

MIN_TEST_SPEAKERS = 10
ADVISED_TEST_SPEAKERS = 30

Group = tuple[Take, ...]


@dataclass(frozen=True)
class Protocol:
    groups: Mapping[Side, Sequence[Group]]
    chosen: Mapping[Side, Ints]
    """Each trial's group on each side."""
    exclusions: tuple[Exclusion, ...]
    sessions: int = 2
    """How many a same-speaker trial takes."""
    halved: bool = False
    """The two sides hear different halves of a recording, so no trial is another's swap."""

    @cached_property
    def takes(self) -> dict[Side, list[Take]]:
        """The takes that are in any trial."""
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
        return [" + ".join(take.recording.name for take in group) for group in self.groups[side]]

    def distinct(self) -> DistinctPairs:
        names = ([name + side * self.halved for name in self.names(side)] for side in SIDES)
        numbers = number_names(*(np.array(each, str) for each in names))
        chosen = (own[self.chosen[side]] for own, side in zip(numbers, SIDES, strict=True))
        return distinct_pairs(self.pairs, number_recordings(self.pairs, *chosen))

    def trial_scores(self, matrix: Floats) -> Floats:
        """Each trial's score, from the scores of all `takes`: the mean over its pairs."""
        questioned, known = (self._members(side) for side in SIDES)
        return matrix[questioned[:, :, None], known[:, None, :]].mean(axis=(1, 2))

    def require_enough(self) -> None:
        if self.repeated_speakers < MIN_TEST_SPEAKERS:
            sessions = self.sessions
            raise Refusal(
                f"{self.repeated_speakers} test speakers have usable recordings from {sessions} "
                "different sessions, some for each side, and a validation needs at least "
                f"{MIN_TEST_SPEAKERS}. A same-speaker trial never stays within one session. Add "
                "speakers or sessions" + (", or combine fewer recordings." if sessions > 2 else ".")
            )

    def _members(self, side: Side) -> Ints:
        place = {take: number for number, take in enumerate(self.takes[side])}
        members = [[place.get(take, -1) for take in group] for group in self.groups[side]]
        return np.array(members)[self.chosen[side]]


def plan_trials(
    takes: Sequence[Take], match: Sequence[str], combined: Mapping[Side, int]
) -> Protocol:
    kinds = _kinds(takes, match)
    groups = {
        side: _groups([take for take in takes if take.side == side], kinds, combined.get(side, 1))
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
        sessions = {take.recording.session for take in group}
        shared = [
            number
            for number in own[group[0].recording.speaker]
            if any(take.recording.session in sessions for take in groups["known"][number])
        ]
        rows.append(np.setdiff1d(np.array(partners[kinds[group[0]]], int), shared, True))
    chosen: dict[Side, Ints] = {
        "questioned": np.repeat(np.arange(len(rows)), [len(row) for row in rows]),
        "known": np.concatenate([np.zeros(0, int), *rows]),
    }
    left_out = {
        f"They differ in {' or '.join(match)}.": len(rows) * len(groups["known"]) - agreeing,
        "They join a recording session with itself.": agreeing - len(chosen["known"]),
    }
    exclusions = [Exclusion(name=f"{n:,} pairs", reason=why) for why, n in left_out.items() if n]
    used = {take for side in Protocol(groups, chosen, ()).takes.values() for take in side}
    exclusions += [
        Exclusion(name=take.recording.name, reason=f"No trial can use it on the {take.side} side.")
        for take in takes
        if take not in used
    ]
    return Protocol(groups, chosen, tuple(exclusions), sum(combined.get(s, 1) for s in SIDES))


def _kinds(takes: Sequence[Take], match: Sequence[str]) -> dict[Take, tuple[str, ...]]:
    """The values in which a trial's takes must agree."""
    for column in match:
        lacking = [t.recording.name for t in takes if not t.recording.attributes.get(column)]
        if takes and len(lacking) == len(takes):
            columns = sorted({name for take in takes for name in take.recording.attributes})
            raise Refusal(
                f"The test recordings have no attribute '{column}' to match on. "
                f"They have: {', '.join(columns) or 'none'}."
            )
        if lacking:
            raise Refusal(
                f"'{column}' is empty for {some_of(lacking)}. Fill it in, or choose what trials "
                "are paired by (on the command line, --match none pairs all)."
            )
    return {t: tuple(label_key(t.recording.attributes[column]) for column in match) for t in takes}


def _groups(takes: Sequence[Take], kinds: Mapping[Take, object], size: int) -> list[Group]:
    """Each speaker's sessions, taken `size` at a time around a ring, which uses all equally."""
    if size == 1:
        return [(take,) for take in takes]
    speakers: dict[object, dict[str, list[Take]]] = defaultdict(lambda: defaultdict(list))
    for take in takes:
        speakers[take.recording.speaker, kinds[take]][take.recording.session].append(take)
    groups = {}
    for sessions in (list(each.values()) for each in speakers.values() if len(each) >= size):
        for start in range(len(sessions)):
            ring = (sessions * 2)[start : start + size]
            for turn in range(max(map(len, ring))):
                group = tuple(session[turn % len(session)] for session in ring)
                groups[frozenset(group)] = group
    return list(groups.values())
