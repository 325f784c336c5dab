"""Everything that a set of trials shows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.calibration.bounds import elub
from voicecase.engine.errors import Refusal
from voicecase.engine.validation.counts import distinct_pairs
from voicecase.engine.validation.curves import curves
from voicecase.engine.validation.intervals import intervals
from voicecase.engine.validation.metrics import PairSums, cost_bits, misleading
from voicecase.engine.validation.results import DEFINITIONS, Evaluation, Metrics, SpeakerResult
from voicecase.engine.validation.trials import NamedTrials, Trials, require_few_enough


def evaluate(trials: Trials, *, bootstrap: bool = True) -> Evaluation:
    """Without `bootstrap`, the speakers are not resampled and there are no intervals."""
    metrics = measure(trials, with_intervals=bootstrap)
    return Evaluation(
        metrics=metrics,
        curves=curves(trials) if metrics.bounds else None,
        speakers=_by_speaker(trials),
    )


def measure(trials: Trials, *, with_intervals: bool = True) -> Metrics:
    """The metrics of some trials, without their curves."""
    if not len(trials.log10_lr):
        raise Refusal("There are no trials to evaluate.")
    require_few_enough(len(trials.log10_lr))
    if not np.isfinite(trials.log10_lr).all():
        raise Refusal("Every log10_lr must be a finite number. Cap infinite LRs first.")
    bounds = elub(trials) if trials.same.any() and not trials.same.all() else None
    sums, named = PairSums(trials, bounds), isinstance(trials, NamedTrials)
    metrics = dict.fromkeys(Metrics.model_fields) | sums.metrics(np.ones(len(sums.count)))
    metrics |= {
        "definitions": DEFINITIONS,
        "speakers": len(trials.speakers),
        "same_trials": int(trials.same.sum()),
        "different_trials": int((~trials.same).sum()),
        "distinct": distinct_pairs(trials, trials.recording_numbers if named else None),
        "bounds": bounds,
        "intervals": intervals(sums) if with_intervals else {},
    }
    return Metrics.model_validate(metrics)


def _by_speaker(trials: Trials) -> tuple[SpeakerResult, ...]:
    def totals(values: Floats | Mask) -> tuple[NDArray[Any], NDArray[Any]]:
        count, (questioned, known) = len(trials.speakers), trials.speaker_numbers
        different = [np.bincount(n, values * ~trials.same, count) for n in (questioned, known)]
        return np.bincount(questioned, values * trials.same, count), different[0] + different[1]

    same, different = totals(np.ones(len(trials.same)))
    misled_same, misled_different = totals(misleading(trials))
    cost_same, cost_different = totals(cost_bits(trials.log10_lr, trials.same))
    sum_same, sum_different = totals(trials.log10_lr)
    return tuple(
        SpeakerResult(
            speaker=speaker,
            same_trials=int(same[n]),
            different_trials=int(different[n]),
            misleading_same=int(misled_same[n]),
            misleading_different=int(misled_different[n]),
            cllr=(cost_same[n] / same[n] + cost_different[n] / different[n]) / 2
            if same[n] and different[n]
            else None,
            mean_same=sum_same[n] / same[n] if same[n] else None,
            mean_different=sum_different[n] / different[n] if different[n] else None,
        )
        for n, speaker in enumerate(trials.speakers.tolist())
    )
