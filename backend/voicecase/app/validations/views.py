"""A validation's stored result, put into words."""

from voicecase.app.validations.schemas import FitView, Measure, ValidationSummary, ValidationView
from voicecase.engine.evidence.verbal import format_lr
from voicecase.engine.validation.results import Interval
from voicecase.pipeline.checks.acceptance import standing_verdict
from voicecase.pipeline.checks.voices import many_doubted
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.results import ValidationResult
from voicecase.reports.document import fact_rows
from voicecase.reports.evaluation import evaluation_figures
from voicecase.reports.figures import Figure
from voicecase.reports.fit import fit_figure, fitting_in_words, sharing_in_words
from voicecase.reports.metrics import cllr_with_interval, recorded
from voicecase.reports.validation_wording import (
    amounts_in_words,
    judged_in_words,
    trials_in_words,
    verdict_in_words,
)
from voicecase.reports.wording import number
from voicecase.reports.zoo import zoo

HEADLINE_METRICS = ("cllr_reported", "misleading_same", "misleading_different")


def describe_validation(result: ValidationResult, tippett: Figure | None) -> ValidationView:
    metrics = result.evaluation.metrics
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
                value=ratio_range(metrics.bounds),
                meaning="The furthest ratios that these trials support. None beyond is reported.",
            )
        )
    return ValidationView(
        verdict=standing_verdict(result),
        cllr=number(metrics.cllr, 3),
        cllr_interval=cllr_interval(result),
        meaning=verdict_in_words(result),
        measures=measures,
        trials=trials_in_words(result),
        warnings=list(result.warnings),
        exclusions=len(result.exclusions),
        tippett=tippett,
        fit=_fit(result) if result.fits else None,
    )


def _fit(result: ValidationResult) -> FitView:
    fits = result.fits or ()
    return FitView(
        fitting=fitting_in_words(fits),
        misfits=result.misfits,
        figure=fit_figure(fits),
        sharing=sharing_in_words(result),
        inferred={
            side: list(fact_rows(*own.inferred.in_words()))
            for side, own in result.sides.items()
            if own.inferred
        },
    )


def ratio_range(bounds: Interval) -> str:
    return " to ".join(map(format_lr, bounds))


def summarise_validation(place: int, result: ValidationResult) -> ValidationSummary:
    metrics = result.evaluation.metrics
    return ValidationSummary(
        number=place,
        amounts={side: amounts_in_words(result, side) for side in SIDES},
        sharing=judged_in_words(result),
        cllr=number(metrics.cllr, 3),
        cllr_interval=cllr_interval(result),
        bounds=ratio_range(metrics.bounds) if metrics.bounds else "",
        verdict=standing_verdict(result),
        many_doubted=many_doubted(result),
    )


def cllr_interval(result: ValidationResult) -> str:
    ends = result.evaluation.metrics.intervals.get("cllr", ())
    return " to ".join(number(end, 3) for end in ends)


def validation_figures(result: ValidationResult) -> list[Figure]:
    """Those of its report."""
    return [
        *evaluation_figures(result.evaluation),
        *filter(None, [fit_figure(result.fits or ()), zoo(result.evaluation)]),
    ]
