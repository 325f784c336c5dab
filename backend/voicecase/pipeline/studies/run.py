"""Running a study. `conduct` does it all; the other steps let workers do shares of it first."""

from collections.abc import Mapping
from dataclasses import dataclass

from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.validation.trials import ScoredTrials
from voicecase.pipeline.design import Design
from voicecase.pipeline.preview import counts_of, warnings_of
from voicecase.pipeline.scoring import describe_exclusions
from voicecase.pipeline.screening import require_distinct_audio
from voicecase.pipeline.studies.cells import Scorer, families
from voicecase.pipeline.studies.layout import (
    AnyExperiment,
    measure,
    measure_share,
    plan,
    roles_of,
)
from voicecase.pipeline.studies.results import StudyCounts, StudyInput, StudyPreview, StudyResult
from voicecase.pipeline.studies.settings import Study
from voicecase.pipeline.versions import software_versions
from voicecase.pipeline.workspace import Workspace


@dataclass(frozen=True)
class Studied:
    result: StudyResult
    trials: Mapping[str, ScoredTrials]


def preview(study: Study) -> StudyPreview:
    try:
        experiment = plan(study).experiment
    except Refusal as refusal:
        return StudyPreview(refusal=str(refusal))
    return StudyPreview(counts=_counts(experiment), warnings=_warnings(study, experiment))


def prepare(study: Study, workspace: Workspace, part: int, parts: int) -> None:
    """Measure one share of the recordings into the cache."""
    with workspace.running() as run:
        measure_share(plan(study), workspace, run, part, parts)


def check(study: Study, workspace: Workspace) -> int:
    """Refuse unsuitable audio before any training, and say how many workers could share that."""
    with workspace.running() as run:
        measured = measure(plan(study), workspace, run)
    require_distinct_audio(measured.facts)
    return len(families(measured.experiment.cells(measured.supply)))


def run_cells(study: Study, workspace: Workspace, part: int, parts: int) -> None:
    """Train and score one share of the cells into the cache."""
    with workspace.running() as run:
        measured = measure(plan(study), workspace, Run(run.threads))
        own = families(measured.experiment.cells(measured.supply))[part::parts]
        scorer = Scorer(measured.for_training, measured.for_test, run)
        scorer.work_through([cell for family in own for cell in family])


def conduct(study: Study, workspace: Workspace) -> Studied:
    planned = plan(study)
    with workspace.running() as run:
        measured = measure(planned, workspace, run)
        require_distinct_audio(measured.facts)
        experiment = measured.experiment
        scorer = Scorer(measured.for_training, measured.for_test, run)
        scorer.work_through(experiment.cells(measured.supply))
        conclusion = experiment.conclude(measured.supply, scorer.scores, run)
    unusable = (describe_exclusions(measured.exclusions),) if measured.exclusions else ()
    exclusions = (*measured.exclusions, *planned.exclusions, *experiment.exclusions)
    inputs = {
        StudyInput(role=role, speaker=r.speaker, session=r.session, name=r.name, sha256=r.sha256)
        for role, recordings in roles_of(planned.study).items()
        for r in recordings
    }
    result = StudyResult(
        settings=study.settings,
        findings=conclusion.findings,
        counts=_counts(experiment),
        warnings=(*_warnings(study, experiment), *unusable),
        exclusions=tuple(dict.fromkeys((*exclusions, *experiment.protocol.exclusions))),
        inputs=tuple(sorted(inputs, key=lambda each: tuple(each.model_dump().values()))),
        versions=software_versions(),
    )
    return Studied(result, conclusion.trials)


def _counts(experiment: AnyExperiment) -> StudyCounts:
    return StudyCounts(
        **counts_of(experiment.train, experiment.protocol).model_dump(),
        development_speakers=experiment.development_speakers,
        trainings=experiment.trainings,
    )


def _warnings(study: Study, experiment: AnyExperiment) -> tuple[str, ...]:
    design = Design((), study.test, (), match=study.settings.match)
    return tuple(dict.fromkeys((*warnings_of(design, experiment.protocol), *experiment.warnings)))
