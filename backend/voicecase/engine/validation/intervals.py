"""95% intervals for the metrics, as they depend on which speakers happened to be tested.

A metric's variance v comes from leaving out each speaker in turn (a jackknife). Most of a metric's
cost comes from a few hard speakers, and a test that met none of them shows both a low cost and a
low variance. So the upper limit allows for one more hard speaker, who adds w, and at least as much
as the hardest one tested. It is the 97.5% point of the gamma distribution with mean estimate + w
and variance v + w², as for a weighted sum of rare events. The lower limit is the 2.5% point
without w.
"""

import numpy as np
from scipy.special import gammaincinv, ndtri, stdtrit

from voicecase.engine.validation.metrics import PairSums
from voicecase.engine.validation.results import Interval

MIN_SPEAKERS = 5
_NEGLIGIBLE = 1e-9
_MAX_GROUPS = 200
"""More speakers than this are left out in groups."""
_CEILINGS = {"cllr_min": 1.0, "eer": 0.5, "misleading_same": 1.0, "misleading_different": 1.0}
_UNSEEN = {
    "cllr": (1, 4),
    "cllr_mean": (1, 4),
    "cllr_same": (2, 8),
    "cllr_different": (0.5, 1),
    "cllr_reported": (1, 2),
    "cllr_min": (1.5, 2),
    "calibration_loss": (1.5, 2),
    "eer": (0.5, 1),
    "misleading_same": (1, 1),
    "misleading_different": (0.25, 1),
    "ci95": (0, 1),
    "ci95_same": (0, 3),
}
"""(a, b): among n speakers, w is at least (a + b · estimate) / n. Chosen in simulation, which
benchmarks/intervals.py repeats."""
_LONG_TAILED = ("cllr", "cllr_mean", "cllr_same", "cllr_reported", "cllr_min")
_TAIL_SPEAKERS = 25
"""The speaker whom a larger test misses is rarer and costs more, so from here w falls as 1/√n."""


def intervals(sums: PairSums) -> dict[str, Interval]:
    """Empty if too few speakers have same-speaker trials."""
    repeated = int(sums.same.sum())
    if repeated < MIN_SPEAKERS:
        return {}
    estimates = sums.metrics(np.ones(len(sums.count)))
    groups = min(sums.speakers, _MAX_GROUPS)
    questioned, known = (places % groups for places in sums.places)
    without = [sums.metrics(1.0 * ((questioned != n) & (known != n))) for n in range(groups)]
    widening = stdtrit(repeated - 1, 0.975) / ndtri(0.975)
    found = {}
    for name, estimate in estimates.items():
        if any(name not in each for each in without):
            continue
        changes = estimate - np.array([each[name] for each in without])
        variance = (groups - 1) * changes.var() * widening**2
        least, times = _UNSEEN[name]
        tail = max(1, np.sqrt(repeated / _TAIL_SPEAKERS)) if name in _LONG_TAILED else 1
        unseen = max(changes.max(), tail * (least + times * estimate) / repeated)
        # Pool-adjacent-violators fits the very trials that it is judged on, which flatters it.
        optimism = max(0, (groups - 1) * changes.mean()) if name == "cllr_min" else 0
        high = _gamma_quantile(0.975, estimate + optimism + unseen, variance + unseen**2)
        low = _gamma_quantile(0.025, estimate, variance)
        found[name] = (low, max(estimate, min(high, _CEILINGS.get(name, np.inf))))
    return found


def _gamma_quantile(share: float, mean: float, variance: float) -> float:
    if mean < _NEGLIGIBLE or variance < _NEGLIGIBLE**2:
        return max(0.0, mean)
    return float(gammaincinv(mean**2 / variance, share) * variance / mean)
