"""From a plan to a frozen setup, and from that to the pipeline's design."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from uuid import UUID

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from voicecase.app.conditions.service import chosen_condition
from voicecase.app.core.database import find
from voicecase.app.core.site import site_of
from voicecase.app.networks.service import systems_for
from voicecase.app.populations import selections
from voicecase.app.populations.tables import Population, SelectionMember
from voicecase.app.validations.schemas import Aim, SetupPlan, SetupPreview, SetupSettings
from voicecase.app.validations.selection import Selection, select_speakers
from voicecase.app.validations.tables import Setup, SetupAsset
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.registry import SystemSettings
from voicecase.formats.tables.reading import column_name
from voicecase.pipeline.casework.voices import sessions_of
from voicecase.pipeline.design import Design, case_conditions, default_match
from voicecase.pipeline.recording import SIDES, Recording, Side, Snapshot
from voicecase.pipeline.validation.preview import preview

OWNER_KIND = "validation"
"""What the populations feature calls the owner of a setup's selections."""


@dataclass(frozen=True)
class SetupDraft:
    population_id: UUID
    settings: SetupSettings
    selection: Selection
    assets: set[str]

    def preview(self, combined: Mapping[Side, int]) -> SetupPreview:
        own = _design(self.settings, self.selection.train, self.selection.test)
        found = preview(replace(own, combined=combined))
        return SetupPreview(**dict(found), styles=self.selection.styles, match=list(own.paired_by))


def draft_setup(
    db: Session,
    plan: SetupPlan,
    exhibits: Sequence[Snapshot] = (),
    case_id: UUID | None = None,
    sessions: int = 2,
) -> SetupDraft:
    """Reads no audio and writes nothing. Without a case, only the laboratory's conditions serve."""
    site = site_of(db)
    if plan.population_id is None:
        raise Refusal("Choose a population.")
    systems, models = systems_for(db, plan.systems, plan.token_labels)
    choices = zip(SIDES, (plan.questioned_condition_id, plan.known_condition_id), strict=True)
    conditions = case_conditions(
        {
            side: chosen_condition(db, choice, case_id) if isinstance(choice, UUID) else None
            for side, choice in choices
            if choice
        }
    )
    population = find(db, Population, plan.population_id)
    selection = select_speakers(db, site, population.id, plan, exhibits, sessions)
    recordings = [each.recording(site.files.location(each.sha256)) for each in exhibits]
    match = default_match(selection.test, recordings) if plan.match is None else plan.match
    settings = SetupSettings(
        population=population.name,
        selection=tuple(selection.sentences),
        match=tuple(sorted(set(map(column_name, match)))),
        conditions=conditions,
        systems=tuple(map(SystemSettings.of, systems)),
        sharing=plan.sharing,
    )
    sounds = {sound.sha256 for condition in conditions.values() for sound in condition.sounds}
    return SetupDraft(population.id, settings, selection, sounds | set(models))


def freeze_setup(db: Session, draft: SetupDraft) -> Setup:
    assets = [SetupAsset(sha256=sha256) for sha256 in sorted(draft.assets)]
    db.add(setup := Setup(settings=draft.settings, assets=assets))
    db.flush()
    selection = draft.selection
    keep(db, setup, "training", selection.training_population_id, selection.train)
    keep(db, setup, "test", draft.population_id, selection.test)
    return setup


def keep(
    db: Session, setup: Setup, label: str, population_id: UUID, recordings: Sequence[Recording]
) -> None:
    """Freeze some of a population's recordings as the setup's."""
    selections.freeze(
        db,
        population_id,
        recordings,
        owner_kind=OWNER_KIND,
        owner_id=setup.id,
        label=label,
        description=setup.settings.selection,
    )


def design_of(db: Session, setup: Setup, *, verify: bool) -> Design:
    """`verify` checks each recording against its hash, as must be done before a result."""
    site = site_of(db)
    kept = {
        label: selections.frozen(db, site, selection_id, verify=verify).recordings
        for label, selection_id in selections.selections_of(db, OWNER_KIND, setup.id).items()
    }
    return replace(
        _design(setup.settings, kept["training"], kept["test"]),
        assets={each.sha256: site.files.path(each.sha256) for each in setup.assets},
        like={side: kept[side] for side in SIDES if side in kept},
    )


def aimed(design: Design, aim: Aim, path_of: Callable[[str], Path]) -> Design:
    """A setup's design, as one of its validations takes it."""
    like = {side: sessions_of(voice, path_of) for side, voice in aim.like.items()}
    return replace(design, like=like or design.like, amounts=aim.amounts, combined=aim.combined)


def _design(
    settings: SetupSettings, train: Sequence[Recording], test: Sequence[Recording]
) -> Design:
    systems = [each.system() for each in settings.systems]
    return Design(
        train, test, systems, settings.match, settings.conditions, sharing=settings.sharing
    )


def selected_recording_ids(db: Session, setup: Setup) -> Select[UUID]:
    """The population recordings that it uses."""
    selection_ids = selections.selections_of(db, OWNER_KIND, setup.id).values()
    members = select(SelectionMember.recording_id)
    return members.where(SelectionMember.selection_id.in_(selection_ids))


def withdrawn_speakers(db: Session, setup: Setup) -> int:
    return selections.withdrawn_count(db, OWNER_KIND, setup.id)


def erase_setup(db: Session, setup: Setup) -> list[str]:
    """Delete it with its validations, and give the hashes of their files."""
    hashes = [sha256 for v in setup.validations for sha256 in (v.system_sha256, v.trials_sha256)]
    hashes += [each.sha256 for each in setup.assets] + selections.release(db, OWNER_KIND, setup.id)
    db.delete(setup)
    db.flush()
    return hashes
