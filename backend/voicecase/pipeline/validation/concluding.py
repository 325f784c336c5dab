"""A validation in its two stages: the test of its systems, and what is concluded from that."""

from collections.abc import Sequence
from dataclasses import dataclass

from voicecase.engine.evidence.sharing import Sharing
from voicecase.engine.run import Run
from voicecase.engine.systems.base import calibration_of
from voicecase.engine.systems.registry import SystemSettings
from voicecase.engine.validation.evaluate import evaluate
from voicecase.engine.validation.metrics import cllr
from voicecase.engine.validation.trials import ScoredTrials, Trials
from voicecase.pipeline.checks.acceptance import verdict_of, weakest
from voicecase.pipeline.checks.circumstances import gap_range, values_of
from voicecase.pipeline.checks.design import amount_warnings, design_warnings
from voicecase.pipeline.checks.population import cut_short
from voicecase.pipeline.checks.voices import population_warnings
from voicecase.pipeline.design import Design
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import (
    Exclusion,
    Fit,
    SharingResult,
    SideResult,
    SystemResult,
    ValidationResult,
    inputs_of,
)
from voicecase.pipeline.validation.archive import (
    CalibratedSystem,
    Models,
    SystemDescription,
    build_system,
)
from voicecase.pipeline.validation.calibrating import calibrated, concluded
from voicecase.pipeline.validation.corpus import asset_contents
from voicecase.pipeline.validation.coverage import fit_arrays, validation_arrays
from voicecase.pipeline.validation.preview import counts_of
from voicecase.pipeline.validation.scoring import Scored, score
from voicecase.pipeline.validation.voices import doubted, voice_check
from voicecase.pipeline.versions import software_versions
from voicecase.pipeline.workspace import Workspace


@dataclass(frozen=True)
class Tested:
    """Systems that are trained and scored. Exhibits can now be examined with `models`."""

    design: Design
    scored: Scored
    models: Models
    doubted: tuple[Exclusion, ...]


@dataclass(frozen=True)
class Validation:
    """What a test showed, its trials, and the system that a case can then use."""

    result: ValidationResult
    trials: ScoredTrials
    system: CalibratedSystem


def run_test(design: Design, workspace: Workspace) -> Tested:
    """Train and score, and learn what the test covers."""
    scored = score(design, workspace)
    with workspace.running() as run:
        models = _models(scored, run)
        return Tested(design, scored, models, doubted(scored, models.voices, run))


def conclude(
    tested: Tested,
    found: Sharing | None,
    workspace: Workspace,
    fits: Sequence[Fit] = (),
    pair_misfits: Sequence[str] = (),
) -> Validation:
    """Calibrate, and judge on the trials that share a channel or do not, as `found` has it."""
    design, scored, models = tested.design, tested.scored, tested.models
    corpus, protocol, numbers = scored.corpus, scored.protocol, range(len(design.systems))
    with workspace.running() as run:
        settings, scores = calibration_of(design.systems), scored.scores
        fused, if_shared = concluded(scores, settings, found, run)
        alone = (
            calibrated(scores, [n], design.systems[n].calibration, found, run) for n in numbers
        )
        systems = tuple(
            _system_result(models, number, each.trials)
            for number, each in enumerate(alone if len(numbers) > 1 else [fused])
        )
        trials = protocol.named(fused.scores, fused.trials.log10_lr, fused.places)
        evaluation = evaluate(trials)
    same = zip(*(protocol.chosen[side][protocol.pairs.same] for side in SIDES), strict=True)
    description = SystemDescription(
        systems=systems,
        calibration=fused.calibration,
        shared_calibration=fused.shared_calibration,
        sharing=design.sharing,
        pieces="all",
        folds=len(models.trained[0].models),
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
        warnings=design_warnings(design.test, design.paired_by, protocol),
        versions=software_versions(),
    )
    result = ValidationResult(
        **description.model_dump(
            exclude={
                "bounds",
                "shared_bounds",
                "cllr",
                "warnings",
                "pieces",
                "sharing",
                "judged_as",
                "folds",
            }
        ),
        evaluation=evaluation,
        counts=counts_of(scored.train, protocol),
        match=design.paired_by,
        seed=design.seed,
        exclusions=(*corpus.exclusions, *cut_short(corpus.facts), *protocol.exclusions),
        warnings=(
            *description.warnings,
            *corpus.warnings,
            *amount_warnings(design.amounts, corpus, protocol),
            *population_warnings(tested.doubted),
        ),
        doubted=tested.doubted,
        inputs=inputs_of({"train": design.train, "test": design.test}),
        fits=tuple(fits),
        pair_misfits=tuple(pair_misfits),
        sharing=SharingResult(stated=design.sharing, found=found) if design.like else None,
    )
    assets = asset_contents(design.systems, design.assets)
    return Validation(result, trials, build_system(description, models, assets))


def _models(scored: Scored, run: Run) -> Models:
    amounts, both = scored.corpus.amounts(scored.protocol), scored.scores.arrangements
    return Models(
        trained=scored.trained,
        amounts={side: list(amounts[side].values()) for side in SIDES},
        all_pieces=True,
        validation=validation_arrays(scored),
        fit={side: fit_arrays(scored, side, run) for side in SIDES},
        sharing=both.model if both else {},
        voices={side: own for side in SIDES if (own := voice_check(scored, side, run))},
    )


def _system_result(models: Models, number: int, trials: Trials) -> SystemResult:
    system, model = models.trained[number].system, models.trained[number].models[0]
    return SystemResult(
        **dict(SystemSettings.of(system)),
        description=system.description,
        version=system.version,
        choices=system.choices(model),
        unit=system.unit,
        cllr=cllr(trials),
        amounts={side: models.amounts[side][number] for side in SIDES},
    )


def _side_result(design: Design, scored: Scored, side: Side) -> SideResult:
    recordings = [utterance.recording for utterance in scored.protocol.utterances[side]]
    inferred = scored.inferred.get(side)
    return SideResult(
        condition=design.conditions.get(side),
        combined=design.combined.get(side, 1),
        styles=values_of(recordings, "style"),
        languages=values_of(recordings, "language"),
        inferred=inferred.summary if inferred else None,
    )
