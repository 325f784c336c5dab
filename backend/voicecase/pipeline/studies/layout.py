"""From a study to its experiment: choose the takes, measure and screen them, and lay them out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_low
from typing import TypeAlias

from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System
from voicecase.formats.cells import label_key
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.design import Design
from voicecase.pipeline.measuring import Amounts, Facts, Measurer
from voicecase.pipeline.recording import SIDES, Recording
from voicecase.pipeline.results import Exclusion
from voicecase.pipeline.scoring import asset_contents, describe_exclusions
from voicecase.pipeline.screening import (
    require_separate_speakers,
    screen,
    some_of,
)
from voicecase.pipeline.split import on_their_sides
from voicecase.pipeline.studies.experiment import Likeness, Part, Parts, amounts_asked
from voicecase.pipeline.studies.halves import halved, two_sessions_each
from voicecase.pipeline.studies.mismatch import Mismatch
from voicecase.pipeline.studies.results import Role
from voicecase.pipeline.studies.sessions import Sessions
from voicecase.pipeline.studies.settings import Sources, Study, StudySettings
from voicecase.pipeline.studies.speakers import (
    needs_development,
    require_values,
    sources_of,
    with_development,
)
from voicecase.pipeline.studies.sufficiency import Sufficiency
from voicecase.pipeline.takes import Take, takes_of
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


@dataclass(frozen=True)
class Measured:
    """A study laid out over the takes that proved usable."""

    experiment: AnyExperiment
    for_training: Measurer
    for_test: Measurer
    supply: Amounts
    facts: dict[Take, list[Facts]]
    exclusions: tuple[Exclusion, ...]


def roles_of(study: Study) -> dict[Role, Sequence[Recording]]:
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
    study, parts = with_development(study), dict[Part, Sequence[Take]]()
    for role, recordings in roles_of(study).items():
        for like, sources in zip(_LIKENESSES, sources_of(settings), strict=False):
            sided = on_their_sides(recordings, settings.attribute, sources.values)
            takes = takes_of(sided, sources.conditions, for_training=role == "train")
            in_halves = settings.kind == "sessions" and role != "train"
            parts[Part(role, like)] = two_sessions_each(takes) if in_halves else takes
    experiment = _experiment(settings, rows, parts)
    if experiment.trainings > MAX_TRAININGS:
        raise Refusal(
            f"This study would train {experiment.trainings:,} systems, and the limit is "
            f"{MAX_TRAININGS:,}. Use fewer rows, points, draws or seeds."
        )
    return Plan(study, parts, experiment, _unused(study, parts))


def measure(planned: Plan, workspace: Workspace, run: Run) -> Measured:
    settings = planned.study.settings
    rows, for_training, for_test = _measurers(planned, workspace)
    parts, facts, exclusions = {}, dict[Take, list[Facts]](), []
    for part, takes in planned.parts.items():
        found = _facts(settings, part, takes, for_training, for_test, run)
        parts[part], excluded = screen(found, for_test.systems)
        facts |= {take: found[take] for take in parts[part]}
        exclusions += excluded
    try:
        experiment = _experiment(settings, rows, parts)
    except Refusal as refusal:
        raise Refusal(f"{describe_exclusions(exclusions)} {refusal}") from None
    supply = {
        side: {
            system.name: median_low(facts[take][number].used for take in takes)
            for number, system in enumerate(for_test.systems)
        }
        for side, takes in experiment.protocol.takes.items()
    }
    return Measured(experiment, for_training, for_test, supply, facts, tuple(exclusions))


def measure_share(planned: Plan, workspace: Workspace, run: Run, share: int, shares: int) -> None:
    """Speakers are shared out, since a session's two halves are cut together."""
    _, for_training, for_test = _measurers(planned, workspace)
    speakers = sorted({t.recording.speaker for takes in planned.parts.values() for t in takes})
    own = set(speakers[share::shares])
    for part, takes in planned.parts.items():
        chosen = [take for take in takes if take.recording.speaker in own]
        _facts(planned.study.settings, part, chosen, for_training, for_test, run)


def _facts(
    settings: StudySettings,
    part: Part,
    takes: Sequence[Take],
    for_training: Measurer,
    for_test: Measurer,
    run: Run,
) -> dict[Take, list[Facts]]:
    if part.role == "train":
        measurer, stage = for_training, "Measuring training speech"
    else:
        measurer, stage = for_test, f"Measuring {part.role} speech"
        takes = halved(takes, measurer.cache, run) if settings.kind == "sessions" else takes
    return measurer.facts(takes, run, stage + (" unlike the case" if part.like == "other" else ""))


def _measurers(
    planned: Plan, workspace: Workspace
) -> tuple[list[list[System]], Measurer, Measurer]:
    """The grid's systems, ready to measure, and measurers for those that measure differently."""
    study = planned.study
    design = Design((), (), (), assets=study.assets)
    rows = [
        [system.with_assets(asset_contents(system, design)) for system in row]
        for row in planned.experiment.rows
    ]
    distinct = {key_of(s.name, s.measuring_settings()): s for row in rows for s in row}
    systems = list(distinct.values())
    for_training = Measurer(workspace.cache, study.assets, systems, True, {})
    amounts = amounts_asked(study.settings.seconds, systems)
    return rows, for_training, replace(for_training, for_training=False, amounts=amounts)


def _experiment(
    settings: StudySettings, rows: Sequence[Sequence[System]], parts: Parts
) -> AnyExperiment:
    if settings.kind == "mismatch":
        return Mismatch(settings, rows, parts)
    if settings.kind == "sessions":
        return Sessions(settings, rows, parts)
    return Sufficiency(settings, rows, parts)


def _rows(settings: StudySettings) -> list[list[System]]:
    if len({each.name for each in settings.systems}) < len(settings.systems):
        raise Refusal("Choose one system, or several different ones to fuse.")
    grid = settings.grid if settings.kind == "mismatch" else ()
    if grid and len(settings.systems) > 1:
        raise Refusal("A grid changes the settings of one system. Choose one, or use no grid.")
    rows = [] if grid else [[each.system() for each in settings.systems]]
    for number, changes in enumerate(grid, 1):
        try:
            rows.append([settings.systems[0].system(changes)])
        except Refusal as refusal:
            raise Refusal(f"Row {number} of the grid. {refusal}") from None
    for system in (system for system in rows[0] if system.unit == "seconds"):
        if (least := min(settings.seconds.values(), default=3600)) < system.minimum_amount():
            raise Refusal(
                f"The {system.name} system needs at least {system.minimum_amount():g} s of "
                f"speech, not {least:g}."
            )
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
    used = {take.recording.name for takes in parts.values() for take in takes}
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
