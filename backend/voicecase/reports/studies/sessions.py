"""What a sessions study found: the between-session paper's Figures 1 to 3."""

from collections.abc import Iterable
from typing import Literal

from voicecase.engine.validation.results import Evaluation
from voicecase.pipeline.studies.results import SessionOutcome, SessionsFindings
from voicecase.reports.document import Column, Finding, Section, Table, note, plots, section, table
from voicecase.reports.evaluation import LOG_LR, tippett
from voicecase.reports.figures import Axis, Figure, Series, Values, style
from voicecase.reports.studies.wording import PAIRED, cost, interval, lr_range, numeric, signed
from voicecase.reports.wording import amount, listed, number

LIMITATIONS = (
    "The within-session figures show a bias. They must never be quoted as a system's performance.",
    "The gap can only be as large as the sessions are different. Sessions from one day or one "
    "microphone understate it. Anything else that changes with the session, such as the room, is "
    "part of it.",
    "Halves hold little speech, so the differences matter more than the figures themselves.",
)


def finding(findings: SessionsFindings) -> Finding:
    changes = {each.system: each.differences["cllr"] for each in findings.outcomes}
    flattered = [name for name, each in changes.items() if each.real and each.value > 0]
    reverse = [name for name, each in changes.items() if each.real and each.value < 0]
    unclear = [name for name, each in changes.items() if not each.real]
    last = findings.outcomes[-1]
    text = [
        f"For {last.system}, Cllr was {cost(last.within.metrics.cllr)} within sessions and "
        f"{cost(last.between.metrics.cllr)} between them (a change of "
        f"{signed(changes[last.system].value)}, interval {interval(changes[last.system])})."
    ]
    if flattered:
        text.append(f"Testing within a session overstated the accuracy of {listed(flattered)}.")
    if reverse:
        text.append(f"It understated the accuracy of {listed(reverse)}.")
    if unclear:
        text.append(f"For {listed(unclear)} the difference could be chance.")
    text.append("A case always joins two sessions, so only between-session figures apply to one.")
    if not flattered:
        value = "No" if reverse else "No difference was shown"
    elif unclear or reverse:
        value = f"Yes, for {len(flattered)} of the {len(changes)} systems"
    else:
        value = "Yes, for every system" if len(changes) > 1 else "Yes"
    return Finding(
        label="Does testing within a session flatter a system?", value=value, text=" ".join(text)
    )


def sections(findings: SessionsFindings) -> list[Section]:
    outcomes = findings.outcomes
    halves = listed(f"{amount(*each.half)} for {each.system}" for each in outcomes if each.half)
    method = (
        "Two sessions of each speaker were cut in half. First halves served as questioned and "
        "second halves as known. Same-speaker trials joined the halves of one session (within), or "
        "of the two sessions (between). Both tests heard the very same halves, and shared their "
        "different-speaker trials. One calibration served both, fitted on between-session trials "
        f"of other speakers. Halves were cut to at most {halves}."
    )
    return [
        section(
            "Accuracy",
            method,
            _table(outcomes, "cllr", "Cllr, all trials"),
            _table(outcomes, "cllr_same", "Cllr, same speaker"),
            note(f"{PAIRED} A table's intervals are widened so that they hold together at 95%."),
        ),
        section(
            "Precision",
            "The 95% credible interval says how far a log₁₀ ratio moves when the same two speakers "
            "are compared on other speech: ± 1 is a factor of ten. Different-speaker pairs are "
            "many and are shared by both tests, so a difference shows best in same-speaker pairs.",
            _table(outcomes, "ci95", "Interval, all pairs"),
            _table(outcomes, "ci95_same", "Interval, same speaker"),
            plots(_scatter(outcomes, ""), _scatter(outcomes, "_same")),
        ),
        section(
            "Tippett plots",
            "The rising curve is the proportion of same-speaker trials at or below each ratio, and "
            "the falling curve that of different-speaker trials at or above it. The bands are the "
            "95% credible interval. The falling curve is the same in both plots of a system.",
            *(
                plots(_tippett(each, "between"), _tippett(each, "within"))
                for each in outcomes[::-1]
            ),
        ),
    ]


def _table(outcomes: tuple[SessionOutcome, ...], metric: str, title: str) -> Table | None:
    return table(
        (
            Column(label=title, share=1.8),
            *map(numeric, ("Within", "Between", "Change")),
            numeric("Its interval", 1.7),
            Column(label="Real?", share=1.1),
        ),
        (
            (
                each.system,
                cost(getattr(each.within.metrics, metric)),
                cost(getattr(each.between.metrics, metric)),
                signed(each.differences[metric].value),
                interval(each.differences[metric]),
                "Yes" if each.differences[metric].real else "Not shown",
            )
            for each in outcomes
        ),
    )


def _scatter(outcomes: tuple[SessionOutcome, ...], which: Literal["", "_same"]) -> Figure:
    series = []
    for place, outcome in enumerate(outcomes):
        tests = outcome.within.metrics, outcome.between.metrics
        x, y = (tuple(getattr(m, name + which) for m in tests) for name in ("ci95", "cllr"))
        look = style(place).model_copy(update={"dash": "dot", "width": 1})
        within, between = (
            (f"{outcome.system}, {test} sessions: Cllr {cost(y[n])}, ± {number(x[n])}",)
            for n, test in enumerate(("within", "between"))
        )
        cross = look.model_copy(update={"marker": "x"})
        series += [
            Series(label="", x=x, y=y, style=look),
            Series(label="", x=x[:1], y=y[:1], style=cross, draw="points", notes=within),
            Series(
                label=outcome.system, x=x[1:], y=y[1:], style=look, draw="points", notes=between
            ),
        ]
    return Figure(
        name="accuracy-and-precision" + which.replace("_", "-"),
        title="Same-speaker pairs" if which else "All pairs",
        caption="Nearer the lower left is better. Each system's symbol is its result between "
        "sessions. The dotted line leads to a cross, which is its result within sessions.",
        x=Axis(label="95% credible interval (± log₁₀)", range=_from_zero(s.x for s in series)),
        y=Axis(
            label="Cllr, same speaker" if which else "Cllr", range=_from_zero(s.y for s in series)
        ),
        series=tuple(series),
    )


def _from_zero(columns: Iterable[Values]) -> tuple[float, float]:
    return 0, 1.1 * max(0.01, *map(max, columns))


def _tippett(outcome: SessionOutcome, test: Literal["between", "within"]) -> Figure:
    evaluation: Evaluation = getattr(outcome, test)
    figure, reach = tippett(evaluation), evaluation.metrics.ci95 or 0
    banded = []
    for each in figure.series:
        ends = tuple(x - reach for x in each.x), tuple(x + reach for x in each.x)
        banded.append(each.model_copy(update={"x_range": ends, "ranges_as": "band"}))
    shared = lr_range(outcome.between, outcome.within, margin=outcome.between.metrics.ci95 or 0)
    return figure.model_copy(
        update={
            "name": f"tippett-{outcome.system}-{test}",
            "title": f"{outcome.system}, {test} sessions",
            "caption": f"Cllr {cost(evaluation.metrics.cllr)}, interval ±\u00a0{number(reach)}.",
            "x": Axis(label=LOG_LR, range=shared),
            "series": tuple(banded),
            "marks": figure.marks[:1],
        }
    )
