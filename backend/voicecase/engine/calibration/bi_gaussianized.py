"""Bi-Gaussianized calibration (Morrison 2024).

A perfectly calibrated system has ln LR ~ N(±σ²/2, σ²). σ is chosen so that its Cllr equals that of
logistic regression on the training trials. A value z, the ln LR of that regression, goes through
the training trials' empirical distribution function, in which each of a class's n trials weighs
½/(n + 1), and then through the inverse distribution function of the two Gaussians' equal mixture.
The empirical function is linear between training values, and keeps its ends beyond them.
"""

from functools import cache
from typing import Self

import numpy as np
from pydantic import Field, model_validator
from scipy.special import ndtr, ndtri

from voicecase.engine.arrays import Floats
from voicecase.engine.settings import Frozen

_RESOLUTION = 0.01  # in ln LR: the most that thinning the stored function can change a value
_HALVINGS = 36


class BiGaussianized(Frozen):
    """A fitted mapping from logistic log LRs to perfectly calibrated Gaussian ones."""

    sigma: float = Field(gt=0)
    values: tuple[float, ...] = Field(min_length=1)
    shares: tuple[float, ...]
    """The empirical distribution function at `values`."""

    @model_validator(mode="after")
    def _is_a_distribution_function(self) -> Self:
        rising = (np.diff(self.values) > 0).all() and (np.diff((0, *self.shares, 1)) > 0).all()
        if len(self.values) != len(self.shares) or not rising:
            raise ValueError("values and shares must rise together, with shares between 0 and 1")
        return self

    @classmethod
    def of(cls, same: Floats, different: Floats) -> Self:
        """From each class's training values."""
        same, different = np.sort(same), np.sort(different)
        sigma, values = sigma_of(same, different), np.union1d(same, different)
        shares = empirical_share(values, same, different)
        # The map rises, so the first and last value of each step pin all those between.
        step = np.diff(mixture_quantile(shares, sigma) // _RESOLUTION) != 0
        kept = np.append(True, step) | np.append(step, True)
        return cls(sigma=sigma, values=values[kept].tolist(), shares=shares[kept].tolist())

    def ln_lr(self, values: Floats) -> Floats:
        """A value that is not finite stays so, for the caller to refuse."""
        mapped = mixture_quantile(np.interp(values, self.values, self.shares), self.sigma)
        return np.where(np.isfinite(values), mapped, values)


def sigma_of(same: Floats, different: Floats) -> float:
    """The σ of the perfectly calibrated system with the Cllr of these ln LRs."""
    cllr = (_softplus(-same).mean() + _softplus(different).mean()) / (2 * np.log(2))
    ln_cllrs, variances = _perfect_systems()
    return float(np.sqrt(np.interp(np.log(cllr), ln_cllrs, variances)))


def empirical_share(values: Floats, same: Floats, different: Floats) -> Floats:
    """The empirical distribution function of two sorted classes."""
    nearest = [
        each[np.clip(np.searchsorted(each, values) - [[1], [0]], 0, len(each) - 1)]
        for each in (same, different)
    ]
    knots = np.unique(nearest)
    one, other = (np.searchsorted(c, knots, "right") / (len(c) + 1) for c in (same, different))
    return np.interp(values, knots, (one + other) / 2)


def mixture_quantile(share: Floats, sigma: Floats | float) -> Floats:
    """By bisection, between the two Gaussians' own quantiles."""
    standard, step = ndtri(share), sigma / 4
    for _ in range(_HALVINGS):
        reached = (ndtr(standard - sigma / 2) + ndtr(standard + sigma / 2)) / 2
        standard, step = standard + step * np.sign(share - reached), step / 2
    return standard * sigma


@cache
def _perfect_systems() -> tuple[Floats, Floats]:
    """ln Cllr, rising, and the σ² that gives it."""
    sigma, standard = np.geomspace(15, 1e-3, 2000)[:, None], np.linspace(-12, 12, 601)
    density = np.exp(-(standard**2) / 2)
    cost = _softplus(-sigma * (sigma / 2 + standard)) @ density / density.sum()
    return np.log(cost / np.log(2)), sigma[:, 0] ** 2


def _softplus(values: Floats) -> Floats:
    """Several times as fast as logaddexp."""
    return np.maximum(values, 0) + np.log1p(np.exp(-np.abs(values)))
