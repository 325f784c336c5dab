"""The figures of a validation: Tippett, ECE, DET and calibration plots."""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import NormalDist

from voicecase.engine.errors import Refusal
from voicecase.engine.evidence.verbal import format_lr
from voicecase.engine.validation.results import Curves, Evaluation
from voicecase.reports.drawing import MEDIA_TYPES, draw
from voicecase.reports.figures import (
    COLOURS,
    EMPHASIS,
    REFERENCE,
    Axis,
    Figure,
    Mark,
    Series,
    Tick,
    style,
)
from voicecase.reports.wording import percent

_MARK_STYLES = [
    EMPHASIS.model_copy(update={"dash": dash, "colour": colour})
    for dash, colour in (
        ("solid", "#111111"),
        ("longdash", COLOURS[2]),
        ("dashdot", COLOURS[3]),
        ("dash", COLOURS[4]),
    )
]
TIPPETT = (
    "In a Tippett plot, the rising curve is the proportion of same-speaker trials with a ratio "
    "at or below each value. The falling curve is the proportion of different-speaker trials "
    "at or above it. The further apart the curves, the better the system tells speakers apart. "
    "Same-speaker trials to the left of 0, and different-speaker trials to its right, gave "
    "misleading evidence. 0 is a ratio of 1, 1 is 10, 2 is 100, and −1 is 1/10."
)
LOG_LR = "log₁₀ likelihood ratio"
DET_TICKS = (0.001, 0.01, 0.05, 0.2, 0.5, 0.8)
DET_EDGE = 1e-6  # a rate of zero lies infinitely far out, so it is drawn beyond the frame

CaseRatios = Sequence[tuple[str, float]]
"""A label and a log10 LR for each of a case's results."""


def evaluation_figures(evaluation: Evaluation, case_lrs: CaseRatios = ()) -> list[Figure]:
    if evaluation.curves is None:
        return []
    return [
        tippett(evaluation, case_lrs),
        ece(evaluation),
        det(evaluation),
        calibration(evaluation),
    ]


def write_figures(evaluation: Evaluation, folder: Path) -> None:
    """Write each figure as SVG and as PNG."""
    folder.mkdir(parents=True, exist_ok=True)
    for figure in evaluation_figures(evaluation):
        for kind in MEDIA_TYPES:
            (folder / f"{figure.name}.{kind}").write_bytes(draw(figure, kind))


def tippett_series(curves: Curves) -> tuple[Series, Series]:
    same, different = curves.tippett_same, curves.tippett_different
    return (
        Series(
            label="Same speaker: at or below",
            x=same.x[:1] + same.x,
            y=(0.0, *same.y),
            style=style(0),
            draw="steps_after",
        ),
        Series(
            label="Different speakers: at or above",
            x=different.x + different.x[-1:],
            y=(*different.y, 0.0),
            style=style(1),
            draw="steps_before",
        ),
    )


def tippett(evaluation: Evaluation, case_lrs: CaseRatios = ()) -> Figure:
    bounds = evaluation.metrics.bounds or ()
    marks = [Mark(value=0, style=REFERENCE.model_copy(update={"dash": "solid", "width": 0.7}))]
    marks += [
        Mark(value=bound, label="" if place else "Bounds") for place, bound in enumerate(bounds)
    ]
    marks += _case_marks(case_lrs)
    caption = TIPPETT
    if bounds:
        caption += " The dotted lines are the bounds, beyond which no ratio is reported."
    if case_lrs:
        caption += " The heavy upright lines are this case's ratios, as the legend names them."
    return Figure(
        name="tippett",
        title="Tippett plot",
        caption=caption,
        x=Axis(label=LOG_LR),
        y=Axis(label="Proportion of trials", range=(-0.02, 1.02)),
        series=tippett_series(_curves(evaluation)),
        marks=tuple(marks),
    )


def _case_marks(case_lrs: CaseRatios) -> list[Mark]:
    """Ratios that read alike share a line, and no two lines look alike."""
    alike = defaultdict(list)
    for label, log10_lr in sorted(case_lrs, key=lambda each: -each[1]):
        alike[format_lr(log10_lr)].append((label, log10_lr))
    lines = [
        (f"{own[0][0]}{f' and {len(own) - 1} more' * (len(own) > 1)}: {lr}", own[0][1])
        for lr, own in alike.items()
    ]
    if len(lines) > len(_MARK_STYLES):
        ends = (("Highest", lines[0][1]), ("Lowest", lines[-1][1]))
        lines = [(f"{end} of {len(case_lrs):,}: {format_lr(value)}", value) for end, value in ends]
    return [
        Mark(value=v, label=label, style=look)
        for (label, v), look in zip(lines, _MARK_STYLES, strict=False)
    ]


