"""Every metric of a validation, with its uncertainty and its meaning in plain words."""

from collections.abc import Callable
from typing import TypeAlias

from voicecase.engine.evidence.verbal import format_lr
from voicecase.engine.validation.results import Interval, Metrics
from voicecase.reports.document import Column, Table, table
from voicecase.reports.wording import NOT_AVAILABLE, number, percent


def _cost(value: float | None) -> str:
    return number(value, 3)


def _half_width(value: float | None) -> str:
    return "needs repeated trials" if value is None else f"± {number(value)}"


Row: TypeAlias = tuple[str, str, Callable[[float | None], str], str]
"""A metric's name, label, writer and meaning."""

METRICS: tuple[Row, ...] = (
    (
        "cllr",
        "Cllr",
        _cost,
        "The main measure of accuracy. It penalises each trial by how strongly its ratio pointed "
        "the wrong way, or how weakly the right way. 0 is perfect. At 1 or more the system is of "
        "no use.",
    ),
    (
        "cllr_reported",
        "Cllr as reported",
        _cost,
        "Cllr after capping each ratio at the bounds, as a case's ratio is capped.",
    ),
    (
        "cllr_min",
        "Cllr min",
        _cost,
        "What Cllr would be with perfect calibration: how well the system tells speakers apart.",
    ),
    (
        "calibration_loss",
        "Calibration loss",
        _cost,
        "Cllr less Cllr min: the cost of ratios that were too bold or too cautious.",
    ),
    ("cllr_same", "Cllr, same speaker", _cost, "The penalty over same-speaker trials alone."),
    (
        "cllr_different",
        "Cllr, different speakers",
        _cost,
        "The penalty over different-speaker trials alone.",
    ),
    (
        "cllr_mean",
        "Cllr mean",
        _cost,
        "Cllr after averaging the trials of each pair of speakers, which sets aside the variation "
        "from one recording to the next.",
    ),
    (
        "eer",
        "Equal error rate",
        percent,
        "The error rate at the threshold where both kinds of error are equally common. It is not "
        "the chance of an error in a particular case.",
    ),
    (
        "misleading_same",
        "Misleading, same speaker",
        percent,
        "Same-speaker trials whose ratio was below 1.",
    ),
    (
        "misleading_different",
        "Misleading, different speakers",
        percent,
        "Different-speaker trials whose ratio was above 1.",
    ),
    (
        "ci95",
        "Precision, all pairs",
        _half_width,
        "The 95% credible interval of a log₁₀ ratio: how far it moves when the same two speakers "
        "are compared on other recordings. ± 1 is a factor of ten either way.",
    ),
    (
        "ci95_same",
        "Precision, same speaker",
        _half_width,
        "The same, over same-speaker pairs alone.",
    ),
)


def recorded(metrics: Metrics) -> list[Row]:
    """The rows of METRICS that existed when these were computed."""
    return [row for row in METRICS if row[0] in metrics.model_fields_set]


def intervals_in_words(metrics: Metrics) -> str:
    method = (
        "It comes from drawing the speakers again at random many times (a bootstrap), as version "
        "0.1.0 did. Its intervals and precision were too narrow, and its bounds too wide."
        if metrics.definitions == 1
        else "It comes from leaving out each speaker in turn (a jackknife), and its upper limit "
        "allows for a hard speaker whom the test did not happen to include."
    )
    return (
        "Each 95% interval shows how much the figure depends on which speakers happened to be "
        f"tested. {method} A dash means that no interval was computed."
    )


def metrics_table(metrics: Metrics) -> Table | None:
    def interval(name: str, write: Callable[[float | None], str]) -> str:
        ends = metrics.intervals.get(name)
        return " to ".join(write(end).removeprefix("± ") for end in ends) if ends else "–"

    return table(
        (
            Column(label="Metric", share=1.7),
            Column(label="Value", numeric=True, share=1),
            Column(label="95% interval", numeric=True, share=1.6),
            Column(label="What it means", share=4.6),
        ),
        (
            (label, write(getattr(metrics, name)), interval(name, write), meaning)
            for name, label, write, meaning in recorded(metrics)
        ),
    )


def cllr_with_interval(metrics: Metrics, name: str = "cllr") -> str:
    ends = metrics.intervals.get(name)
    interval = f" (95% interval {_cost(ends[0])} to {_cost(ends[1])})" if ends else ""
    return _cost(getattr(metrics, name)) + interval


def reported_cllr_fact(metrics: Metrics) -> tuple[str, str]:
    """With an empty value, which is not shown, if it was never computed."""
    value = "" if metrics.cllr_reported is None else cllr_with_interval(metrics, "cllr_reported")
    return "Cllr as reported", value and f"{value}, after capping each ratio at the bounds"


def bounds_in_words(bounds: Interval | None) -> str:
    if bounds is None:
        return NOT_AVAILABLE
    low, high = bounds
    return f"{format_lr(low)} to {format_lr(high)} (log₁₀ {number(low)} to {number(high)})"
