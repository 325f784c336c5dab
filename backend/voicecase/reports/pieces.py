"""How a comparison's ratio varies over its exhibits' pieces: in words and as a picture."""

import math
from collections.abc import Iterator
from itertools import groupby

from voicecase.engine.evidence.verbal import format_lr
from voicecase.pipeline.results import Comparison, PieceRatio
from voicecase.reports.evaluation import LOG_LR
from voicecase.reports.figures import EMPHASIS, Axis, Figure, Mark, Series, Tick, style
from voicecase.reports.fit import FOUND
from voicecase.reports.voices import voice_remarks
from voicecase.reports.wording import isolated, told_apart


def remarks_on(comparison: Comparison) -> Iterator[str]:
    """Its stored notes, what was found of a shared channel, and how stable it is."""
    yield from comparison.notes
    for pieces in _divided(comparison):
        ratios = [each.log10_lr for each in pieces]
        low, high = format_lr(min(ratios)), format_lr(max(ratios))
        yield f"The pieces of {isolated(pieces[0].name)} give uncapped ratios of {low} to {high}."
    yield from disagreements(comparison)
    if comparison.sharing:
        yield FOUND[comparison.sharing]
    yield from voice_remarks(comparison)


def disagreements(comparison: Comparison) -> Iterator[str]:
    for pieces in _divided(comparison):
        ratios = [each.log10_lr for each in pieces]
        if min(ratios) < -1 and max(ratios) > 1:
            yield (
                f"The pieces of {isolated(pieces[0].name)} disagree strongly: check that its "
                "marking holds one person."
            )


def pieces_figure(comparison: Comparison, name: str, least: int = 2) -> Figure | None:
    """Of the exhibits that have at least so many pieces."""
    divided = _divided(comparison, least)
    labels = told_apart([pieces[0].name for pieces in divided])
    series = tuple(
        Series(
            label=labels[number],
            x=tuple((each.start_s + each.end_s) / 2 for each in pieces),
            y=tuple(each.log10_lr for each in pieces),
            x_range=(tuple(p.start_s for p in pieces), tuple(p.end_s for p in pieces)),
            style=style(number),
            draw="points",
            notes=tuple(
                f"{p.start_s:.0f} to {p.end_s:.0f} s: LR {format_lr(p.log10_lr)}" for p in pieces
            ),
        )
        for number, pieces in enumerate(divided)
    )
    if not series:
        return None
    ratios = [0, *(y for each in series for y in each.y)]
    low, high = math.floor(min(ratios) - 0.1), math.ceil(max(ratios) + 0.1)
    steps = range(low, high + 1, 1 + (high - low) // 10)
    return Figure(
        name=name,
        title="The ratio, piece by piece",
        caption=(
            "An exhibit with more speech than was validated is scored in pieces of that amount, "
            "each against all of the other side. The ratio before capping is the mean of their "
            "logarithms. The closer they lie, the less it depends on which speech was marked."
        ),
        x=Axis(label="Time in the exhibit (s)"),
        y=Axis(
            label=LOG_LR,
            range=(low, high),
            ticks=tuple(Tick(value=n, label=f"{n}".replace("-", "−")) for n in steps),
        ),
        series=series,
        marks=(
            Mark(axis="y", value=0),
            Mark(
                axis="y",
                value=comparison.log10_lr_unbounded,
                label="Mean",
                style=EMPHASIS.model_copy(update={"width": 1.3}),
            ),
        ),
    )


def _divided(comparison: Comparison, least: int = 2) -> list[list[PieceRatio]]:
    """The pieces of each exhibit that has several."""
    exhibits = groupby(comparison.pieces or (), lambda each: (each.side, each.name))
    return [pieces for pieces in (list(own) for _, own in exhibits) if len(pieces) >= least]
