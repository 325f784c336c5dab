"""What the order of the LRs alone shows: pool-adjacent-violators and the ROC convex hull.

PAV pools the trials, in order of LR, into blocks with a rising share of same-speaker trials. The
blocks are the edges of the ROC convex hull (Brümmer and de Villiers 2013).
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression

from voicecase.engine.arrays import Floats


@dataclass(frozen=True)
class Hull:
    """The proportion of each class in each block, from the lowest LRs up."""

    same: Floats
    different: Floats

    @classmethod
    def of(cls, same: Floats, different: Floats) -> "Hull":
        """From the weight of each class at each distinct LR, in rising order."""
        used = same + different > 0
        same, different = same[used] / same.sum(), different[used] / different.sum()
        starts = isotonic_regression(same / (same + different), weights=same + different).blocks
        return cls(np.add.reduceat(same, starts[:-1]), np.add.reduceat(different, starts[:-1]))

    @property
    def ln_lr(self) -> Floats:
        """Each block's best LR. The end blocks' are infinite where they hold one class."""
        with np.errstate(divide="ignore"):
            return np.log(self.same) - np.log(self.different)

    @property
    def cllr_min(self) -> float:
        return cross_entropy(self.ln_lr, self.same, self.different)

    @property
    def eer(self) -> float:
        misses = np.append(0, self.same.cumsum())
        false_alarms = 1 - np.append(0, self.different.cumsum())
        return float(np.interp(0, misses - false_alarms, misses))


def cross_entropy(
    ln_lr: Floats, same: Floats, different: Floats, ln_prior_odds: float = 0.0
) -> float:
    """The empirical cross-entropy in bits, from each class's proportion at each LR.

    At even odds it is Cllr.
    """
    prior, odds = 1 / (1 + np.exp(-ln_prior_odds)), ln_lr + ln_prior_odds
    same_cost = same[same > 0] @ np.logaddexp(0, -odds[same > 0])
    different_cost = different[different > 0] @ np.logaddexp(0, odds[different > 0])
    return float((prior * same_cost + (1 - prior) * different_cost) / np.log(2))
