"""Validations that are made once for a kind of case, and which of them speaks for a pair."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TypeAlias

import numpy as np

from voicecase.pipeline.casework.grouping import NEARLY, STEP
from voicecase.pipeline.casework.pairs import Pair, Pairs
from voicecase.pipeline.design import Amounts, Design
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import Fit, SharingResult
from voicecase.pipeline.validation.archive import CalibratedSystem
from voicecase.pipeline.validation.concluding import Validation, conclude, run_test
from voicecase.pipeline.workspace import Workspace

SpeechSpan: TypeAlias = tuple[float, float]
"""The least and the most seconds of speech."""


def amounts_over(span: SpeechSpan) -> list[float]:
    """From the most to the least, in equal ratios of `STEP` or less."""
    steps = math.ceil(math.log(span[1] / span[0]) / math.log(STEP) - 1e-9)
    return np.geomspace(span[1], span[0], steps + 1).round(1).tolist()


def method_design(design: Design, ranges: Mapping[Side, SpeechSpan]) -> Design:
    """The design at the top of the ranges."""
    return _at(design, [ranges[side][1] for side in SIDES])


def validate_over(
    design: Design, ranges: Mapping[Side, SpeechSpan], workspace: Workspace
) -> Iterator[tuple[Amounts, Validation]]:
    """At every pair of amounts. Ranges end at what the test recordings supply.

    Unless the design states it, each is judged on trials with a shared channel and without.
    """
    first = run_test(method_design(design, ranges), workspace)
    ladders = []
    for side in SIDES:
        supplied = min(first.models.amounts[side])
        lower = amounts_over((min(ranges[side][0], supplied), supplied))[1:]
        ladders.append([ranges[side][1], *lower])
    for place, amounts in enumerate(product(*ladders)):
        tested = run_test(_at(design, amounts), workspace) if place else first
        judged_as = design.sharing if tested.models.sharing else None
        made = conclude(tested, judged_as, workspace)
        sharing = SharingResult(stated=design.sharing, found=judged_as, of_method=True)
        result = made.result.model_copy(update={"sharing": sharing})
        yield tested.design.amounts, replace(made, result=result)


def _at(design: Design, seconds: Sequence[float]) -> Design:
    labels = [system.label for system in design.systems]
    amounts = {s: dict.fromkeys(labels, own) for s, own in zip(SIDES, seconds, strict=True)}
    return replace(design, amounts=amounts)


@dataclass(frozen=True)
class Offered:
    """One of a method's usable validations."""

    amounts: Mapping[Side, float]
    load: Callable[[], CalibratedSystem]


@dataclass(frozen=True)
class Served:
    """Some pairs, each with its refusal if it has one, under the validation at a place."""

    place: int | None
    """None for pairs with too little speech for any."""
    pairs: Mapping[Pair, str | None]
    fits: Sequence[Fit] = ()


def serve(offered: Sequence[Offered], pairs: Pairs, pending: Collection[Pair]) -> Iterator[Served]:
    """Give each pair the validation with the most speech that it holds, and test its fit."""
    by_place: dict[int | None, list[Pair]] = defaultdict(list)
    for pair in sorted(pending):
        held = {s: min(pairs.amounts(s, place)) for s, place in zip(SIDES, pair, strict=True)}
        able = [
            place
            for place, each in enumerate(offered)
            if all(held[side] >= NEARLY * each.amounts[side] for side in SIDES)
        ]
        best = max(able, key=lambda n: [offered[n].amounts[side] for side in SIDES], default=None)
        by_place[best].append(pair)
    if too_short := by_place.pop(None, None):
        yield Served(None, {pair: _too_little(offered, pairs, pair) for pair in too_short})
    for place in sorted(n for n in by_place if n is not None):
        verdicts = pairs.judge(offered[place].load().models, by_place[place])
        yield Served(place, verdicts.refusals, verdicts.fits(by_place[place]))


def _too_little(offered: Sequence[Offered], pairs: Pairs, pair: Pair) -> str:
    def said(side: Side, place: int) -> str:
        name, held = pairs.groups[side][place][0].title, min(pairs.amounts(side, place))
        least = min(each.amounts[side] for each in offered)
        return f"{name} has {held:.1f} s, where the method starts at {least:g}"

    both = "; ".join(said(side, place) for side, place in zip(SIDES, pair, strict=True))
    return f"No validation of the method is for so little speech. {both}."
