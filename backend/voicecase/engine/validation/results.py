"""What a set of trials shows. Whatever the trials are too few for is None."""

from typing import TypeAlias

from voicecase.engine.settings import Frozen

Interval: TypeAlias = tuple[float, float]


class Metrics(Frozen):
    speakers: int
    same_trials: int
    different_trials: int
    cllr: float | None
    cllr_min: float | None
    calibration_loss: float | None
    cllr_mean: float | None
    cllr_same: float | None
    cllr_different: float | None
    eer: float | None
    """A proportion, on the ROC convex hull."""
    misleading_same: float | None
    """The proportion of same-speaker trials with an LR below 1."""
    misleading_different: float | None
    """The proportion of different-speaker trials with an LR above 1."""
    ci95: float | None
    """Half the width of the 95% credible interval of a log10 LR, over all speaker pairs."""
    ci95_same: float | None
    bounds: Interval | None
    """ELUB caps on log10 LR."""
    intervals: dict[str, Interval]
    """95% bootstrap intervals over speakers, under the names of the metrics above."""


class Curve(Frozen):
    x: tuple[float, ...]
    y: tuple[float, ...]


class Curves(Frozen):
    tippett_same: Curve
    """log10 LR, and the proportion of same-speaker trials at or below it."""
    tippett_different: Curve
    """log10 LR, and the proportion of different-speaker trials at or above it."""
    ece: Curve
    """log10 prior odds, and the empirical cross-entropy in bits."""
    ece_min: Curve
    ece_neutral: Curve
    det: Curve
    """Proportions of false alarms and of misses."""
    calibration: Curve
    """log10 LR, and the log10 LR that pool-adjacent-violators gives it, where that is finite."""


class SpeakerResult(Frozen):
    """The trials that one speaker takes part in, on either side."""

    speaker: str
    same_trials: int
    different_trials: int
    misleading_same: int
    misleading_different: int
    cllr: float | None


class Evaluation(Frozen):
    metrics: Metrics
    curves: Curves | None
    speakers: tuple[SpeakerResult, ...]
