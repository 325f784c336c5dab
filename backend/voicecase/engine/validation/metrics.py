"""The metrics of a set of trials, for any weighting of its speakers.

Every metric is computed from a weight per ordered pair of speakers. The weights are all 1 for the
trials as they are. In a resample where speaker i is drawn mᵢ times, a same-speaker pair weighs mᵢ
and a different-speaker pair mᵢ·mⱼ.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

from voicecase.engine.arrays import Floats, Ints, Mask
from voicecase.engine.validation.precision import Variation
from voicecase.engine.validation.ranking import Hull
from voicecase.engine.validation.results import Interval
from voicecase.engine.validation.trials import Trials

RESAMPLES = 1000


def cost_bits(log10_lr: Floats, same: Mask) -> Floats:
    """What each trial adds to its class's half of Cllr."""
    return np.logaddexp(0, np.where(same, -log10_lr, log10_lr) * np.log(10)) / np.log(2)


def misleading(trials: Trials) -> Mask:
    """Which trials' LRs support the wrong proposition."""
    return np.where(trials.same, trials.log10_lr < 0, trials.log10_lr > 0)


def cllr(trials: Trials) -> float:
    """The log-likelihood-ratio cost, in bits (Brümmer and du Preez 2006)."""
    cost = cost_bits(trials.log10_lr, trials.same)
    return float(cost[trials.same].mean() + cost[~trials.same].mean()) / 2


class PairSums:
    """All that the metrics need of the trials, summed within each ordered pair of speakers."""

    def __init__(self, trials: Trials, bounds: Interval | None = None) -> None:
        pair, log10_lr = trials.pair, trials.log10_lr
        self._trials, self.speakers = trials, len(trials.speakers)
        self.count = np.bincount(pair)
        self.same = np.bincount(pair, trials.same) > 0
        self.cost = np.bincount(pair, cost_bits(log10_lr, trials.same))
        self.misleading = np.bincount(pair, misleading(trials))
        mean = np.bincount(pair, log10_lr) / self.count
        self.cost_of_mean = cost_bits(mean, self.same)
        capped = np.clip(log10_lr, *bounds) if bounds else log10_lr
        self.cost_reported = np.bincount(pair, cost_bits(capped, trials.same))
        # Neighbouring LRs of one class always share a PAV block, so they can be pooled at once.
        _, level = np.unique(log10_lr, return_inverse=True)
        share = np.bincount(level, trials.same) / np.bincount(level)
        run = np.append(0, np.cumsum((share[1:] != share[:-1]) | (share[1:] % 1 > 0)))
        self._runs = sparse.csr_array((np.ones(len(pair)), (run[level], pair)))

    @cached_property
    def _variation(self) -> Variation:
        return Variation.of(self._trials)

    def metrics(self, weight: Floats) -> dict[str, float]:
        """The metrics that these weights leave enough trials for."""
        same, different = weight * self.same, weight * ~self.same
        values: dict[str, float] = {}
        for name, chosen in (("same", same), ("different", different)):
            if trials := chosen @ self.count:
                values[f"cllr_{name}"] = float(chosen @ self.cost / trials)
                values[f"misleading_{name}"] = float(chosen @ self.misleading / trials)
        variation = self._variation
        for name, chosen, quantile in (
            ("ci95", weight, variation.quantile),
            ("ci95_same", same, variation.quantile_same),
        ):
            if divisor := chosen @ variation.divisor:
                values[name] = quantile * float(np.sqrt(chosen @ variation.scatter / divisor))
        if same.any() and different.any():
            hull = Hull.of(self._runs @ same, self._runs @ different)
            pooled = (values["cllr_same"] + values["cllr_different"]) / 2
            of_means = (same / same.sum() + different / different.sum()) @ self.cost_of_mean / 2
            values |= {"cllr": pooled, "cllr_min": hull.cllr_min, "cllr_mean": of_means}
            values |= {"calibration_loss": pooled - values["cllr_min"], "eer": hull.eer}
            shares = same / (same @ self.count) + different / (different @ self.count)
            values["cllr_reported"] = float(shares @ self.cost_reported) / 2
        return {name: float(value) for name, value in values.items()}

    @cached_property
    def places(self) -> tuple[Ints, Ints]:
        """Each pair's speakers, in the order of their results, so that names cannot matter."""
        trials, count = self._trials, self.speakers
        totals = [np.bincount(n, trials.log10_lr, count).round(6) for n in trials.speaker_numbers]
        place = np.argsort(np.lexsort(totals))
        first = np.unique(trials.pair, return_index=True)[1]
        questioned, known = (place[numbers[first]] for numbers in trials.speaker_numbers)
        return questioned, known

    def resamples(self) -> Iterator[Floats]:
        """The weight of each pair, in each draw of the speakers."""
        count, (questioned, known) = self.speakers, self.places
        generator = np.random.default_rng(0)
        for _ in range(RESAMPLES):
            drawn = np.bincount(generator.integers(count, size=count), minlength=count)
            yield (drawn[questioned] * np.where(self.same, 1, drawn[known])).astype(float)
