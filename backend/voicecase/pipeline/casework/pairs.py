"""A case's pairs of exhibits, and what is known of them before any validation."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, product
from typing import Any, TypeAlias

import numpy as np

from voicecase.engine.audio.fingerprint import Fingerprint, find_copies
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.base import System
from voicecase.pipeline.checks.exhibits import (
    require_different,
    require_measurable,
    require_other_sessions,
)
from voicecase.pipeline.comparison.examining import Examined, examine_all, unfit_together
from voicecase.pipeline.comparison.matrix import Group
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.results import Fit
from voicecase.pipeline.speech.exhibits import exhibit_amounts, exhibit_fingerprint
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.validation.archive import Models
from voicecase.pipeline.workspace import Workspace

Pair: TypeAlias = tuple[int, int]
"""The places of a questioned group and of a known one."""


@dataclass(frozen=True)
class Verdicts:
    """How one validation takes some pairs."""

    examined: Mapping[Side, Mapping[int, Sequence[Examined]]]
    refusals: Mapping[Pair, str | None]

    def recordings(self, pair: Pair) -> list[tuple[Examined, Examined]]:
        """Each of its questioned recordings with each known one."""
        return list(product(self.examined["questioned"][pair[0]], self.examined["known"][pair[1]]))

    def fits(self, pairs: Collection[Pair]) -> list[Fit]:
        """Of the exhibits in these pairs."""
        sides = ((side, sorted({pair[n] for pair in pairs})) for n, side in enumerate(SIDES))
        return [e.fit for side, own in sides for place in own for e in self.examined[side][place]]

    def pair_misfits(self, pairs: Collection[Pair]) -> list[str]:
        """The refusals that no exhibit draws by itself."""
        own = {each.refusal for each in self.fits(pairs)}
        return [why for pair in sorted(pairs) if (why := self.refusals[pair]) and why not in own]


class Pairs:
    """Every questioned group against every known one. A group's recordings are combined."""

    def __init__(
        self,
        groups: Mapping[Side, Sequence[Group]],
        systems: Sequence[System],
        workspace: Workspace,
    ) -> None:
        """Reads each exhibit. A damaged file raises a refusal, and too little speech does not."""
        self.groups, self._systems, self._workspace = groups, systems, workspace
        self.exhibits = [each for side in SIDES for group in groups[side] for each in group]
        places = iter(range(len(self.exhibits)))
        self._places = {s: [[next(places) for _ in group] for group in groups[s]] for s in SIDES}
        with workspace.running() as run:
            read = list(run.map(self._read, self.exhibits, "Reading the exhibits"))
        self.fingerprints, self._held = [each for each, _ in read], [held for _, held in read]
        self._copies = set(find_copies(self.fingerprints))

    def amounts(self, side: Side, place: int) -> list[float]:
        """For each system, the least that a recording of that group holds."""
        return np.min([self._held[n] for n in self._places[side][place]], axis=0).tolist()

    def refusal(self, pair: Pair) -> str | None:
        """Why no validation could serve it."""
        places = [*self._places["questioned"][pair[0]], *self._places["known"][pair[1]]]
        try:
            for place in places:
                if isinstance(held := self._held[place], str):
                    return held
            require_different({n: self.exhibits[n] for n in places}, self._copies)
            require_other_sessions(
                self.groups["questioned"][pair[0]], self.groups["known"][pair[1]]
            )
        except Refusal as refusal:
            return str(refusal)
        return None

    def longest_first(self, pairs: Iterable[Pair]) -> list[Pair]:
        """In an order that follows from the audio alone."""

        @cache
        def rank(side: Side, place: int) -> tuple[list[float], list[str]]:
            sources = [Utterance(each, side).source for each in self.groups[side][place]]
            return [-amount for amount in self.amounts(side, place)], sources

        return sorted(pairs, key=lambda pair: (rank("questioned", pair[0]), rank("known", pair[1])))

    def judge(self, models: Models, pairs: Collection[Pair]) -> Verdicts:
        """Test the fit of these pairs. No voice is scored against another."""
        places = {side: sorted({pair[n] for pair in pairs}) for n, side in enumerate(SIDES)}
        listed = [(s, each) for s in SIDES for place in places[s] for each in self.groups[s][place]]
        found = iter(examine_all(models, listed, self._workspace))
        examined = {
            s: {n: [next(found) for _ in self.groups[s][n]] for n in places[s]} for s in SIDES
        }
        refusals: dict[Pair, str | None] = {}
        verdicts = Verdicts(examined, refusals)
        for pair in pairs:
            both = verdicts.recordings(pair)
            alone = (each.fit.refusal for two in both for each in two)
            together = (unfit_together(models, *two) for two in both)
            refusals[pair] = next(filter(None, chain(alone, together)), None)
        return verdicts

    def _read(self, exhibit: Recording) -> tuple[Fingerprint, Any]:
        """Its fingerprint, and its amounts or else why it cannot be used."""
        kept = self._workspace.exhibit_cache
        own = exhibit_fingerprint(exhibit, kept)
        try:
            if exhibit.further:
                parts = [exhibit_fingerprint(part, kept) for part in exhibit.parts]
                require_different(dict(enumerate(exhibit.parts)), find_copies(parts))
            held = exhibit_amounts(exhibit, self._systems, kept)
            require_measurable(exhibit, self._systems, held)
        except Refusal as refusal:
            return own, str(refusal)
        return own, held
