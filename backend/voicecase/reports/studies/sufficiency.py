"""What a study of the amount of data found: three curves, and what each shows."""

from voicecase.engine.validation.results import Interval
from voicecase.pipeline.studies.results import (
    CurvePoint,
    LearningCurve,
    Resource,
    SufficiencyFindings,
)
from voicecase.reports.document import Finding, Section, bullets, note, plots, section, table
from voicecase.reports.figures import Axis, Figure, Series, Tick, style
from voicecase.reports.studies.wording import PAIRED, cost, numeric, with_interval
from voicecase.reports.wording import listed

NEGLIGIBLE = 0.03
"""In Cllr. A curve counts as level only if halving costs less than this, even at worst."""
LIMITATIONS = (
    "The curves end where the data ends. They suggest what more would bring, and cannot show it.",
    "Draws come from one population and overlap, so they vary less than new speakers would.",
    "Fewer calibration speakers also mean tighter caps on a case's ratio and a less certain "
    "validation, neither of which Cllr shows.",
)
_NAMES: dict[Resource, str] = {
    "training_speakers": "training speakers",
    "calibration_speakers": "calibration speakers",
    "speech": "speech",
}
_METHODS: dict[Resource, str] = {
    "training_speakers": "The system was trained again on random draws of its speakers.",
    "calibration_speakers": (
        "Scores were turned into ratios using only a random draw of the test speakers, less a "
        "trial's own. All the trials were still tested."
    ),
    "speech": "Both sides of each trial were cut to at most this amount. Training was left whole.",
}


def trend(curve: LearningCurve) -> str:
    """`falling`, `level`, `rising` or `unclear`, from what halving cost."""
    loss = None if curve.halfway is None else curve.points[curve.halfway].loss
    if loss is None:
        return "unclear"
    if loss.interval[0] > -NEGLIGIBLE and loss.interval[1] < NEGLIGIBLE:
        return "level"
    if loss.real:
        return "falling" if loss.value > 0 else "rising"
    return "level" if loss.interval[1] < NEGLIGIBLE else "unclear"


def statement(curve: LearningCurve) -> str:
    name, last = _NAMES[curve.resource], curve.points[-1]
    if curve.halfway is None or not (loss := curve.points[curve.halfway].loss):
        return f"No smaller amount of {name} could be tried, so this curve shows nothing."
    what = f"{curve.unit} of speech" if curve.resource == "speech" else name
    meaning = {
        "falling": "The curve is still falling, so more would probably help.",
        "level": "The curve has levelled off, so more would probably change little.",
        "rising": "Less did better, so look for poor recordings or wrong labels.",
        "unclear": "These data cannot tell whether more would help.",
    }
    return (
        f"With {_size(curve.points[curve.halfway])} {what} in place of {_size(last)}, Cllr changed "
        f"by {with_interval(loss)}. {meaning[trend(curve)]}"
    )


def finding(findings: SufficiencyFindings) -> Finding:
    trends = {_NAMES[curve.resource]: trend(curve) for curve in findings.curves}
    whole = findings.curves[0].points[-1].cllr or 0
    text = [f"With all the data, Cllr was {cost(whole)}.", *map(statement, findings.curves)]
    if whole >= 1:
        value = "No: the system is of no use even with all of it"
    elif wanted := [name for name, each in trends.items() if each == "falling"]:
        value = f"More {listed(wanted)} would probably help"
    elif set(trends.values()) == {"level"}:
        value = "More would probably change little"
    else:
        value = "These data cannot tell"
    return Finding(label="Is there enough data?", value=value, text=" ".join(text))


def sections(findings: SufficiencyFindings) -> list[Section]:
    explanation = note(
        f"{PAIRED} Draws and seeds are drawn again too, and the intervals are widened for three "
        f"curves. A curve counts as level if the interval rules out a loss of {NEGLIGIBLE}. A seed "
        "changes only a system that starts at random."
    )
    return [
        section(
            _NAMES[curve.resource].capitalize(),
            f"{_METHODS[curve.resource]} {statement(curve)}",
            plots(_figure(curve)) if curve.halfway is not None else None,
            table(
                (
                    numeric(curve.unit.capitalize(), 0.8),
                    numeric("Cllr", 0.7),
                    numeric("Over draws", 1.3),
                    numeric("Over seeds", 1.3),
                    numeric("Against all the data", 2.1),
                ),
                (
                    (
                        _size(point),
                        cost(point.cllr),
                        _span(point.over_draws),
                        _span(point.over_seeds),
                        with_interval(point.loss) if point.loss else "–",
                    )
                    for point in curve.points
                    if not point.refusal
                ),
            ),
            bullets(
                f"The point at {_size(p)} was not run. {p.refusal}"
                for p in curve.points
                if p.refusal
            ),
            None if place else explanation,
        )
        for place, curve in enumerate(findings.curves)
    ]


def _size(point: CurvePoint) -> str:
    return f"{round(point.size, 1):g}"


def _span(ends: Interval | None) -> str:
    return " to ".join(map(cost, ends)) if ends else "–"


def _figure(curve: LearningCurve) -> Figure:
    points, name = [point for point in curve.points if point.runs], _NAMES[curve.resource]
    runs = [(point.size, each) for point in points for draw in point.runs for each in draw]
    mean = Series(
        label="Mean",
        x=tuple(point.size for point in points),
        y=tuple(point.cllr or 0 for point in points),
        style=style(0),
        draw="line_and_points",
    )
    single = Series(
        label="One draw with one seed",
        x=tuple(size for size, _ in runs),
        y=tuple(value for _, value in runs),
        style=style(1).model_copy(update={"marker": "x"}),
        draw="points",
    )
    return Figure(
        name=curve.resource.replace("_", "-"),
        title=f"Cllr against {name}",
        caption="Lower is better. Equal steps to the right multiply the data by equal factors.",
        x=Axis(
            label=f"Speech ({curve.unit})" if curve.resource == "speech" else name.capitalize(),
            scale="log",
            ticks=tuple(Tick(value=point.size, label=_size(point)) for point in points),
        ),
        y=Axis(label="Cllr", range=(0, 1.1 * max(single.y))),
        series=(single, mean) if len(runs) > len(points) else (mean,),
    )
