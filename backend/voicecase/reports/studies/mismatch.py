"""What a mismatch study found: the thesis's Tables 4.1, 5.1 and 5.2, and its Tippett plots."""

from voicecase.pipeline.studies.results import (
    CONTRASTS,
    DESIGNS,
    Cause,
    DesignName,
    Difference,
    GridRow,
    MismatchFindings,
)
from voicecase.reports.document import (
    Column,
    Finding,
    Section,
    bullets,
    note,
    plots,
    section,
    subheading,
    table,
)
from voicecase.reports.evaluation import LOG_LR, tippett
from voicecase.reports.figures import Axis, Figure, Series, Tick, style
from voicecase.reports.metrics import cllr_with_interval
from voicecase.reports.studies.wording import (
    PAIRED,
    cost,
    flattened,
    interval,
    lr_range,
    numeric,
    signed,
)
from voicecase.reports.wording import listed, number

_DESIGN_WORDS: dict[DesignName, tuple[str, str]] = {
    "matched": ("Like the case", "Like the case"),
    "mismatched": ("Unlike the case", "Unlike the case"),
    "mixed": ("Unlike the case", "Like the case"),
}
_CAUSES: dict[Cause, str] = {
    "both": "Training and calibrating on data unlike the case",
    "training": "Training on it, while calibrating on data like the case,",
    "calibration": "Calibrating on it as well",
}
_SHORT_NAMES = {
    "gaussians": "Gauss.",
    "ubm_iterations": "UBM iter.",
    "rank": "T rank",
    "rank_iterations": "T iter.",
    "lda_dimensions": "LDA dim.",
    "plda_iterations": "PLDA iter.",
}
_LARGE = 0.25
"""In Cllr. A study that could have missed this much has not looked hard enough to find nothing."""
_ABBREVIATIONS = (
    "The settings size and train the system's stages. Gauss.: Gaussians in the background model "
    "(UBM). T: the i-vector extractor. LDA: the projection. PLDA: the scoring model. Iter.: "
    "iterations. Dim.: dimensions."
)
LIMITATIONS = (
    "The designs are compared under one row of settings, on training sets of one size. More data "
    "of either kind could change the answer.",
    "Finding no difference does not show that there is none. The interval says how large a "
    "difference could have been missed.",
)


def statement(cause: Cause, difference: Difference) -> str:
    if difference.real:
        verb = "raised" if difference.value > 0 else "lowered"
        outcome = f"{verb} Cllr by {cost(abs(difference.value))}, which is a real difference"
    else:
        outcome = f"changed Cllr by {signed(difference.value)}, which could be chance"
    return f"{_CAUSES[cause]} {outcome} (interval {interval(difference)})."


def finding(findings: MismatchFindings) -> Finding:
    row = findings.rows[findings.chosen - 1]
    real = [each.value for each in findings.differences.values() if each.real]
    worst = max(each.interval[1] for each in findings.differences.values())
    if not real:
        value = (
            "No effect of the mismatch was found" if worst < _LARGE else "These data cannot tell"
        )
    elif findings.differences["both"].real or min(real) > 0 or max(real) < 0:
        harmful = (
            findings.differences["both"].value if findings.differences["both"].real else real[0]
        ) > 0
        value = f"The mismatch made the system {'worse' if harmful else 'better'}"
    else:
        value = "The mismatch had opposite effects on training and calibration"
    costs = listed(f"{cost(row.designs[design].cllr)} {design}" for design in DESIGNS)
    text = [f"Cllr was {costs}.", *(statement(*each) for each in findings.differences.items())]
    if not real:
        text.append(f"A loss of up to {cost(worst)} is not ruled out.")
    if useless := [design for design in DESIGNS if row.designs[design].cllr >= 1]:
        text.append(f"At a Cllr of 1 or more, {listed(useless)} gave no useful information.")
    if len(findings.rows) > 1:
        text.insert(0, f"Row {row.number} of the grid ranked first on the development speakers.")
    return Finding(label="Must the data be like the case?", value=value, text=" ".join(text))


