"""The metrics of a set of trials, and their uncertainty by a bootstrap over speakers.

Every metric is computed from a weight per ordered pair of speakers. The weights are all 1 for the
trials as they are. In a resample where speaker i is drawn mᵢ times, a same-speaker pair weighs mᵢ
and a different-speaker pair mᵢ·mⱼ.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.special import stdtrit

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.validation.ranking import Hull
from voicecase.engine.validation.results import Interval
from voicecase.engine.validation.trials import Trials

RESAMPLES = 1000
MIN_BOOTSTRAP_SPEAKERS = 5
_FITTED = ("cllr_min", "calibration_loss", "eer")
"""PAV overfits a resample's repeated speakers, so these intervals are centred on the estimate."""


def cost_bits(log10_lr: Floats, same: Mask) -> Floats:
    """What each trial adds to its class's half of Cllr."""
    return np.logaddexp(0, np.where(same, -log10_lr, log10_lr) * np.log(10)) / np.log(2)


def misleading(trials: Trials) -> Mask:
    return np.where(trials.same, trials.log10_lr < 0, trials.log10_lr > 0)


def cllr(trials: Trials) -> float:
    cost = cost_bits(trials.log10_lr, trials.same)
    return float(cost[trials.same].mean() + cost[~trials.same].mean()) / 2


def _variation(trials: Trials) -> tuple[Floats, Floats]:
    """Each pair of speakers' squared deviations of log10 LR, and their degrees of freedom.

    The same two recordings, swapped, show nothing of how an LR varies. They count as one trial.
    """
    mirrors, values, weight = trials.mirrors(), trials.log10_lr.copy(), np.ones(len(trials.pair))
    values[mirrors], weight[mirrors] = values[mirrors].mean(axis=1, keepdims=True), 0.5
    count = np.bincount(trials.pair, weight)
    mean = np.bincount(trials.pair, weight * values) / count
    scatter = np.bincount(trials.pair, weight * (values - mean[trials.pair]) ** 2)
    return scatter.astype(float), count.astype(float) - 1


class PairSums:
    """All that the metrics need of the trials, summed within each ordered pair of speakers."""

    def __init__(self, trials: Trials) -> None:
        pair, log10_lr = trials.pair, trials.log10_lr
        self._trials = trials
        self.count = np.bincount(pair)
        self.same = np.bincount(pair, trials.same) > 0
        self.cost = np.bincount(pair, cost_bits(log10_lr, trials.same))
        self.misleading = np.bincount(pair, misleading(trials))
        mean = np.bincount(pair, log10_lr) / self.count
        self.cost_of_mean = cost_bits(mean, self.same)
        self.scatter, self.freedom = _variation(trials)
        # Neighbouring LRs of one class always share a PAV block, so they can be pooled at once.
        _, level = np.unique(log10_lr, return_inverse=True)
        share = np.bincount(level, trials.same) / np.bincount(level)
        run = np.append(0, np.cumsum((share[1:] != share[:-1]) | (share[1:] % 1 > 0)))
        self._runs = sparse.csr_array((np.ones(len(pair)), (run[level], pair)))

    def metrics(self, weight: Floats) -> dict[str, float]:
        """The metrics that these weights leave enough trials for."""
        same, different = weight * self.same, weight * ~self.same
        values: dict[str, float] = {}
        for name, chosen in (("same", same), ("different", different)):
            if trials := chosen @ self.count:
                values[f"cllr_{name}"] = float(chosen @ self.cost / trials)
                values[f"misleading_{name}"] = float(chosen @ self.misleading / trials)
        for name, chosen in (("ci95", weight), ("ci95_same", same)):
            if freedom := chosen @ self.freedom:
                values[name] = stdtrit(freedom, 0.975) * np.sqrt(chosen @ self.scatter / freedom)
        if same.any() and different.any():
            hull = Hull.of(self._runs @ same, self._runs @ different)
            pooled = (values["cllr_same"] + values["cllr_different"]) / 2
            of_means = (same / same.sum() + different / different.sum()) @ self.cost_of_mean / 2
            values |= {"cllr": pooled, "cllr_min": hull.cllr_min, "cllr_mean": of_means}
            values |= {"calibration_loss": pooled - values["cllr_min"], "eer": hull.eer}
        return {name: float(value) for name, value in values.items()}

    def intervals(self) -> dict[str, Interval]:
        """95% percentile intervals, where enough speakers have same-speaker trials."""
        if self.same.sum() < MIN_BOOTSTRAP_SPEAKERS:
            return {}
        draws: dict[str, list[float]] = {}
        for weight in self.resamples():
            for name, value in self.metrics(weight).items():
                draws.setdefault(name, []).append(value)
        estimates, intervals = self.metrics(np.ones(len(self.count))), {}
        for name, values in draws.items():
            low, middle, high = np.percentile(values, [2.5, 50, 97.5]).tolist()
            shift = estimates[name] - middle if name in _FITTED else 0
            intervals[name] = (max(0.0, low + shift), high + shift)
        return intervals

    def resamples(self) -> Iterator[Floats]:
        """The weight of each pair, in each draw of the speakers."""
        trials = self._trials
        count = len(trials.speakers)
        # Speakers are drawn in the order of their results, so that their names cannot matter.
        totals = [np.bincount(n, trials.log10_lr, count).round(6) for n in trials.speaker_numbers]
        place = np.argsort(np.lexsort(totals))
        first = np.unique(trials.pair, return_index=True)[1]
        questioned, known = (place[numbers[first]] for numbers in trials.speaker_numbers)
        generator = np.random.default_rng(0)
        for _ in range(RESAMPLES):
            drawn = np.bincount(generator.integers(count, size=count), minlength=count)
            yield (drawn[questioned] * np.where(self.same, 1, drawn[known])).astype(float)
