"""How precise a reported ratio is, and how often its validation was as strongly wrong."""

from bisect import bisect_left

from voicecase.engine.evidence.verbal import format_lr
from voicecase.engine.validation.results import Evaluation
from voicecase.pipeline.results import Comparison
from voicecase.reports.wording import percent


def likely_range(evaluation: Evaluation, comparison: Comparison) -> str:
    """The 95% credible interval about the uncapped ratio, within the bounds. Empty if unknown."""
    if (reach := _reach(evaluation, comparison.log10_lr)) is None:
        return ""
    low, high = comparison.bounds
    ends = (min(max(comparison.log10_lr_unbounded + s * reach, low), high) for s in (-1, 1))
    return " to ".join(dict.fromkeys(map(format_lr, ends)))


def precision_in_words(evaluation: Evaluation, comparison: Comparison) -> str:
    if (reach := _reach(evaluation, comparison.log10_lr)) is None:
        return "It could not be measured, since the validation tried each pair of speakers once."
    own = likely_range(evaluation, comparison)
    return (
        "In the validation, other recordings of the same two speakers moved a ratio by up to a "
        f"factor of {format_lr(reach)}, 95 times in 100. For this result, within the bounds, that "
        f"{'is' if ' to ' in own else 'still gives'} {own}."
    )


def wrong_way(evaluation: Evaluation, log10_lr: float) -> str:
    """How many trials pointed at least as strongly the same way, and were wrong: “3 of 1,098”."""
    least, most, total = _as_wrong(evaluation, log10_lr)
    return f"{'up to ' * (most > least)}{most:,} of {total:,}"


def wrong_way_in_words(evaluation: Evaluation, log10_lr: float) -> str:
    _, most, total = _as_wrong(evaluation, log10_lr)
    kind, way = ("two different speakers", "high") if log10_lr >= 0 else ("one speaker", "low")
    words = f"In the validation, {wrong_way(evaluation, log10_lr)} trials of {kind}"
    words += f" ({percent(most / total)})" * bool(most) + f" gave a ratio at least this {way}."
    return words if most else f"{words} A larger test might find some."


def _reach(evaluation: Evaluation, log10_lr: float) -> float | None:
    """The wider of the two precisions, where a ratio speaks for one speaker."""
    metrics = evaluation.metrics
    both = (metrics.ci95, metrics.ci95_same if log10_lr > 0 else None)
    return max((each for each in both if each is not None), default=None)


def _as_wrong(evaluation: Evaluation, log10_lr: float) -> tuple[int, int, int]:
    """The least and the most that the thinned Tippett curve allows, and the number of trials."""
    curves, metrics = evaluation.curves, evaluation.metrics
    assert curves, "a validation that gives ratios has both kinds of trial"
    if log10_lr >= 0:
        curve, total = curves.tippett_different, metrics.different_trials
        levels, shares = list(curve.x), list(curve.y)
    else:
        curve, total = curves.tippett_same, metrics.same_trials
        levels, shares = [-x for x in reversed(curve.x)], list(reversed(curve.y))
    place = bisect_left(levels, round(abs(log10_lr), 7))
    if place == len(levels):
        return 0, 0, total
    least = round(shares[place] * total)
    return least, max(least, round(shares[place - 1] * total) - 1) if place else least, total
