"""Running a study. `conduct` does it all; the other steps let workers do shares of it first."""

from collections.abc import Mapping
from dataclasses import dataclass

from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.validation.trials import ScoredTrials
from voicecase.pipeline.checks.design import design_warnings
from voicecase.pipeline.checks.population import cut_short, require_distinct_audio
from voicecase.pipeline.results import inputs_of
from voicecase.pipeline.studies.layout import (
    AnyExperiment,
    measure,
    measure_share,
    plan,
    roles_of,
)
from voicecase.pipeline.studies.results import StudyCounts, StudyPreview, StudyResult
from voicecase.pipeline.studies.settings import Study
from voicecase.pipeline.studies.trainings import Scorer, families
from voicecase.pipeline.validation.preview import counts_of
from voicecase.pipeline.versions import software_versions
from voicecase.pipeline.workspace import Workspace


@dataclass(frozen=True)
class Studied:
    """A study's result, and its trials by name."""

    result: StudyResult
    trials: Mapping[str, ScoredTrials]


def preview(study: Study) -> StudyPreview:
    """A study's counts and warnings, before any audio is read."""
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
        experiment, corpus = measure(plan(study), workspace, run)
    require_distinct_audio(corpus.facts)
    return len(families(experiment.trainings()))


def run_trainings(study: Study, workspace: Workspace, part: int, parts: int) -> None:
    """Train and score one share of the trainings into the cache."""
    with workspace.running() as run:
        experiment, corpus = measure(plan(study), workspace, Run(run.threads))
        own = families(experiment.trainings())[part::parts]
        scorer = Scorer(corpus, run)
        scorer.work_through([training for family in own for training in family])


def conduct(study: Study, workspace: Workspace) -> Studied:
    """Measure, train and score all that a study needs, and conclude it."""
    planned = plan(study)
    with workspace.running() as run:
        experiment, corpus = measure(planned, workspace, run)
        require_distinct_audio(corpus.facts)
        scorer = Scorer(corpus, run)
        scorer.work_through(experiment.trainings())
        conclusion = experiment.conclude(scorer.scores, run)
    unusable = (*corpus.exclusions, *cut_short(corpus.facts))
    exclusions = (*unusable, *planned.exclusions, *experiment.exclusions)
    result = StudyResult(
        settings=study.settings,
        findings=conclusion.findings,
        counts=_counts(experiment),
        warnings=(*_warnings(study, experiment), *corpus.warnings),
        exclusions=tuple(dict.fromkeys((*exclusions, *experiment.protocol.exclusions))),
        inputs=inputs_of(roles_of(planned.study)),
        versions=software_versions(),
    )
    return Studied(result, conclusion.trials)


def _counts(experiment: AnyExperiment) -> StudyCounts:
    return StudyCounts(
        **counts_of(experiment.train, experiment.protocol).model_dump(),
        development_speakers=experiment.development_speakers,
        trainings=experiment.training_count,
    )


def _warnings(study: Study, experiment: AnyExperiment) -> tuple[str, ...]:
    general = design_warnings(study.test, study.settings.match, experiment.protocol)
    return tuple(dict.fromkeys((*general, *experiment.warnings)))
