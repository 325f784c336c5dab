"""Whether a design can give a sound validation, and what its test lacked."""

import math
from collections.abc import Sequence

import numpy as np

from voicecase.engine.calibration.cross_validation import require_feasible
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.base import System, calibration_of
from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.checks.population import (
    in_units,
    require_enough_training,
    require_separate_speakers,
)
from voicecase.pipeline.design import MIN_SHARE_OF_AMOUNT, Amounts, Design
from voicecase.pipeline.recording import SIDES, Recording
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.validation.corpus import Corpus
from voicecase.pipeline.validation.protocol import (
    ADVISED_TEST_SPEAKERS,
    MIN_TEST_SPEAKERS,
    Protocol,
)

_RESERVED_LABELS = ("validation", "sharing", "fusion")
"""They name other parts of an archive or a study."""


def require_sound(design: Design, train: Sequence[Utterance], protocol: Protocol) -> None:
    """Rules 1 and 11, and that the design does not contradict itself."""
    require_fusable(design.systems, design.amounts)
    inferred = [condition for condition in design.conditions.values() if condition.inferred]
    if design.sharing == "shared" and design.conditions and len(inferred) < len(SIDES):
        raise Refusal(
            "A shared channel makes any two people sound alike, and is allowed for only where "
            "both conditions are inferred. Infer both, narrowed by what you know."
        )
    require_separate_speakers(design.train, design.test)
    require_enough_trials(protocol, design.systems)
    require_enough_training(train)


def require_fusable(systems: Sequence[System], amounts: Amounts) -> None:
    """There is a system, no two are the same, and each can work with the amounts asked for."""
    distinct = {key_of(system.name, system.model_dump()) for system in systems}
    if not systems or min(len(distinct), len({s.label for s in systems})) < len(systems):
        raise Refusal("Choose one system, or several different ones to fuse.")
    for system in systems:
        if system.label in _RESERVED_LABELS:
            raise Refusal(f"A system cannot be labelled “{system.label}”. Choose another label.")
        for side, own in amounts.items():
            if not own.get(system.label, math.inf) >= system.minimum_amount():
                raise Refusal(
                    f"The {system.label} system needs at least {system.minimum_amount():g} "
                    f"{system.unit} on the {side} side, not {own[system.label]:g}."
                )


def require_enough_trials(
    protocol: Protocol, systems: Sequence[System], who: str = "test speakers", way_out: str = ""
) -> None:
    """Enough speakers have same-speaker trials, and the trials can be calibrated."""
    pairs, sessions = protocol.pairs, protocol.sessions
    if protocol.repeated_speakers < MIN_TEST_SPEAKERS:
        fewer = ", or combine fewer recordings" * (sessions > 2)
        raise Refusal(
            f"{protocol.repeated_speakers} {who} have usable recordings from {sessions} different "
            f"sessions, some for each side, and a test needs at least {MIN_TEST_SPEAKERS}. "
            "A same-speaker trial never stays within one session. "
            + (way_out or f"Add speakers or sessions{fewer}.")
        )
    if pairs.same.all():
        raise Refusal(f"No two {who} agree in what trials are paired by. Pair by less.")
    require_feasible(len(pairs.same), len(pairs.speakers), len(systems), calibration_of(systems))


def design_warnings(
    test: Sequence[Recording], match: Sequence[str], protocol: Protocol
) -> tuple[str, ...]:
    """Of too few test speakers, and of trials that pair men with women."""
    warnings = []
    if protocol.repeated_speakers < ADVISED_TEST_SPEAKERS:
        warnings.append(
            f"Only {protocol.repeated_speakers} test speakers have same-speaker trials. With fewer "
            f"than {ADVISED_TEST_SPEAKERS}, the metrics are uncertain and the likelihood ratio is "
            "capped tightly."
        )
    for column in {"sex", "gender"} - set(match):
        if len({label_key(r.attributes.get(column, "")) for r in test} - {""}) > 1:
            warnings.append(
                f"The test speakers differ in {column}, and trials pair them all. Such trials are "
                f"easy, which raises the ratio. If the questioned speaker's {column} is evident, "
                "select the population by it, or match on it."
            )
    return tuple(sorted(warnings))


def amount_warnings(asked: Amounts, corpus: Corpus, protocol: Protocol) -> list[str]:
    """Of test recordings that hold less speech than was asked for, or than most of them do."""
    warnings, amounts = [], corpus.amounts(protocol)
    for number, system in enumerate(corpus.systems):
        for side, utterances in protocol.utterances.items():
            amount, wanted = amounts[side][system.label], asked.get(side, {}).get(system.label, 0)
            if amount < 0.95 * wanted:
                warnings.append(
                    f"The {side} test recordings supply {in_units(round(amount, 1), system)}, of "
                    f"the {round(wanted, 1):g} asked for. Exhibits are scored in pieces of that "
                    "amount."
                )
            used = np.array([corpus.facts[each][number].used for each in utterances])
            if (short := int((used < MIN_SHARE_OF_AMOUNT * amount).sum())) > len(used) // 4:
                warnings.append(
                    f"{short} of the {len(used)} {side} test recordings hold under "
                    f"{MIN_SHARE_OF_AMOUNT:.0%} of the median {in_units(amount, system)}."
                )
    return list(dict.fromkeys(warnings))
