"""From a study to its experiment: choose the utterances, measure them, and lay them out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System
from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.checks.design import require_fusable
from voicecase.pipeline.checks.population import (
    require_separate_speakers,
    some_of,
)
from voicecase.pipeline.recording import SIDES, Recording
from voicecase.pipeline.results import Exclusion, Role
from voicecase.pipeline.speech.utterances import Utterance, utterances_of
from voicecase.pipeline.studies.experiment import Likeness, Part, Parts, amounts_asked
from voicecase.pipeline.studies.halves import halved, two_sessions_each
from voicecase.pipeline.studies.mismatch import Mismatch
from voicecase.pipeline.studies.sessions import Sessions
from voicecase.pipeline.studies.settings import Sources, Study, StudySettings
from voicecase.pipeline.studies.speakers import (
    needs_development,
    require_values,
    sources_of,
    with_development,
)
from voicecase.pipeline.studies.sufficiency import Sufficiency
from voicecase.pipeline.validation.corpus import Corpus, ready, share_of
from voicecase.pipeline.validation.split import on_their_sides
from voicecase.pipeline.workspace import Workspace

MAX_TRAININGS = 2000

AnyExperiment: TypeAlias = Mismatch | Sessions | Sufficiency
_LIKENESSES: tuple[Likeness, ...] = ("case", "other")


@dataclass(frozen=True)
class Plan:
    """A study as its recordings' descriptions lay it out."""

    study: Study
    parts: Parts
    experiment: AnyExperiment
    exclusions: tuple[Exclusion, ...]


def roles_of(study: Study) -> dict[Role, Sequence[Recording]]:
    """A study's recordings, by role."""
    return {"train": study.train, "development": study.development, "test": study.test}


def plan(study: Study) -> Plan:
    """Refuses what it can before any audio is read."""
    settings, rows = study.settings, _rows(study.settings)
    require_values([*study.train, *study.development, *study.test], settings)
    require_separate_speakers(study.train, study.test)
    _require_separate_development(study)
    if settings.kind == "mismatch" and _essence(settings.case) == _essence(settings.other):
        raise Refusal(
            "The other data is the same as the case's, so there is no mismatch to study. Give it "
            f"another {settings.attribute} or another condition, on one side or both."
        )
    study, parts = with_development(study), dict[Part, Sequence[Utterance]]()
    for role, recordings in roles_of(study).items():
        for like, sources in zip(_LIKENESSES, sources_of(settings), strict=False):
            sided = on_their_sides(recordings, settings.attribute, sources.values)
            utterances = utterances_of(sided, sources.conditions, for_training=role == "train")
            in_halves = settings.kind == "sessions" and role != "train"
            parts[Part(role, like)] = two_sessions_each(utterances) if in_halves else utterances
    experiment = _experiment(settings, rows, parts)
    if experiment.training_count > MAX_TRAININGS:
        raise Refusal(
            f"This study would train {experiment.training_count:,} systems, and the limit is "
            f"{MAX_TRAININGS:,}. Use fewer rows, points, draws or seeds."
        )
    return Plan(study, parts, experiment, _unused(study, parts))


def measure(planned: Plan, workspace: Workspace, run: Run) -> tuple[AnyExperiment, Corpus]:
    """The experiment over the utterances that prove usable, cut as a validation's are."""
    corpus, parts = measure_share(planned, workspace, run, 0, 1)
    usable = {part: corpus.usable(utterances) for part, utterances in parts.items()}
    assets = planned.study.assets
    rows = [[ready(system, assets) for system in row] for row in planned.experiment.rows]
    with corpus.naming_exclusions():
        experiment = _experiment(planned.study.settings, rows, usable)
    corpus.facts = {each: corpus.facts[each] for own in usable.values() for each in own}
    corpus.cut(experiment.protocol, usable[Part("test")], run)
    experiment.limits = corpus.for_test.amounts
    experiment.amounts = corpus.amounts(experiment.protocol)
    return experiment, corpus


def measure_share(
    planned: Plan, workspace: Workspace, run: Run, share: int, shares: int
) -> tuple[Corpus, Parts]:
    """Measure some of the speakers, for each system of the grid that measures differently."""
    study, rows = planned.study, planned.experiment.rows
    systems = [*{key_of(s.label, s.measuring_settings()): s for row in rows for s in row}.values()]
    asked = amounts_asked(study.settings.seconds, systems)
    corpus, parts = Corpus(systems, study.assets, asked, workspace.cache), {}
    for part, utterances in planned.parts.items():
        parts[part] = share_of(utterances, share, shares)
        if study.settings.kind == "sessions" and part.role != "train":
            parts[part] = halved(parts[part], workspace.cache, run)
        corpus.measure(parts[part], part.role, run)
    return corpus, parts


def _experiment(
    settings: StudySettings, rows: Sequence[Sequence[System]], parts: Parts
) -> AnyExperiment:
    if settings.kind == "mismatch":
        return Mismatch(settings, rows, parts)
    if settings.kind == "sessions":
        return Sessions(settings, rows, parts)
    return Sufficiency(settings, rows, parts)


def _rows(settings: StudySettings) -> list[list[System]]:
    grid = settings.grid if settings.kind == "mismatch" else ()
    if grid and len(settings.systems) > 1:
        raise Refusal("A grid changes the settings of one system. Choose one, or use no grid.")
    rows = [] if grid else [[each.system() for each in settings.systems]]
    for number, changes in enumerate(grid, 1):
        try:
            rows.append([settings.systems[0].system(changes)])
        except Refusal as refusal:
            raise Refusal(f"Row {number} of the grid. {refusal}") from None
    require_fusable(rows[0], amounts_asked(settings.seconds, rows[0]))
    return rows


def _essence(sources: Sources) -> list[object]:
    sides = (sources.on(side) for side in SIDES)
    return [(label_key(each.value), each.condition and each.condition.steps) for each in sides]


def _require_separate_development(study: Study) -> None:
    if study.development and not needs_development(study.settings):
        raise Refusal("Development speakers only rank a grid of two rows or more. Leave them out.")
    others = {label_key(each.speaker) for each in (*study.train, *study.test)}
    if both := [each.speaker for each in study.development if label_key(each.speaker) in others]:
        raise Refusal(
            f"These development speakers also train or test the system: {some_of(both)}. "
            "Keep each speaker in one set."
        )


def _unused(study: Study, parts: Parts) -> tuple[Exclusion, ...]:
    settings = study.settings
    every = [each for recordings in roles_of(study).values() for each in recordings]
    used = {utterance.recording.name for utterances in parts.values() for utterance in utterances}
    suitable = {
        each.name
        for sources in sources_of(settings)
        for each in on_their_sides(every, settings.attribute, sources.values)
    }
    return tuple(
        Exclusion(
            name=name,
            reason="The study takes one recording a side from each of two sessions of a speaker."
            if name in suitable
            else f"The study does not use its {settings.attribute}.",
        )
        for name in sorted({each.name for each in every} - used)
    )
