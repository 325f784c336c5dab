"""Every metric of a validation, with its uncertainty and its meaning in plain words."""

from collections.abc import Callable

from voicecase.engine.evidence.verbal import format_lr
from voicecase.engine.validation.results import Interval, Metrics
from voicecase.reports.document import Column, Table, table
from voicecase.reports.wording import NOT_AVAILABLE, number, percent


def _cost(value: float | None) -> str:
    return number(value, 3)


def _half_width(value: float | None) -> str:
    return "needs repeated trials" if value is None else f"± {number(value)}"


METRICS: tuple[tuple[str, str, Callable[[float | None], str], str], ...] = (
    (
        "cllr",
        "Cllr",
        _cost,
        "The main measure of accuracy. It penalises each trial by how strongly its ratio pointed "
        "the wrong way, or how weakly the right way. 0 is perfect. At 1 or more the system is of "
        "no use.",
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

INTERVALS = (
    "Each 95% interval shows how much the figure depends on which speakers happened to be tested. "
    "It comes from drawing the speakers again at random many times (a bootstrap). A dash means "
    "that no interval was computed."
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
            for name, label, write, meaning in METRICS
        ),
    )


def cllr_with_interval(metrics: Metrics) -> str:
    ends = metrics.intervals.get("cllr")
    interval = f" (95% interval {_cost(ends[0])} to {_cost(ends[1])})" if ends else ""
    return _cost(metrics.cllr) + interval


def bounds_in_words(bounds: Interval | None) -> str:
    if bounds is None:
        return NOT_AVAILABLE
    low, high = bounds
    return f"{format_lr(low)} to {format_lr(high)} (log₁₀ {number(low)} to {number(high)})"
