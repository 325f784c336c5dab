"""How far a log10 LR moves when the same two speakers are compared on other recordings.

Trials that share a recording are alike, so their scatter understates that variance. Where a trial
depends symmetrically on two independent recordings, two trials that share one have a correlation
of at most ½. Two or three sessions cannot measure it, so it is taken to be ½.
Then n distinct pairs of recordings, of which cᵣ use recording r, have an expected scatter of

    σ² · (n − Σᵣ cᵣ² / 2n)

which is σ² · (n − 1) if they share nothing. Trials of the same two recordings, swapped or through
other channels, are one such pair. They stand at their mean, and their own variance is added.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.validation.trials import Trials, unordered


@dataclass(frozen=True)
class Variation:
    """Both arrays have an entry for each ordered pair of speakers. Their ratio estimates σ²."""

    scatter: Floats
    divisor: Floats
    quantile: float
    """Student's t for 95%."""
    quantile_same: float

    @classmethod
    def of(cls, trials: Trials) -> "Variation":
        recordings, values = trials.recording_numbers, trials.log10_lr
        sharing = unordered(*recordings) * (trials.pair.max() + 1) + trials.pair
        _, first, cell = np.unique(sharing, return_index=True, return_inverse=True)
        pair, repeats = trials.pair[first], np.bincount(cell)
        level = np.bincount(cell, values) / repeats
        within = np.bincount(cell, (values - level[cell]) ** 2) / repeats

        count, total = np.bincount(pair), max(side.max() for side in recordings) + 1
        members = np.concatenate([pair * total + side[first] for side in recordings])
        members, uses = np.unique(members, return_counts=True)
        divisor = count - np.bincount(members // total, uses**2) / (2 * count)
        between = np.bincount(pair, (level - (np.bincount(pair, level) / count)[pair]) ** 2)

        def quantile(chosen: Mask) -> float:
            """Pairs of speakers share recordings too, so the recordings limit the freedom."""
            varied = chosen & (count[trials.pair] > 1)
            heard, speakers = (
                np.count_nonzero(np.bincount(np.append(one[varied], other[varied])))
                for one, other in (recordings, trials.speaker_numbers)
            )
            pairs = np.count_nonzero(np.bincount(trials.pair[varied]))
            return float(stdtrit(min(varied[first].sum() - pairs, heard - speakers), 0.975))

        scatter = between + divisor * np.bincount(pair, within) / count
        return cls(scatter, divisor, quantile(np.ones(len(values), bool)), quantile(trials.same))
