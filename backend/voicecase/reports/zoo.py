"""The zoo plot: how each test speaker fares against themselves, and against the others."""

import numpy as np

from voicecase.engine.validation.results import Evaluation
from voicecase.reports.figures import Axis, Figure, Mark, Series, style

_GROUPS = {
    (1, -1): "Doves: easy",
    (-1, 1): "Worms: hard",
    (1, 1): "Chameleons: like everybody",
    (-1, -1): "Phantoms: like nobody",
}


def zoo(evaluation: Evaluation) -> Figure | None:
    """None for a result of version 0.1.0, which kept no such means."""
    own = [
        s for s in evaluation.speakers if s.mean_same is not None and s.mean_different is not None
    ]
    if len(own) < 4:
        return None
    means = np.array([(each.mean_same, each.mean_different) for each in own])
    low, high = np.quantile(means, [0.25, 0.75], axis=0)
    labels = np.array(
        [_GROUPS.get(tuple(each), "The rest") for each in 1 * (means > high) - (means < low)]
    )
    series = (
        Series(
            label=label,
            x=means[labels == label, 0].tolist(),
            y=means[labels == label, 1].tolist(),
            style=style(number),
            draw="points",
            notes=tuple(
                each.speaker for each, its in zip(own, labels, strict=True) if its == label
            ),
        )
        for number, label in enumerate(("The rest", *_GROUPS.values()))
        if label in labels
    )
    return Figure(
        name="zoo",
        title="Zoo plot",
        caption=(
            "Each point is a test speaker. The system does best on those at the lower right: they "
            "get high ratios against themselves, and low ones against other people. Those at the "
            "top are the most easily taken for somebody else. The dotted lines are the quartiles, "
            "and the speakers in the four corners have their usual names."
        ),
        x=Axis(label="Mean log₁₀ ratio against themselves"),
        y=Axis(label="Against others"),
        series=tuple(series),
        marks=tuple(
            Mark(axis="y" if axis else "x", value=float(ends[axis]))
            for ends in (low, high)
            for axis in (0, 1)
        ),
    )
