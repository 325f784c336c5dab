"""An analysis's page: its stored results, put into words."""

from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.disclosure import record_for
from voicecase.app.analyses.documents import CASE_TIPPETT, figures_of, pieces_name
from voicecase.app.analyses.inputs import OWNER_KIND, inputs_of
from voicecase.app.analyses.lookalikes import lookalikes_of
from voicecase.app.analyses.records import AnalysisRecord, related, summarise
from voicecase.app.analyses.schemas import (
    AnalysedExhibit,
    AnalysisView,
    ComparisonView,
    FitView,
    LookalikeView,
    Measure,
    RatioView,
    ValidationView,
)
from voicecase.app.analyses.tables import Analysis
from voicecase.app.cases.tables import Case
from voicecase.app.laboratory.service import verbal_scale
from voicecase.app.populations.disclosure import FAILURE_WITHHELD, may_see_names, unnamed_filter
from voicecase.app.populations.filters import Filter
from voicecase.app.populations.selections import withdrawn_count
from voicecase.engine.evidence.verbal import VerbalScale, format_lr, statement
from voicecase.engine.validation.results import Interval
from voicecase.pipeline.checks.acceptance import standing_verdict
from voicecase.pipeline.results import SUPERSEDED, Comparison, ValidationResult
from voicecase.reports.document import fact_rows
from voicecase.reports.fit import fit_figure, fit_in_words, sharing_in_words
from voicecase.reports.metrics import cllr_with_interval, recorded
from voicecase.reports.pieces import pieces_figure, remarks_on
from voicecase.reports.validation import trials_in_words, verdict_in_words
from voicecase.reports.wording import number

_DEFAULTS = dict.fromkeys(("questioned_condition_id", "known_condition_id", "systems"))
"""A new analysis starts from the plan, and must not repeat what made the old one unsound."""
HEADLINE_METRICS = ("cllr_reported", "misleading_same", "misleading_different")


def describe(db: Session, user: User, case: Case, analysis: Analysis) -> AnalysisView:
    record, pseudonyms = record_for(db, user, analysis)
    scale, plan, failure = verbal_scale(db), inputs_of(analysis).plan, analysis.failure
    if not may_see_names(user):
        filters = {name: own for name, own in plan if isinstance(own, Filter)}
        plan = plan.model_copy(update={n: unnamed_filter(own, {}) for n, own in filters.items()})
        failure = failure and FAILURE_WITHHELD
    return AnalysisView(
        **dict(summarise(analysis)),
        job_id=analysis.job_id,
        failure=failure,
        plan=plan.model_copy(update=_DEFAULTS) if analysis.superseded else plan,
        propositions=record.propositions,
        exhibits=[AnalysedExhibit.model_validate(each) for each in record.exhibits],
        population=record.population,
        selection=list(record.selection),
        conditions=record.conditions,
        systems=list(record.systems),
        cautions=list(record.cautions),
        outdated=list(record.outdated),
        recompute=SUPERSEDED if analysis.superseded else None,
        withdrawn_speakers=withdrawn_count(db, OWNER_KIND, analysis.id),
        validation=_validation(record, record.validation) if record.validation else None,
        obstacles=analysis.obstacles,
        lookalikes=[
            LookalikeView(
                name=pseudonyms.text(each.name) if pseudonyms else each.name,
                speaker=pseudonyms.speakers[each.speaker] if pseudonyms else each.speaker,
                audible=recording is not None,
            )
            for each, recording in lookalikes_of(db, analysis)
        ],
        acceptance=record.acceptance,
        comparisons=[
            ComparisonView(
                questioned=list(each.questioned),
                known=list(each.known),
                ratio=_ratio(each.result, scale, place) if each.result else None,
                refusal=each.refusal,
            )
            for place, each in enumerate(record.comparisons)
        ],
        related=related(db, case, (each.sha256 for each in record.exhibits)),
    )


def _validation(record: AnalysisRecord, result: ValidationResult) -> ValidationView:
    metrics, figures = result.evaluation.metrics, figures_of(record)
    measures = [
        Measure(
            label=label,
            value=cllr_with_interval(metrics, name)
            if name == "cllr_reported"
            else write(getattr(metrics, name)),
            meaning=meaning,
        )
        for name, label, write, meaning in recorded(metrics)
        if name in HEADLINE_METRICS
    ]
    if metrics.bounds:
        measures.append(
            Measure(
                label="Bounds",
                value=_ratio_range(metrics.bounds),
                meaning="The furthest ratios that these trials support. None beyond is reported.",
            )
        )
    return ValidationView(
        verdict=standing_verdict(result),
        cllr=number(metrics.cllr, 3),
        cllr_interval=" to ".join(number(end, 3) for end in metrics.intervals.get("cllr", ())),
        meaning=verdict_in_words(result),
        measures=measures,
        trials=trials_in_words(result),
        warnings=[*result.warnings, *(() if record.comparisons else record.cautions)],
        exclusions=len(result.exclusions),
        tippett=figures.get(CASE_TIPPETT) or figures.get("tippett"),
        fit=_fit(result) if result.fits else None,
    )


def _fit(result: ValidationResult) -> FitView:
    fits = result.fits or ()
    return FitView(
        fitting=[fit_in_words(each) for each in fits if not each.refusal],
        misfits=result.misfits,
        figure=fit_figure(fits),
        sharing=sharing_in_words(result),
        inferred={
            side: list(fact_rows(*own.inferred.in_words()))
            for side, own in result.sides.items()
            if own.inferred
        },
    )


def _ratio(result: Comparison, scale: VerbalScale, place: int) -> RatioView:
    return RatioView(
        log10_lr=result.log10_lr,
        log10_lr_unbounded=result.log10_lr_unbounded,
        lr=format_lr(result.log10_lr),
        lr_unbounded=format_lr(result.log10_lr_unbounded),
        bounds=_ratio_range(result.bounds),
        statement=statement(result.log10_lr),
        equivalent=scale.equivalent(result.log10_lr),
        notes=list(remarks_on(result)),
        pieces=pieces_figure(result, pieces_name(place)),
        differences=list(result.differences),
    )


def _ratio_range(bounds: Interval) -> str:
    return " to ".join(map(format_lr, bounds))
