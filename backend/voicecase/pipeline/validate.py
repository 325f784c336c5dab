"""Training systems and testing them on other speakers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from voicecase.engine.calibration.settings import for_fusion
from voicecase.engine.evidence.sharing import Sharing, degree, finding
from voicecase.engine.run import Run
from voicecase.engine.validation.evaluate import evaluate
from voicecase.engine.validation.metrics import cllr
from voicecase.engine.validation.trials import ScoredTrials, Trials
from voicecase.pipeline.acceptance import verdict_of, weakest
from voicecase.pipeline.archive import Hearing, ValidatedSystem, Validity, build_system
from voicecase.pipeline.calibrating import Calibrated, calibrated, concluded
from voicecase.pipeline.circumstances import gap_range, values_of
from voicecase.pipeline.coverage import fit_arrays, validation_arrays
from voicecase.pipeline.design import MIN_SHARE_OF_AMOUNT, Design
from voicecase.pipeline.examining import Examined, examine, pair_misfit
from voicecase.pipeline.preview import counts_of, warnings_of
from voicecase.pipeline.protocol import Protocol
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import (
    Input,
    SharingResult,
    SideResult,
    SystemResult,
    ValidationResult,
)
from voicecase.pipeline.scoring import Scored, asset_contents, describe_exclusions, score
from voicecase.pipeline.screening import cut_short, in_units
from voicecase.pipeline.versions import software_versions
from voicecase.pipeline.workspace import Workspace


@dataclass(frozen=True)
class Validated:
    result: ValidationResult
    trials: ScoredTrials
    system: ValidatedSystem


def validate(design: Design, workspace: Workspace) -> Validated:
    """Train the design's systems and test them, and test the fit of its exhibits, if it has any.

    The exhibits' voices are not compared.
    """
    scored = score(design, workspace)
    protocol, numbers = scored.protocol, range(len(design.systems))
    with workspace.running() as run:
        hearing = _hearing(scored, run)
        like = [(side, each) for side in SIDES for each in design.like.get(side, ())]
        examined = [examine(hearing, side, recording, run) for side, recording in like]
        found = _sharing(hearing, examined, design.sharing)
        settings = for_fusion(system.calibration for system in design.systems)
        scores = scored.for_calibration
        fused, if_shared = concluded(scores, settings, found, run)
        alone = (
            calibrated(scores, [n], design.systems[n].calibration, found, run) for n in numbers
        )
        systems = tuple(
            _system_result(hearing, number, each.trials)
            for number, each in enumerate(alone if len(numbers) > 1 else [fused])
        )
        trials = _named(protocol, fused)
        evaluation = evaluate(trials)
    same = zip(*(protocol.chosen[side][protocol.pairs.same] for side in SIDES), strict=True)
    validity = Validity(
        systems=systems,
        calibration=fused.calibration,
        shared_calibration=fused.shared_calibration,
        sharing=design.sharing,
        pieces="all",
        margin=scores.margin,
        judged_as=found,
        bounds=evaluation.metrics.bounds or (0, 0),
        shared_bounds=if_shared,
        cllr=cllr(fused.trials),
        verdict=verdict_of(
            evaluation.metrics, weakest(fused.calibration, fused.shared_calibration)
        ),
        sides={side: _side_result(design, scored, side) for side in SIDES},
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
        **validity.model_dump(
            exclude={
                "bounds",
                "shared_bounds",
                "cllr",
                "warnings",
                "pieces",
                "sharing",
                "judged_as",
            }
        ),
        evaluation=evaluation,
        counts=counts_of(scored.train, protocol),
        match=design.paired_by,
        seed=design.seed,
        exclusions=(*scored.exclusions, *cut_short(scored.facts), *protocol.exclusions),
        warnings=(*validity.warnings, *_warnings(design, scored, systems)),
        inputs=_inputs(design),
        fits=tuple(each.fit for each in examined),
        pair_misfits=_pair_misfits(hearing, examined),
        sharing=SharingResult(stated=design.sharing, found=found) if like else None,
    )
    assets = {k: v for system in design.systems for k, v in asset_contents(system, design).items()}
    return Validated(result, trials, build_system(validity, hearing, assets))


def _named(protocol: Protocol, fused: Calibrated) -> ScoredTrials:
    """A fusion's score is its cross-validated natural log LR."""
    trials, places = fused.trials, fused.places
    questioned, known = (np.array(protocol.names(s))[protocol.chosen[s][places]] for s in SIDES)
    score = fused.scores[:, 0] if fused.scores.shape[1] == 1 else trials.log10_lr * np.log(10)
    return ScoredTrials(
        trials.questioned_speaker, trials.known_speaker, trials.log10_lr, questioned, known, score
    )


def _hearing(scored: Scored, run: Run) -> Hearing:
    used = {
        side: [[fact.used for fact in scored.facts[take]] for take in takes]
        for side, takes in scored.protocol.takes.items()
    }
    return Hearing(
        trained=scored.trained,
        amounts={side: np.median(used[side], axis=0).round(2).tolist() for side in SIDES},
        all_pieces=True,
        validation=validation_arrays(scored),
        fit={side: fit_arrays(scored, side, run) for side in SIDES},
        sharing=scored.arrangements.model if scored.arrangements else {},
    )


def _fitting(examined: Sequence[Examined], side: Side) -> list[Examined]:
    return [each for each in examined if each.fit.side == side and not each.fit.refusal]


def _pair_misfits(hearing: Hearing, examined: Sequence[Examined]) -> tuple[str, ...]:
    sides = (_fitting(examined, side) for side in SIDES)
    return tuple(filter(None, (pair_misfit(hearing, *pair) for pair in product(*sides))))


def _sharing(hearing: Hearing, examined: Sequence[Examined], stated: Sharing) -> Sharing | None:
    """What holds for every pair of the exhibits, or else that it is unknown."""
    if not hearing.sharing:
        return None
    questioned, known = (
        [each.pieces.profiles for each in _fitting(examined, side) if each.pieces] for side in SIDES
    )
    found = {finding(degree(hearing.sharing, q, k, stated)) for q in questioned for k in known}
    return found.pop() if len(found) == 1 else "unknown"


def _system_result(hearing: Hearing, number: int, trials: Trials) -> SystemResult:
    system, model = hearing.trained[number].system, hearing.trained[number].model
    return SystemResult(
        name=system.name,
        description=system.description,
        version=system.version,
        settings=system.model_dump(mode="json"),
        choices=system.choices(model),
        unit=system.unit,
        cllr=cllr(trials),
        amounts={side: hearing.amounts[side][number] for side in SIDES},
    )


def _side_result(design: Design, scored: Scored, side: Side) -> SideResult:
    recordings = [take.recording for take in scored.protocol.takes[side]]
    inferred = scored.inferred.get(side)
    return SideResult(
        condition=design.conditions.get(side),
        combined=design.combined.get(side, 1),
        styles=values_of(recordings, "style"),
        languages=values_of(recordings, "language"),
        inferred=inferred.summary if inferred else None,
    )


def _warnings(design: Design, scored: Scored, results: tuple[SystemResult, ...]) -> list[str]:
    warnings = [describe_exclusions(scored.exclusions)] if scored.exclusions else []
    for number, (system, result) in enumerate(zip(design.systems, results, strict=True)):
        for side, takes in scored.protocol.takes.items():
            amount, asked = result.amounts[side], design.amounts.get(side, {}).get(system.name, 0)
            if amount < 0.95 * asked:
                warnings.append(
                    f"The {side} test recordings supply {in_units(amount, system)}, of the "
                    f"{asked:g} asked for. Exhibits are scored in pieces of that amount."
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