def ece(evaluation: Evaluation) -> Figure:
    curves = _curves(evaluation)
    shown = (
        ("This system", curves.ece, style(0)),
        ("If perfectly calibrated", curves.ece_min, style(1)),
        ("No evidence (ratio always 1)", curves.ece_neutral, REFERENCE),
    )
    return Figure(
        name="ece",
        title="Empirical cross-entropy (ECE) plot",
        caption=(
            "The uncertainty that is left, on average, after the system's ratios are taken into "
            "account, for each strength that the other evidence in a case might have (the prior "
            "odds, which are for the court). Lower is better. The system helps wherever its solid "
            "curve lies below the dotted one, and its height at 0 is Cllr. The gap down to the "
            "dashed curve is what imperfect calibration costs."
        ),
        x=Axis(label="log₁₀ prior odds"),
        y=Axis(label="Cross-entropy (bits)"),
        series=tuple(Series(label=label, x=c.x, y=c.y, style=look) for label, c, look in shown),
    )


def det(evaluation: Evaluation) -> Figure:
    curve, eer = _curves(evaluation).det, evaluation.metrics.eer
    ticks = tuple(Tick(value=_deviate(rate), label=f"{100 * rate:g}") for rate in DET_TICKS)
    frame = (_deviate(0.0005), _deviate(0.9))
    series = [
        Series(
            label="This system",
            x=tuple(map(_deviate, curve.x)),
            y=tuple(map(_deviate, curve.y)),
            style=style(0),
            notes=tuple(
                f"{percent(x)} false alarms, {percent(y)} misses"
                for x, y in zip(curve.x, curve.y, strict=True)
            ),
        ),
        Series(label="", x=frame, y=frame, style=REFERENCE),
    ]
    if eer is not None:
        label, at = f"Equal error rate: {percent(eer)}", (max(_deviate(eer), frame[0]),)
        series.append(
            Series(label=label, x=at, y=at, style=EMPHASIS, draw="points", notes=(label,))
        )
    return Figure(
        name="det",
        title="Detection error trade-off (DET) plot",
        caption=(
            "If a threshold were put on the ratios, some different-speaker trials would lie above "
            "it (false alarms) and some same-speaker trials below (misses). The curve shows both "
            "rates for every threshold. Nearer the lower left corner is better, and a rate of "
            "zero lies outside the frame. The equal error rate is read from the curve's convex "
            "hull. No threshold is used in casework."
        ),
        x=Axis(label="False alarms (%)", range=frame, ticks=ticks),
        y=Axis(label="Misses (%)", range=frame, ticks=ticks),
        series=tuple(series),
    )


def calibration(evaluation: Evaluation) -> Figure:
    curve = _curves(evaluation).calibration
    reach = float(math.ceil(max((1, *map(abs, curve.x + curve.y)))))
    ends = (-reach, reach)
    caption = (
        "Each ratio that the system gave, against the ratio that the trials themselves bear out. "
        "A well-calibrated system follows the diagonal. Where the curve lies between the diagonal "
        "and the level of 0, the system overstated the evidence. "
    )
    caption += (
        "The curve covers only the range in which both kinds of trial occur."
        if curve.x
        else "There is no curve here, because the two kinds of trial never overlapped."
    )
    return Figure(
        name="calibration",
        title="Calibration plot",
        caption=caption,
        x=Axis(label="log₁₀ ratio given", range=ends),
        y=Axis(label="log₁₀ ratio borne out", range=ends),
        series=(
            Series(label="This system", x=curve.x, y=curve.y, style=style(0)),
            Series(label="Perfect calibration", x=ends, y=ends, style=REFERENCE),
        ),
    )


def _curves(evaluation: Evaluation) -> Curves:
    if evaluation.curves is None:
        raise Refusal("A plot needs both same-speaker and different-speaker trials.")
    return evaluation.curves


def _deviate(rate: float) -> float:
    return NormalDist().inv_cdf(min(max(rate, DET_EDGE), 1 - DET_EDGE))
