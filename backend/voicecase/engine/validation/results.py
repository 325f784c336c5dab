"""What a set of trials shows. Whatever the trials are too few for is None."""

from typing import Any, TypeAlias

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from voicecase.engine.settings import Frozen, absent

Interval: TypeAlias = tuple[float, float]

DEFINITIONS = 2
"""Raised whenever the same trials would give another value for some metric."""


class DistinctPairs(Frozen):
    """A pair counts once, whichever way round and through however many channels it was tried."""

    same_speakers: int
    """The speakers who were compared with themselves."""
    different_speakers: int
    """The pairs of different speakers."""
    same_recordings: int | None
    """The same-speaker pairs of recordings. None if the trials do not name their recordings."""
    different_recordings: int | None


class Metrics(Frozen):
    """The figures of a set of trials, with their 95% intervals."""

    definitions: int = 1
    """Which `DEFINITIONS` these follow. The first had no `distinct` and no `cllr_reported`."""
    speakers: int
    same_trials: int
    different_trials: int
    distinct: DistinctPairs | None = None
    cllr: float | None
    cllr_reported: float | None = None
    """Of the LRs as they are reported: capped at the bounds."""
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
    """95% intervals over speakers, under the names of the metrics above."""

    @model_serializer(mode="wrap")
    def _as_stored(self, write: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Earlier metrics are written back as they were, with no figure that they lacked."""
        return {name: value for name, value in write(self).items() if name in self.model_fields_set}


class Curve(Frozen):
    """Points to draw."""

    x: tuple[float, ...]
    y: tuple[float, ...]


class Curves(Frozen):
    """What the plots of a set of trials show."""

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
    mean_same: float | None = Field(None, exclude_if=absent)
    mean_different: float | None = Field(None, exclude_if=absent)
    """Their mean log10 LRs, which version 0.1.0 did not keep."""


class Evaluation(Frozen):
    """The metrics and curves of a set of trials, and how each speaker fared."""

    metrics: Metrics
    curves: Curves | None
    speakers: tuple[SpeakerResult, ...]