def sections(findings: MismatchFindings) -> list[Section]:
    grid = [_grid(findings)] if len(findings.rows) > 1 else []
    return [_designs(findings), *grid, _tippetts(findings), _misleading(findings)]


def _designs(findings: MismatchFindings) -> Section:
    row = findings.rows[findings.chosen - 1]
    seeds = len(row.designs["matched"].cllr_by_seed)

    def spread(design: DesignName) -> str:
        costs = row.designs[design].cllr_by_seed
        if seeds > 1:
            return f"{cost(row.designs[design].cllr)} ({cost(min(costs))} to {cost(max(costs))})"
        return cllr_with_interval(findings.evaluations[design].metrics).replace("95% interval ", "")

    return section(
        "The three designs",
        "All three are tested on the same trials, which are like the case. Calibration turns "
        "scores into likelihood ratios, and always leaves out a trial's own speakers.",
        table(
            (
                "Design",
                Column(label="Trained on", share=1.2),
                Column(label="Calibrated on", share=1.2),
                numeric(f"Cllr (range over {seeds} seeds)" if seeds > 1 else "Cllr (95%)", 1.9),
                numeric("Cllr min"),
            ),
            (
                (
                    design.capitalize(),
                    *_DESIGN_WORDS[design],
                    spread(design),
                    cost(findings.evaluations[design].metrics.cllr_min),
                )
                for design in DESIGNS
            ),
        ),
        table(
            (
                Column(label="Comparison", share=2),
                numeric("Change in Cllr"),
                numeric("Interval", 1.5),
                "Real?",
            ),
            (
                (
                    "From {} to {}".format(*CONTRASTS[cause]),
                    signed(difference.value),
                    interval(difference),
                    "Yes" if difference.real else "Not shown",
                )
                for cause, difference in findings.differences.items()
            ),
        ),
        note(
            f"{PAIRED} The three intervals are widened so that they hold together at 95%. They "
            "also allow for chance in training: each system was trained again five times, without "
            "a fifth of its speakers (a jackknife). Cllr min is what Cllr would "
            "be with perfect calibration."
            + (" It, the plots and the counts below are for the first seed." if seeds > 1 else "")
        ),
    )


def _grid(findings: MismatchFindings) -> Section:
    rows = findings.rows
    changes = [dict(flattened(row.changes)) for row in rows]
    names = list({name: None for each in changes for name in each})
    if set(names) <= set(_SHORT_NAMES):
        heads = [numeric(_SHORT_NAMES[name], 0.8) for name in _SHORT_NAMES if name in names]
        cells = [[each.get(n, "–") for n in _SHORT_NAMES if n in names] for each in changes]
    else:
        heads = [Column(label="Settings", share=4)]
        cells = [["; ".join(f"{n} = {v}" for n, v in each.items()) or "–"] for each in changes]

    def result(row: GridRow, design: DesignName) -> str:
        return cost(row.designs[design].cllr) if row.designs else "–"

    return section(
        "The grid of settings",
        "Cllr on the test speakers, averaged over any seeds. The ranking comes from other "
        "speakers, kept for development: it is by the geometric mean of their Cllr in the three "
        "designs. Picking the lowest figure from this table would flatter the system. A dash "
        "among the settings keeps the system's own.",
        table(
            (
                numeric("Row", 0.6),
                *heads,
                *(numeric(d.capitalize(), 1.45 if d == "mismatched" else 1.1) for d in DESIGNS),
                numeric("Ranked", 1),
            ),
            (
                (str(row.number), *own, *(result(row, d) for d in DESIGNS), str(row.rank or "–"))
                for row, own in zip(rows, cells, strict=True)
            ),
        ),
        note(_ABBREVIATIONS) if set(names) <= set(_SHORT_NAMES) else None,
        bullets(f"Row {row.number} is not ranked. {row.refusal}" for row in rows if row.refusal),
        plots(_grid_figure([row for row in rows if row.designs])),
    )


