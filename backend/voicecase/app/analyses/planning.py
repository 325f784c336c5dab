"""From a practitioner's choices to the inputs of an analysis, with its counts and warnings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.analyses.inputs import FrozenExhibit, FrozenInputs
from voicecase.app.analyses.mismatches import mismatches, unsimulated
from voicecase.app.analyses.schemas import AnalysisPlan, AnalysisPreview
from voicecase.app.analyses.selection import Selection, select
from voicecase.app.cases.service import propositions
from voicecase.app.cases.tables import Case
from voicecase.app.conditions.service import chosen_condition
from voicecase.app.core.database import find
from voicecase.app.core.errors import NotFound
from voicecase.app.core.site import Site, site_of
from voicecase.app.exhibits import service as exhibits
from voicecase.app.exhibits.tables import Exhibit
from voicecase.app.networks.service import systems_for
from voicecase.app.populations.tables import Population
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.registry import SystemSettings
from voicecase.formats.tables.reading import column_name
from voicecase.pipeline.checks.exhibits import require_combinable, require_outside_population
from voicecase.pipeline.design import Design, case_conditions, default_match
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import Preview
from voicecase.pipeline.validation.preview import preview


@dataclass(frozen=True)
class Draft:
    inputs: FrozenInputs
    selection: Selection
    assets: set[str]
    preview: Preview


def draft(db: Session, site: Site, case: Case, plan: AnalysisPlan) -> Draft:
    """Reads no audio and writes nothing."""
    if not case.declared_at:
        raise Refusal(
            "Declare first, under Propositions, that the suspect is not in the population."
        )
    chosen = [*_exhibits(db, case, plan.questioned, "questioned")]
    chosen += _exhibits(db, case, plan.known, "known")
    if plan.pooled and len(plan.questioned) > 1 and not plan.pooling_grounds:
        raise Refusal("State your grounds for taking the questioned recordings as one speaker's.")
    systems, models = systems_for(db, plan.systems, plan.token_labels)
    choices = zip(SIDES, (plan.questioned_condition_id, plan.known_condition_id), strict=True)
    conditions = case_conditions(
        {
            side: chosen_condition(db, choice, case.id) if isinstance(choice, UUID) else None
            for side, choice in choices
            if choice
        }
    )
    population = find(db, Population, plan.population_id)
    selection = select(db, site, plan, chosen)
    recordings = [each.recording(site.files.location(each.sha256)) for each in chosen]
    match = default_match(selection.test, recordings) if plan.match is None else plan.match
    inputs = FrozenInputs(
        plan=plan,
        propositions=propositions(case),
        exhibits=tuple(chosen),
        population=population.name,
        selection=tuple(selection.sentences),
        match=tuple(sorted(set(map(column_name, match)))),
        conditions=conditions,
        systems=tuple(SystemSettings.of(each) for each in systems),
    )
    inputs = inputs.model_copy(update={"unlike": tuple(unsimulated(db, inputs, selection.test))})
    for group in (inputs.on("known"), *inputs.questioned_groups):
        require_combinable([each.recording(site.files.location(each.sha256)) for each in group])
    require_outside_population(recordings, {r.sha256 for r in (*selection.train, *selection.test)})
    design = Design(
        selection.train,
        selection.test,
        systems,
        inputs.match,
        conditions,
        combined=inputs.combined,
        sharing=plan.sharing,
    )
    sounds = {sound.sha256 for condition in conditions.values() for sound in condition.sounds}
    return Draft(inputs, selection, sounds | set(models), preview(design))


def preview_plan(db: Session, site: Site, case: Case, plan: AnalysisPlan) -> AnalysisPreview:
    try:
        drafted = draft(db, site, case, plan)
    except NotFound:
        raise
    except Refusal as refusal:
        return AnalysisPreview(counts=None, styles={}, match=[], warnings=[], refusal=str(refusal))
    return AnalysisPreview(
        counts=drafted.preview.counts,
        styles=drafted.selection.styles,
        match=list(drafted.inputs.match),
        warnings=[
            *drafted.preview.warnings,
            *mismatches(db, drafted.inputs, drafted.selection.test),
            *drafted.inputs.cautions,
        ],
        refusal=drafted.preview.refusal,
    )


def freeze_exhibit(db: Session, exhibit: Exhibit) -> FrozenExhibit:
    recording = exhibits.recording_of(db, site_of(db), exhibit, checked=False)
    return FrozenExhibit(
        exhibit_id=exhibit.id,
        name=exhibit.name,
        side=exhibit.side,
        sha256=exhibit.sha256,
        marking_version=exhibit.marking_version,
        channel=recording.channel,
        regions=recording.regions,
        tokens=recording.tokens,
        attributes=dict(recording.attributes),
    )


def _exhibits(db: Session, case: Case, ids: Sequence[UUID], side: Side) -> Iterator[FrozenExhibit]:
    """In the order of their upload, whatever the order in which they were picked."""
    picked = [exhibits.get_exhibit(db, case, exhibit_id) for exhibit_id in set(ids)]
    for exhibit in sorted(picked, key=lambda each: (each.created_at, each.id)):
        if exhibit.side != side:
            raise Refusal(f"{exhibit.name} is a {exhibit.side} recording, not a {side} one.")
        yield freeze_exhibit(db, exhibit)
