"""Training systems and testing them on other speakers."""

from dataclasses import dataclass
from statistics import median

import numpy as np

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.calibration.cross_validation import cross_validated_log10_lr
from voicecase.engine.calibration.model import calibrate
from voicecase.engine.calibration.settings import CalibrationSettings, for_fusion
from voicecase.engine.run import Run
from voicecase.engine.validation.evaluate import evaluate
from voicecase.engine.validation.metrics import cllr
from voicecase.engine.validation.trials import ScoredTrials, Trials
from voicecase.pipeline.acceptance import verdict_of
from voicecase.pipeline.archive import ValidatedSystem, Validity, build_system
from voicecase.pipeline.circumstances import gap_range, values_of
from voicecase.pipeline.design import MIN_SHARE_OF_AMOUNT, Design
from voicecase.pipeline.preview import counts_of, warnings_of
from voicecase.pipeline.protocol import Protocol
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import Input, SideResult, SystemResult, ValidationResult
from voicecase.pipeline.scoring import Scored, asset_contents, describe_exclusions, score
from voicecase.pipeline.screening import in_units
from voicecase.pipeline.versions import software_versions
from voicecase.pipeline.workspace import Workspace


@dataclass(frozen=True)
class Validated:
    result: ValidationResult
    trials: ScoredTrials
    system: ValidatedSystem


def validate(design: Design, workspace: Workspace) -> Validated:
    scored = score(design, workspace)
    protocol, settings = scored.protocol, for_fusion(s.calibration for s in design.systems)
    with workspace.running() as run:
        trials = calibrated_trials(protocol, scored.scores, settings, run)
        systems = tuple(_system_result(scored, n, trials, run) for n in range(len(design.systems)))
        calibration = calibrate(scored.scores, trials, settings)
        evaluation = evaluate(trials)
    same = zip(*(protocol.chosen[side][trials.same] for side in SIDES), strict=True)
    validity = Validity(
        systems=systems,
        calibration=calibration,
        bounds=evaluation.metrics.bounds or (0, 0),
        cllr=cllr(trials),
        verdict=verdict_of(evaluation.metrics, calibration),
        sides={side: _side_result(design, protocol, side) for side in SIDES},
        gap_days=gap_range(
            (one.recording, other.recording)
            for questioned, known in same
            for one in protocol.groups["questioned"][questioned]
            for other in protocol.groups["known"][known]
        ),
        warnings=warnings_of(design, protocol),
        versions=software_versions(),
    )
    result = ValidationResult(
        **validity.model_dump(exclude={"bounds", "cllr", "warnings"}),
        evaluation=evaluation,
        counts=counts_of(scored.train, protocol),
        match=tuple(design.match),
        seed=design.seed,
        exclusions=scored.exclusions + protocol.exclusions,
        warnings=(*validity.warnings, *_warnings(design, scored, systems)),
        inputs=_inputs(design),
    )
    assets = {k: v for system in design.systems for k, v in asset_contents(system, design).items()}
    system = build_system(validity, scored.trained, _validation_arrays(scored), assets)
    return Validated(result, trials, system)


def calibrated_trials(
    protocol: Protocol, scores: Floats, settings: CalibrationSettings, run: Run
) -> ScoredTrials:
    """A fusion's score is its cross-validated natural log LR."""
    pairs = protocol.pairs
    log10_lr = cross_validated_log10_lr(scores, pairs, settings, run)
    questioned, known = (np.array(protocol.names(side))[protocol.chosen[side]] for side in SIDES)
    fused = scores[:, 0] if scores.shape[1] == 1 else log10_lr * np.log(10)
    return ScoredTrials(
        pairs.questioned_speaker, pairs.known_speaker, log10_lr, questioned, known, fused
    )


def _system_result(scored: Scored, number: int, trials: Trials, run: Run) -> SystemResult:
    system, model = scored.trained[number].system, scored.trained[number].model
    if len(scored.trained) > 1:
        trials = calibrated_trials(
            scored.protocol, scored.scores[:, [number]], system.calibration, run
        )
    return SystemResult(
        name=system.name,
        description=system.description,
        version=system.version,
        settings=system.model_dump(mode="json"),
        choices=system.choices(model),
        unit=system.unit,
        cllr=cllr(trials),
        amounts={
            side: round(median(scored.facts[take][number].used for take in takes), 2)
            for side, takes in scored.protocol.takes.items()
        },
    )


def _side_result(design: Design, protocol: Protocol, side: Side) -> SideResult:
    recordings = [take.recording for take in protocol.takes[side]]
    return SideResult(
        condition=design.conditions.get(side),
        combined=design.combined.get(side, 1),
        styles=values_of(recordings, "style"),
        languages=values_of(recordings, "language"),
    )


def _warnings(design: Design, scored: Scored, results: tuple[SystemResult, ...]) -> list[str]:
    warnings = [describe_exclusions(scored.exclusions)] if scored.exclusions else []
    for number, (system, result) in enumerate(zip(design.systems, results, strict=True)):
        for side, takes in scored.protocol.takes.items():
            amount, asked = result.amounts[side], design.amounts.get(side, {}).get(system.name, 0)
            if amount < 0.95 * asked:
                warnings.append(
                    f"The {side} test recordings supply {in_units(amount, system)}, of the "
                    f"{asked:g} asked for. Exhibits are cut to the same amount."
                )
            used = np.array([scored.facts[take][number].used for take in takes])
            if (short := int((used < MIN_SHARE_OF_AMOUNT * amount).sum())) > len(takes) // 4:
                warnings.append(
                    f"{short} of the {len(takes)} {side} test recordings hold under "
                    f"{MIN_SHARE_OF_AMOUNT:.0%} of the median {in_units(amount, system)}."
                )
    return list(dict.fromkeys(warnings))


def _inputs(design: Design) -> tuple[Input, ...]:
    rows = {
        (role, r.speaker, r.session, r.name, r.sha256)
        for role, recordings in (("train", design.train), ("test", design.test))
        for r in recordings
    }
    names = ("role", "speaker", "session", "name", "sha256")
    return tuple(Input.model_validate(dict(zip(names, row, strict=True))) for row in sorted(rows))


def _validation_arrays(scored: Scored) -> Arrays:
    pairs, takes = scored.protocol.pairs, scored.protocol.takes
    tested = [take.recording for side in SIDES for take in takes[side]]
    return {
        "train_sha256": np.array([take.recording.sha256 for take in scored.train], "S64"),
        "test_sha256": np.array([recording.sha256 for recording in tested], "S64"),
        "test_speaker": np.searchsorted(pairs.speakers, [each.speaker for each in tested]),
        "trial_speakers": np.array(pairs.speaker_numbers, np.int32),
        "trial_scores": scored.scores,
        **{
            f"{side}_profiles": np.array(
                [[fact.profile for fact in scored.facts[take]] for take in takes[side]]
            )
            for side in SIDES
        },
    }