def _grid_figure(rows: list[GridRow]) -> Figure:
    series = []
    for place, design in enumerate(DESIGNS):
        outcomes = [row.designs[design] for row in rows]
        by_seed = [each.cllr_by_seed for each in outcomes]
        ends = tuple(map(min, by_seed)), tuple(map(max, by_seed))
        series.append(
            Series(
                label=design.capitalize(),
                x=tuple(row.number + (place - 1) * 0.15 for row in rows),
                y=tuple(each.cllr for each in outcomes),
                y_range=ends if len(by_seed[0]) > 1 else None,
                style=style(place),
                draw="points",
                notes=tuple(f"Row {r.number}: {cost(r.designs[design].cllr)}" for r in rows),
            )
        )
    ticks = tuple(Tick(value=row.number, label=str(row.number)) for row in rows)
    return Figure(
        name="grid",
        title="Cllr for each row and design",
        caption="Lower is better. Where there were several seeds, the bars span them.",
        x=Axis(label="Row of the grid", ticks=ticks[:: 1 + len(ticks) // 25]),
        y=Axis(label="Cllr"),
        series=tuple(series),
    )


def _tippetts(findings: MismatchFindings) -> Section:
    axis = Axis(label=LOG_LR, range=lr_range(*findings.evaluations.values()))
    figures, together = [], []
    for place, design in enumerate(DESIGNS):
        evaluation = findings.evaluations[design]
        figure = tippett(evaluation)
        own = {"name": f"tippett-{design}", "title": design.capitalize(), "x": axis}
        caption = f"Cllr {cost(evaluation.metrics.cllr)}."
        figures.append(
            figure.model_copy(update=own | {"caption": caption, "marks": figure.marks[:1]})
        )
        together += [
            each.model_copy(update={"label": label, "style": style(place)})
            for each, label in zip(figure.series, (design.capitalize(), ""), strict=True)
        ]
    words = {"name": "tippett-all", "title": "All three", "caption": "The same curves, overlaid."}
    figures.append(figures[0].model_copy(update=words | {"series": tuple(together)}))
    return section(
        "Tippett plots",
        "The rising curve is the proportion of same-speaker trials at or below each ratio, and the "
        "falling curve that of different-speaker trials at or above it. The further apart they "
        "lie, the better. They should cross near 0: a shift to one side is bad calibration.",
        plots(*figures[:2]),
        plots(*figures[2:]),
    )


def _misleading(findings: MismatchFindings) -> Section:
    metrics = findings.evaluations["matched"].metrics
    best = sorted((row for row in findings.rows if not row.refusal), key=lambda row: row.rank or 0)[
        :3
    ]
    several = len(findings.rows) > 1
    by_design = [findings.evaluations[design].speakers for design in DESIGNS]
    misled = [own for own in zip(*by_design, strict=True) if any(s.misleading_same for s in own)]
    return section(
        "Misleading trials",
        "A trial misleads if its ratio is below 1 for one speaker, or above 1 for two.",
        table(
            (
                Column(label="Row and design" if several else "Design", share=1.3),
                numeric("Same speaker, not misleading"),
                numeric("Same speaker, misleading"),
                numeric("Different speakers, misleading", 1.2),
            ),
            (
                (
                    f"{row.number}, {design}" if several else design.capitalize(),
                    f"{metrics.same_trials - outcome.misleading_same:,}",
                    f"{outcome.misleading_same:,}",
                    f"{outcome.misleading_different:,} of {metrics.different_trials:,}",
                )
                for row in best
                for design, outcome in row.designs.items()
            ),
        ),
        subheading("By speaker" + (f", for row {findings.chosen}" if several else "")),
        "Each speaker's misleading same-speaker trials, with the lowest log₁₀ ratio. If a speaker "
        "misleads in every design, listen to their recordings and check their labels."
        if misled
        else "No same-speaker trial misled.",
        table(
            ("Speaker", *(numeric(design.capitalize()) for design in DESIGNS)),
            (
                (
                    own[0].speaker,
                    *(
                        f"{each.misleading_same} of {each.same_trials} "
                        f"({number(findings.lowest_same[design][each.speaker])})"
                        if each.misleading_same
                        else "–"
                        for design, each in zip(DESIGNS, own, strict=True)
                    ),
                )
                for own in misled
            ),
        ),
    )
