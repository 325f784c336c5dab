"""Whether a difference is real: a paired bootstrap over speakers.

Both arms are judged on the same draw of speakers, so that a hard voice counts against both. An arm
may have several runs, from seeds or from draws of training speakers. Those are drawn again too, so
that an interval allows for their luck.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.validation.metrics import PairSums
from voicecase.engine.validation.trials import Trials
from voicecase.pipeline.studies.results import Difference

Runs: TypeAlias = Sequence[Sequence[Trials]]
"""The same trials, by draw of speakers and then by seed."""


def cllr_difference(
    first: Runs, second: Runs, among: int = 1, training_sd: float = 0
) -> Difference:
    """The second's mean Cllr less the first's. `among` such intervals hold together at 95%.

    `training_sd` is how far chance in the training data moves the difference. No draw of test
    speakers can show that, so it is added to the draws.
    """
    sums = [PairSums(trials) for draw in (*first, *second) for trials in draw]
    cost, count = np.array([s.cost for s in sums]), np.array([s.count for s in sums], float)
    classes = np.column_stack([sums[0].same, ~sums[0].same])

    def cllrs(weight: Floats) -> Floats:
        weights = weight[:, None] * classes
        return (cost @ weights / (count @ weights)).mean(axis=1)

    draws = np.array([cllrs(w) for w in sums[0].resamples() if (w @ classes).all()])
    generator = np.random.default_rng(0)

    def redrawn(costs: Floats, runs: Runs) -> Floats:
        rows, columns = (
            generator.multinomial(size, np.full(size, 1 / size), len(costs)) / size
            for size in (len(runs), len(runs[0]))
        )
        return np.einsum("rd,rs,rds->r", rows, columns, costs.reshape(len(costs), len(runs), -1))

    whole, split = cllrs(np.ones(len(classes))), sum(map(len, first))
    value = whole[split:].mean() - whole[:split].mean()
    changes = redrawn(draws[:, split:], second) - redrawn(draws[:, :split], first)
    return _difference(value, changes + generator.normal(0, training_sd, len(changes)), among)


def jackknife_sd(values: Sequence[float]) -> float:
    """A figure's standard error, from its values with each of some equal groups left out."""
    return float(np.sqrt((len(values) - 1) * np.var(values)))


def metric_differences(
    first: Trials, second: Trials, names: Sequence[str], among: int = 1
) -> dict[str, Difference]:
    """The second's metrics less the first's. Both must have the same pairs of speakers."""
    one, other = PairSums(first), PairSums(second)

    def change(weight: Floats) -> list[float]:
        before, after = one.metrics(weight), other.metrics(weight)
        return [after.get(name, np.nan) - before.get(name, np.nan) for name in names]

    whole, draws = change(np.ones(len(one.count))), np.array([*map(change, one.resamples())])
    return {name: _difference(whole[n], draws[:, n], among) for n, name in enumerate(names)}


def _difference(value: float, draws: Floats, among: int) -> Difference:
    tail = 2.5 / among  # Bonferroni's correction
    low, high = np.nanpercentile(draws, [tail, 100 - tail])
    # Rounding keeps arithmetic noise between two equal systems from counting as a difference.
    return Difference(value=value, interval=(round(low, 6), round(high, 6)))
