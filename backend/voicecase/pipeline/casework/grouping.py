"""Validations of a case's own, one for each group of its pairs.

Conditions are inferred from the pair with the most speech, and one system is trained for them. It
is tested at that pair's amounts, and at each lower step that some pair needs. Pairs that do not fit
wait for the next round, whose conditions come from the longest of them. So no pair's LR depends on
a shorter exhibit.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from voicecase.engine.evidence.fit import PITCH
from voicecase.engine.evidence.sharing import Sharing
from voicecase.engine.systems.base import System
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.casework.pairs import Pair, Pairs, Verdicts
from voicecase.pipeline.checks.fit import pitches_at_an_edge
from voicecase.pipeline.comparison.examining import shared_channel
from voicecase.pipeline.design import Design
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.validation.concluding import Tested, Validation, conclude, run_test
from voicecase.pipeline.workspace import Workspace

STEP = 1.6
"""The ratio between one amount of speech and the next. A longer exhibit is scored in pieces."""
NEARLY = 0.95
"""An exhibit with this share of an amount is validated at it."""
MOST_ROUNDS = 8
UNGROUPED = (
    f"The exhibits of this analysis came through more than {MOST_ROUNDS} kinds of channel, and "
    "these fit none that was validated. Analyse them apart."
)


@dataclass(frozen=True)
class Covered:
    """Some pairs, each with its refusal if it has one, and the validation that they come under."""

    design: Design
    validation: Validation | None
    """None where all of them are refused."""
    pairs: Mapping[Pair, str | None]


def design_for(design: Design, pairs: Pairs, pending: Collection[Pair]) -> Design:
    """The design of the next round."""
    places = dict(zip(SIDES, pairs.longest_first(pending)[0], strict=True))
    like = {side: pairs.groups[side][place] for side, place in places.items()}
    labels = [system.label for system in design.systems]
    return replace(
        design,
        like=like,
        amounts={s: dict(zip(labels, pairs.amounts(s, n), strict=True)) for s, n in places.items()},
        combined={side: len(group) for side, group in like.items()},
    )


def cover(
    design: Design, pairs: Pairs, pending: Collection[Pair], workspace: Workspace
) -> Iterator[Covered]:
    """One round. It always settles the longest pair, and leaves out those that need another."""
    design, longest = design_for(design, pairs, pending), pairs.longest_first(pending)[0]
    first = run_test(design, workspace)
    groups: dict[str, tuple[Design, list[Pair]]] = {}
    for pair in pairs.longest_first(pending):
        own = design if pair == longest else _stepped(first, pairs, pair)
        groups.setdefault(key_of(own.amounts, own.combined), (own, []))[1].append(pair)
    for own, members in groups.values():
        tested = first if longest in members else run_test(own, workspace)
        verdicts = pairs.judge(tested.models, members)
        by_sharing: dict[Sharing | None, list[Pair]] = defaultdict(list)
        for pair in members:
            if not verdicts.refusals[pair] or pair == longest:
                both = [] if verdicts.refusals[pair] else verdicts.recordings(pair)
                by_sharing[shared_channel(tested.models, design.sharing, both)].append(pair)
        refused = [
            pair
            for pair in members
            if verdicts.refusals[pair] and pair != longest
            if not _could_fit_later(tested, verdicts, pair, longest)
        ]
        for found, fitting in by_sharing.items():
            taken, refused = [*fitting, *refused], []
            fits, misfits = verdicts.fits(taken), verdicts.pair_misfits(taken)
            validation = conclude(tested, found, workspace, fits, misfits)
            yield Covered(own, validation, {pair: verdicts.refusals[pair] for pair in taken})
        if refused:
            yield Covered(own, None, {pair: verdicts.refusals[pair] for pair in refused})


def step_below(top: float, held: float, system: System) -> float:
    """The highest of the amounts `top`, `top / STEP` and so on that an exhibit nearly holds."""
    amount = top
    while NEARLY * amount > held:
        amount /= STEP
    amount = round(amount, 1) if system.unit == "seconds" else math.floor(amount)
    return max(amount, system.minimum_amount())


def _stepped(first: Tested, pairs: Pairs, pair: Pair) -> Design:
    """Steps go down from what the first test supplied, which may be less than it asked for."""
    design, amounts = first.design, {}
    for side, place in zip(SIDES, pair, strict=True):
        every = zip(
            design.systems, first.models.amounts[side], pairs.amounts(side, place), strict=True
        )
        amounts[side] = {
            system.label: design.amounts[side][system.label]
            if held >= NEARLY * top
            else step_below(top, held, system)
            for system, top, held in every
        }
    combined = {s: len(pairs.groups[s][place]) for s, place in zip(SIDES, pair, strict=True)}
    return replace(design, amounts=amounts, combined=combined)


def _could_fit_later(tested: Tested, verdicts: Verdicts, pair: Pair, longest: Pair) -> bool:
    """Whether conditions inferred from its own exhibits might do. None mends a voice's pitch."""
    inferred, alone = tested.scored.inferred, []
    for side, place, origin in zip(SIDES, pair, longest, strict=True):
        for each in verdicts.examined[side][place]:
            if each.fit.refusal:
                voice = any(c.label == PITCH and c.distance > 1 for c in each.fit.checks)
                alone.append(side in inferred and place != origin and not voice)
    if alone:
        return all(alone)
    voices = (
        pitches_at_an_edge(tested.models, q.pieces.profiles, k.pieces.profiles)
        for q, k in verdicts.recordings(pair)
        if q.pieces and k.pieces
    )
    return len(inferred) == len(SIDES) and not any(voices)
