"""A case's likelihood ratio, from a validated system."""

from collections.abc import Sequence

import numpy as np

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.calibration.model import Calibration, calibrate
from voicecase.engine.errors import Refusal
from voicecase.engine.evidence.typicality import profile, unlikeness
from voicecase.engine.evidence.verbal import format_lr
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech
from voicecase.engine.validation.trials import SpeakerPairs
from voicecase.pipeline.acceptance import require_usable
from voicecase.pipeline.archive import ValidatedSystem
from voicecase.pipeline.circumstances import differences
from voicecase.pipeline.design import MIN_SHARE_OF_AMOUNT
from voicecase.pipeline.exhibits import (
    Exhibit,
    read_exhibits,
    require_combinable,
    require_outside_population,
)
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.results import AmountUsed, Comparison, ExhibitUse
from voicecase.pipeline.screening import in_units
from voicecase.pipeline.versions import software_versions
from voicecase.pipeline.workspace import Workspace


def compare(
    system: ValidatedSystem,
    questioned: Sequence[Recording],
    known: Sequence[Recording],
    workspace: Workspace,
) -> Comparison:
    """Several recordings on a side are combined, as the validation combined them."""
    validity = system.validity
    recordings: dict[Side, Sequence[Recording]] = {"questioned": questioned, "known": known}
    # An archive of version 0.1.0 holds the trials' scores, but not their spreads.
    fitted = validity.calibration.with_spreads_of(system.validation["trial_scores"])
    require_usable(validity.verdict, validity.cllr, fitted)
    for side in SIDES:
        require_combinable(recordings[side])
        if len(recordings[side]) != validity.sides[side].combined:
            raise Refusal(
                f"This validation is for {validity.sides[side].combined} {side} recording(s) at a "
                f"time, not {len(recordings[side])}. Start an analysis that mirrors the case."
            )
    exhibits = read_exhibits(questioned, known, workspace)
    trained_on = system.validation["train_sha256"].astype(str).tolist()
    require_outside_population([*questioned, *known], trained_on)
    numbers = range(len(system.trained))
    cuts = [[validated_part(system, number, each) for each in exhibits] for number in numbers]
    with workspace.running() as run:
        scores = np.array([_score(system, n, cuts[n], len(questioned), run) for n in numbers])
        calibration, notes = _calibration(system, [*questioned, *known])
    unbounded = float(calibration.log10_lr(scores))
    if not np.isfinite(unbounded):
        raise Refusal("These recordings give no finite score. Check that they hold speech.")
    capped = min(max(unbounded, validity.bounds[0]), validity.bounds[1])
    uses = [_use(system, each, [cut[n] for cut in cuts]) for n, each in enumerate(exhibits)]
    notes += _notes(system, uses)
    if capped != unbounded:
        notes.append(
            f"The ratio of {format_lr(unbounded)} was capped at {format_lr(capped)}, the furthest "
            "that the validation data support."
        )
    return Comparison(
        log10_lr=capped,
        log10_lr_unbounded=unbounded,
        bounds=validity.bounds,
        scores={each.name: score for each, score in zip(validity.systems, scores, strict=True)},
        exhibits=tuple(uses),
        notes=tuple(dict.fromkeys(notes)),
        differences=differences(recordings, validity.sides, validity.gap_days),
        system_sha256=system.sha256,
        versions=software_versions(),
    )


def validated_part(validated: ValidatedSystem, number: int, exhibit: Exhibit) -> Speech:
    """The exhibit cut to one system's validated amount, if the validation speaks for it."""
    side, recording, speech = exhibit
    system = validated.trained[number].system
    needed, held = validated.validity.systems[number].amounts[side], system.amount(speech)
    if held < max(MIN_SHARE_OF_AMOUNT * needed, system.minimum_amount()):
        raise Refusal(
            f"{recording.name} has {in_units(held, system)}; this validation is for {needed:g} on "
            f"the {side} side, and needs at least {MIN_SHARE_OF_AMOUNT:.0%} of that. Mark more "
            f"speech, or validate for a smaller amount. {system.amount_hint()}".strip()
        )
    cut = system.cut(speech, needed)
    profiles = validated.validation[f"{side}_profiles"][:, number]
    if reason := unlikeness(profile(cut.waveform, cut.active), profiles):
        raise Refusal(
            f"{recording.name} is unlike every {side} recording of the validation: {reason}. The "
            "validation says nothing about such a recording. Check its side, channel and marking, "
            "or validate under conditions like its own."
        )
    return cut


def represent(
    validated: ValidatedSystem, number: int, cuts: Sequence[Speech], run: Run
) -> list[Arrays]:
    system, model = validated.trained[number].system, validated.trained[number].model
    measurements = list(run.map(lambda cut: system.measure(cut, for_training=False), cuts))
    return system.represent(model, measurements, run)


def _score(
    validated: ValidatedSystem, number: int, cuts: Sequence[Speech], questioned: int, run: Run
) -> Floats:
    both, trained = represent(validated, number, cuts, run), validated.trained[number]
    return trained.system.score(trained.model, both[:questioned], both[questioned:], run).mean()


def _calibration(
    system: ValidatedSystem, exhibits: Sequence[Recording]
) -> tuple[Calibration, list[str]]:
    """The validation's, less the trials of any test speaker whose recording is an exhibit."""
    calibration, arrays = system.validity.calibration, system.validation
    tested = np.isin(arrays["test_sha256"], [exhibit.sha256.encode() for exhibit in exhibits])
    if not tested.any():
        return calibration, []
    others = ~np.isin(arrays["trial_speakers"], arrays["test_speaker"][tested]).any(axis=0)
    pairs = SpeakerPairs(*arrays["trial_speakers"][:, others].astype(str))
    note = (
        "An exhibit is one of the validation's own test recordings, so the LR was calibrated "
        "without that speaker's trials. In casework, the suspect must be outside the population."
    )
    refitted = calibrate(arrays["trial_scores"][others], pairs, calibration.settings)
    require_usable(system.validity.verdict, system.validity.cllr, refitted)
    return refitted, [note]


def _use(validated: ValidatedSystem, exhibit: Exhibit, cuts: Sequence[Speech]) -> ExhibitUse:
    side, recording, speech = exhibit
    systems = [each.system for each in validated.trained]
    return ExhibitUse(
        name=recording.name,
        side=side,
        sha256=recording.sha256,
        channel=recording.channel,
        regions=recording.regions,
        amounts=tuple(
            AmountUsed(system=s.name, unit=s.unit, available=s.amount(speech), used=s.amount(cut))
            for s, cut in zip(systems, cuts, strict=True)
        ),
    )


def _notes(validated: ValidatedSystem, uses: Sequence[ExhibitUse]) -> list[str]:
    notes = [
        f"{use.name} was cut to its first {in_units(amount.used, trained.system)}, of "
        f"{round(amount.available, 1):g}: the amount that was validated."
        for use in uses
        for amount, trained in zip(use.amounts, validated.trained, strict=True)
        if amount.used < amount.available
    ]
    return notes + [
        f"{result.combined} {side} recordings were combined by averaging their scores, as in the "
        "validation."
        for side, result in validated.validity.sides.items()
        if result.combined > 1
    ]
