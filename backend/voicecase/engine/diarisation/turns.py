"""From a recording to its speakers' turns. A pure turn matters more than a complete one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.audio.segments import Segment, merged
from voicecase.engine.settings import Frozen

NOBODY = 0
LEAST_MARGIN = 0.08
_LONGEST_PAUSE_S = 0.5


@dataclass(frozen=True)
class Heard:
    """What the networks made of a recording. Every proposal for it follows from this."""

    stretches: Sequence[Segment]
    """In order. Each is thought to hold one voice."""
    overlaps: Sequence[Segment]
    embeddings: Floats
    links: Floats = field(default_factory=lambda: np.zeros((0, 4)))
    """As in `Stretches`."""

    @cached_property
    def durations_s(self) -> Floats:
        return np.array([each.duration_s for each in self.stretches])

    def arrays(self) -> Arrays:
        """As it is stored."""
        times = {name: [s[:2] for s in getattr(self, name)] for name in ("stretches", "overlaps")}
        return {
            **{n: np.array(own) for n, own in times.items()},
            "embeddings": self.embeddings,
            "links": self.links,
        }

    @classmethod
    def of(cls, arrays: Arrays) -> "Heard":
        """From `arrays`."""
        own = ([Segment(*ends) for ends in arrays[n].tolist()] for n in ("stretches", "overlaps"))
        return cls(next(own), next(own), arrays["embeddings"], arrays["links"])


class Lanes(Frozen):
    """Whose each stretch is. Speakers are numbered from 1, and keep their numbers."""

    speakers: tuple[int, ...] = ()
    """`NOBODY` where a person has left it out."""
    margins: tuple[float, ...] = ()
    settled: tuple[bool, ...] = ()
    """A person has decided it."""
    corrections: int = 0
    fresh_moves: int = 0
    """Since the rest was last proposed."""

    @property
    def given(self) -> list[int]:
        """`speakers`, with the doubtful stretches given to nobody too."""
        every = zip(self.speakers, self.margins, self.settled, strict=True)
        return [own if sure or margin >= LEAST_MARGIN else NOBODY for own, margin, sure in every]


@dataclass(frozen=True)
class Turns:
    """Who speaks when, and what was left out."""

    turns: tuple[Segment, ...]
    """In order, labelled speaker1, speaker2 and so on. No two overlap."""
    overlaps: tuple[Segment, ...]
    doubtful: tuple[Segment, ...]
    """Speech that is nearly as like one speaker as another."""

    def of(self, speaker: int) -> list[Segment]:
        """One speaker's."""
        return [each for each in self.turns if each.label == _label(speaker)]


def turns_of(heard: Heard, lanes: Lanes) -> Turns:
    """A speaker's stretches become one turn across a short pause, but never across other speech."""
    every = [
        stretch._replace(label=_label(speaker))
        for stretch, speaker in zip(heard.stretches, lanes.given, strict=True)
    ]
    turns: list[Segment] = []
    for each in sorted([*every, *heard.overlaps]):
        last = turns[-1] if turns else None
        if last and last.label == each.label and each.start_s - last.end_s <= _LONGEST_PAUSE_S:
            turns[-1] = last._replace(end_s=each.end_s)
        else:
            turns.append(each)
    doubtful = merged(each for each in every if not each.label)
    return Turns(tuple(each for each in turns if each.label), tuple(heard.overlaps), doubtful)


def _label(speaker: int) -> str:
    return "" if speaker == NOBODY else f"speaker{speaker}"
