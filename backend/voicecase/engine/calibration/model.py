"""A fitted calibration or fusion, whatever its method. Scores are (..., systems)."""

import numpy as np
from pydantic import Field

from voicecase.engine.arrays import Floats
from voicecase.engine.calibration.bi_gaussianized import BiGaussianized
from voicecase.engine.calibration.logistic import fit_logistic
from voicecase.engine.calibration.settings import CalibrationSettings
from voicecase.engine.settings import Frozen, absent
from voicecase.engine.validation.trials import SpeakerPairs


class Calibration(Frozen):
    """ln LR = weights · scores + offset, which the bi-Gaussianized method then maps."""

    weights: tuple[float, ...]
    offset: float
    kappa: float
    balanced: bool
    spreads: tuple[float, ...] | None = Field(None, exclude_if=absent)
    """The standard deviation of each system's scores. Version 0.1.0 did not store them.

    Any further weights are for measures of the recordings, which are not scores.
    """
    bi_gaussianized: BiGaussianized | None = Field(None, exclude_if=absent)

    @property
    def settings(self) -> CalibrationSettings:
        method = "bi-gaussianized" if self.bi_gaussianized else "logistic"
        return CalibrationSettings(method=method, kappa=self.kappa, balanced=self.balanced)

    @property
    def rises(self) -> bool:
        """Whether the LR rises when every system's score rises by its standard deviation.

        One weight of a sound fusion can be negative, where its systems are much alike. Without
        the spreads, a fusion is known to fall only if no weight is positive.
        """
        if self.spreads is None:
            return max(self.weights) > 0
        return float(np.dot(self.weights[: len(self.spreads)], self.spreads)) > 0

    def with_spreads_of(self, scores: Floats) -> "Calibration":
        return self.model_copy(update={"spreads": tuple(scores.std(axis=0).tolist())})

    def log10_lr(self, scores: Floats) -> Floats:
        ln_lr = scores @ np.array(self.weights) + self.offset
        return (self.bi_gaussianized.ln_lr(ln_lr) if self.bi_gaussianized else ln_lr) / np.log(10)


def calibrate(scores: Floats, pairs: SpeakerPairs, settings: CalibrationSettings) -> Calibration:
    """Fit on all the trials, from scores of shape (trials, systems)."""
    weights, offset = fit_logistic(scores, pairs, settings)
    mapping = None
    if settings.method == "bi-gaussianized":
        ln_lr = scores @ weights + offset
        mapping = BiGaussianized.of(ln_lr[pairs.same], ln_lr[~pairs.same])
    return Calibration(
        weights=tuple(weights),
        offset=offset,
        kappa=settings.kappa,
        balanced=settings.balanced,
        bi_gaussianized=mapping,
    ).with_spreads_of(scores)
