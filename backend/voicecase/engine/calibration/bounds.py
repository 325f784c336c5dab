"""Empirical lower and upper bounds on the LR (ELUB; Vergeer et al. 2016).

A decision at threshold t costs P(LR ≤ t | same) + t · P(LR > t | different). The bounds are the
thresholds out to which the system costs no more than always answering LR = 1, after one misleading
trial is added to each class. Each pair of speakers weighs as one trial, whichever of them is
questioned, so more recordings or channels of the same people cannot widen them.
"""

import numpy as np

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.validation.trials import Trials

_STEP = 0.01  # in log10 LR


def elub(trials: Trials, *, ordered: bool = False) -> tuple[float, float]:
    """The caps on log10 LR. Both classes of trial must be present.

    `ordered` counts A against B and B against A apart, to check the caps that 0.1.0 recorded.
    """
    pair = trials.pair if ordered else trials.unordered_pair
    weight = 1 / np.bincount(pair)[pair]
    same_pairs, different_pairs = (round(weight[c].sum()) for c in (trials.same, ~trials.same))
    lowest = max(trials.log10_lr.min(), -np.log10(same_pairs + 1))
    highest = min(trials.log10_lr.max(), np.log10(different_pairs + 1))
    steps = np.arange(min(0, int(lowest // _STEP)), max(0, int(highest // _STEP) + 1) + 1)
    threshold = 10 ** (steps * _STEP)

    def at_or_below(chosen: Mask) -> Floats:
        place = np.searchsorted(steps * _STEP, trials.log10_lr[chosen])
        return np.bincount(place, weight[chosen], minlength=len(steps) + 1).cumsum()[:-1]

    misses = (at_or_below(trials.same) + 1) / (same_pairs + 1)
    false_alarms = 1 - at_or_below(~trials.same) / (different_pairs + 1)
    worse = steps[misses + threshold * false_alarms > np.minimum(threshold, 1)]
    lower = np.max(worse[worse <= 0] + 1, initial=steps[0])
    upper = np.min(worse[worse >= 0] - 1, initial=steps[-1])
    return round(min(int(lower), 0) * _STEP, 2), round(max(int(upper), 0) * _STEP, 2)
