"""A PLDA back end for few speakers: no LDA, and covariances shrunk as far as the data require.

Each side's mean is removed first, since two recording conditions shift the vectors apart. Each
covariance S then becomes (1 − λ) S + λ (tr S / d) I, with λ = k·d / (k·d + n): the estimate under
an inverse-Wishart prior worth k observations per dimension. For `between` n is the number of
speakers, and for `within` the number of their further recordings.
"""

from dataclasses import dataclass, field

import numpy as np
from pydantic import Field

from voicecase.engine.arrays import Floats, Ints, Texts
from voicecase.engine.models.parameters import Parameters
from voicecase.engine.models.plda import Plda
from voicecase.engine.models.projection import length_normalised
from voicecase.engine.settings import Frozen

SIDES = ("questioned", "known")
_SIDE_PRIOR = 5  # recordings' worth of belief that a side is like the rest
_LEAST_COHORT, _MOST_COHORT = 20, 2000


def side_weights(sides: Texts) -> Floats:
    """The share of each recording in the mean of each side, and last of all: (3, recordings)."""
    members = np.array([(sides == side) | (sides == "") for side in SIDES] + [sides == sides])
    weights = members + _SIDE_PRIOR / len(sides)
    return weights / weights.sum(axis=1, keepdims=True)


def side_numbers(sides: Texts) -> Ints:
    """Each recording's row of `side_weights`."""
    return np.select([sides == side for side in SIDES], [0, 1], 2)


@dataclass(frozen=True)
class BackEndModel(Parameters):
    """A trained back end. It has cohorts only where scores are normalised."""

    plda: Plda
    centres: Floats
    """The mean of each side, and last of all: (3, dimensions)."""
    shrinkage: Floats
    """λ, of the between-speaker and the within-speaker covariance."""
    questioned_cohort: Floats | None = field(
        default=None, metadata={"stored_as": "questioned cohort"}
    )
    known_cohort: Floats | None = field(default=None, metadata={"stored_as": "known cohort"})


class BackEnd(Frozen):
    """The settings with which a back end is trained."""

    between_prior: float = Field(1.0, gt=0, description="k, for the between-speaker covariance.")
    within_prior: float = Field(0.7, gt=0, description="k, for the within-speaker covariance.")
    cohort_share: float = Field(
        0,
        ge=0,
        le=1,
        description="Adaptive S-norm against this share of the training recordings. 0 is none.",
    )

    def train(
        self, vectors: Floats, amounts: Floats, speakers: Texts, sides: Texts, copies: int = 1
    ) -> BackEndModel:
        """`copies` is how many artificial speakers stand for each real one, which count once."""
        vectors = length_normalised(vectors.astype(float))
        centres = side_weights(sides) @ vectors
        vectors = length_normalised(vectors - centres[side_numbers(sides)])
        # Short recordings give noisy vectors, and count for less.
        weights = np.sqrt(np.minimum(amounts / np.percentile(amounts, 60), 1))
        _, number, counts = np.unique(speakers, return_inverse=True, return_counts=True)
        totals, means = np.bincount(number, weights), np.zeros((len(counts), vectors.shape[1]))
        np.add.at(means, number, vectors * weights[:, None])
        means /= totals[:, None]
        residuals = vectors - means[number]
        between = (means.T * totals) @ means / totals.sum()
        within = (residuals.T * weights) @ residuals / (totals @ (1 - 1 / counts))

        priors = np.array([self.between_prior, self.within_prior]) * vectors.shape[1]
        shrinkage = priors / (priors + np.array([len(counts), (counts - 1).sum()]) / copies)
        plda = Plda(np.zeros(len(within)), *map(_shrunk, (between, within), shrinkage))
        cohorts = []
        for side in SIDES if self.cohort_share else ():
            own = (sides == side) | (sides == "")
            cohort = vectors[own] if own.sum() >= _LEAST_COHORT else vectors
            cohorts.append(cohort[:: -(-len(cohort) // _MOST_COHORT)])
        return BackEndModel(plda, centres, shrinkage, *cohorts)

    def scores(self, model: BackEndModel, questioned: Floats, known: Floats) -> Floats:
        first, second = (
            length_normalised(length_normalised(vectors.astype(float)) - centre)
            for vectors, centre in zip((questioned, known), model.centres, strict=False)
        )
        plda = model.plda
        scores = plda.scores(first, second)
        if model.questioned_cohort is None or model.known_cohort is None:
            return scores
        rows = self._standardised(scores, plda.scores(first, model.known_cohort))
        columns = self._standardised(scores.T, plda.scores(second, model.questioned_cohort))
        return (rows + columns.T) / 2

    def strangeness(self, model: BackEndModel, vectors: Floats, side: int) -> Floats:
        centred = length_normalised(vectors.astype(float)) - model.centres[side]
        return model.plda.strangeness(centred)

    def _standardised(self, scores: Floats, cohort: Floats) -> Floats:
        """Each row's scores against the highest of its cohort scores."""
        count = max(_LEAST_COHORT, round(self.cohort_share * cohort.shape[1]))
        nearest = np.sort(cohort, axis=1)[:, -count:]
        return (scores - nearest.mean(axis=1)[:, None]) / nearest.std(axis=1)[:, None]

    def choices(self, model: BackEndModel) -> dict[str, str]:
        between, within = model.shrinkage
        return {"PLDA shrinkage": f"{between:.0%} between speakers, {within:.0%} within"}


def _shrunk(covariance: Floats, share: float) -> Floats:
    sphere = np.trace(covariance) / len(covariance) * np.eye(len(covariance))
    return (1 - share) * covariance + share * sphere
