"""An analysis's page: its stored results, put into words."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.documents import case_tippett
from voicecase.app.analyses.listing import related, summarise
from voicecase.app.analyses.lookalikes import lookalikes_of
from voicecase.app.analyses.records import AnalysisRecord, acceptance_of
from voicecase.app.analyses.schemas import (
    FIRST_COMPARISONS,
    AnalysedExhibit,
    AnalysisView,
    LookalikeView,
    MethodUsed,
    SecondVoiceView,
    ValidationRow,
)
from voicecase.app.analyses.service import get_use
from voicecase.app.analyses.tables import Analysis, ValidationUse
from voicecase.app.analyses.voices import with_second_voice
from voicecase.app.exhibits import markings
from voicecase.app.laboratory.service import verbal_scale
from voicecase.app.methods.service import status_of
from voicecase.app.populations.disclosure import may_see_names
from voicecase.app.validations.schemas import ValidationView
from voicecase.app.validations.setups import withdrawn_speakers
from voicecase.app.validations.views import describe_validation, summarise_validation
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.results import SUPERSEDED
from voicecase.reports.wording import isolated

_DEFAULTS = dict.fromkeys(("questioned_condition_id", "known_condition_id", "systems"))
"""A new analysis starts from the plan, and must not repeat what made the old one unsound."""


def describe(
    db: Session, user: User, analysis: Analysis, number: int | None = None
) -> AnalysisView:
    """`number` is of the validation to show in full."""
    record = AnalysisRecord(db, analysis, named=may_see_names(user))
    inputs, settings, sheet = analysis.inputs, analysis.setup.settings, record.sheet
    use = get_use(analysis, number) if analysis.grouped and analysis.uses else None
    plan, method, scale = record.shown.plan(inputs.plan), analysis.method, verbal_scale(db)
    settled = [row for row in sheet.wholes if row.settled_at and analysis.has_results]
    return AnalysisView(
        **dict(summarise(db, analysis)),
        job_id=analysis.job_id,
        failure=record.shown.failure(analysis.failure),
        plan=plan.model_copy(update=_DEFAULTS) if analysis.superseded else plan,
        propositions=sheet.propositions(sheet.rows[0]),
        exhibits=[
            AnalysedExhibit(**dict(each), exhibit_id=own.exhibit_id, marking_id=own.id)
            for each, own in zip(sheet.markings, record.markings, strict=True)
        ],
        population=settings.population,
        selection=list(record.shown.selection),
        conditions={side: settings.condition_name(side, record.origin) for side in SIDES},
        systems=[each.name for each in settings.systems],
        cautions=inputs.cautions,
        recompute=SUPERSEDED if analysis.superseded else None,
        withdrawn_speakers=withdrawn_speakers(db, analysis.setup),
        approved_method=MethodUsed(id=method.id, title=method.title, status=status_of(db, method))
        if method
        else None,
        validations=[_row(record, each) for each in analysis.uses if analysis.grouped],
        validation=_validation(record, use) if use else None,
        obstacles=record.result(use).misfits if use else [],
        lookalikes=list(_lookalikes(record)),
        second_voices=list(_second_voices(record)),
        controls=[f"{isolated(each.speaker)} in {isolated(each.name)}" for each in inputs.controls],
        acceptance=acceptance_of(use) if use else None,
        comparisons=[sheet.view(row, scale) for row in settled[:FIRST_COMPARISONS]],
        pairs=len(sheet.wholes),
        suspects=inputs.suspects,
        related=related(db, record.case, (each.sha256 for each in inputs.markings)),
    )


def _row(record: AnalysisRecord, use: ValidationUse) -> ValidationRow:
    rows = record.rows_under(use)
    return ValidationRow(
        **dict(summarise_validation(use.number, use.validation.result)),
        pairs=len(rows),
        refused=sum(row.refusal is not None for row in rows),
        acceptance=acceptance_of(use),
    )


def _validation(record: AnalysisRecord, use: ValidationUse) -> ValidationView:
    view = describe_validation(record.result(use), case_tippett(record, use))
    if not record.analysis.has_results:
        view.warnings += record.analysis.inputs.cautions
    return view


def _lookalikes(record: AnalysisRecord) -> Iterator[LookalikeView]:
    pseudonyms = record.shown.pseudonyms
    for each, recording in lookalikes_of(record.db, record.analysis):
        yield LookalikeView(
            name=pseudonyms.text(each.name) if pseudonyms else each.name,
            speaker=pseudonyms.speakers[each.speaker] if pseudonyms else each.speaker,
            like=each.like,
            audible=recording is not None,
        )


def _second_voices(record: AnalysisRecord) -> Iterator[SecondVoiceView]:
    for place, version in with_second_voice(record.db, record.analysis.inputs):
        marking = record.markings[place]
        yield SecondVoiceView(
            exhibit_id=marking.exhibit_id,
            marking_id=marking.id,
            name=marking.title,
            sample_rate_hz=markings.inspection_of(marking.exhibit).sample_rate_hz,
            marking=markings.summarise(version),
        )
