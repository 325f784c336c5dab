"""The multivariate kernel density likelihood ratio (Aitken and Lucy 2004).

A speaker's tokens are normal about the speaker's mean with covariance U, and the means of the m
background speakers carry kernels of covariance h²C. For sample means y₁ and y₂ of n₁ and n₂
tokens, and y* their weighted mean:

    f(v, S) = meanᵢ N(v; meanᵢ, S + h²C),    h = (4 / ((2p + 1) m))^(1 / (p + 4))
    LR = N(y₁ - y₂; 0, U/n₁ + U/n₂) f(y*, U/(n₁ + n₂)) / (f(y₁, U/n₁) f(y₂, U/n₂))

With unequal token counts, C = cov(speaker means) - U meanᵢ(1/nᵢ). U and C are diagonalised
together, so that any counts cost the same. Tokens and means are rows of p features.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.errors import Refusal
from voicecase.engine.models.parameters import Parameters

_LEAST_EIGENVALUE = 1e-9  # of the within-speaker correlations


@dataclass(frozen=True)
class Mvkd(Parameters):
    """A background population, as the kernel density formula takes it."""

    centre: Floats
    basis: Floats
    """(p, p): takes centred features to where U is the identity and C is diagonal."""
    speaker_means: Floats
    """(m, p), in that basis."""
    kernel: Floats
    """The diagonal of h²C."""

    def scores(self, questioned: Sequence[Floats], known: Sequence[Floats]) -> Floats:
        """ln LR for every pair of sets of tokens: (questioned, known)."""
        (first, first_counts), (second, n2) = self._means(questioned), self._means(known)
        scores = np.empty((len(first), len(second)))
        for row, (mean, n1) in enumerate(zip(first, first_counts, strict=True)):
            spread = 1 / n1 + 1 / n2
            apart = ((mean - second) ** 2 / spread + np.log(2 * np.pi * spread)).sum(axis=1)
            pooled = (n1 * mean + n2 * second) / (n1 + n2)
            scores[row] = self._log_density(pooled, n1 + n2) - apart / 2
        scores -= self._log_density(first, first_counts)[:, None]
        return scores - self._log_density(second, n2)

    def _means(self, samples: Sequence[Floats]) -> tuple[Floats, Floats]:
        means = np.array([tokens.mean(axis=0) for tokens in samples])
        counts = np.array([[len(tokens)] for tokens in samples], float)
        return (means - self.centre) @ self.basis, counts

    def _log_density(self, means: Floats, counts: Floats) -> Floats:
        """ln f(mean, U/count) for each row."""
        precisions, kernels = 1 / (self.kernel + 1 / counts), self.speaker_means.T
        logs = (means * precisions) @ kernels - precisions @ kernels**2 / 2
        own = (np.log(precisions / (2 * np.pi)) - means**2 * precisions).sum(axis=1) / 2
        top = logs.max(axis=1)
        density: Floats = own + top + np.log(np.exp(logs - top[:, None]).mean(axis=1))
        return density


def train_mvkd(speakers: Sequence[Floats]) -> Mvkd:
    """Fit to each background speaker's tokens."""
    counts = np.array([len(tokens) for tokens in speakers])
    m, p = len(speakers), speakers[0].shape[1]
    if m <= p or counts.sum() - m < 2 * p:
        raise Refusal(
            f"A model of {p} features needs at least {p + 1} training speakers, with {2 * p} more "
            f"tokens than speakers; there are {m} speakers with {counts.sum()} tokens. Add "
            "labelled training recordings, or use fewer coefficients."
        )
    means = np.array([tokens.mean(axis=0) for tokens in speakers])
    residuals = np.concatenate(speakers) - np.repeat(means, counts, axis=0)
    whitening = _whitening(residuals.T @ residuals / (counts.sum() - m), np.abs(means).max(axis=0))
    centre = means.mean(axis=0)
    white = (means - centre) @ whitening
    variances, rotation = np.linalg.eigh(white.T @ white / (m - 1))
    # Where speakers do not differ, C comes out around zero, and may be negative. It is raised to
    # the standard error of that estimate, below which the data cannot tell.
    noise = np.mean(1 / counts)
    between = np.maximum(variances - noise, noise * np.sqrt(2 / (m - 1)))
    bandwidth = (4 / ((2 * p + 1) * m)) ** (1 / (p + 4))
    return Mvkd(centre, whitening @ rotation, white @ rotation, bandwidth**2 * between)


def _whitening(within: Floats, magnitudes: Floats) -> Floats:
    deviations = np.sqrt(np.diag(within))
    if (deviations > 1e-12 * magnitudes).all():
        values, vectors = np.linalg.eigh(within / np.outer(deviations, deviations))
        if values[0] > _LEAST_EIGENVALUE:
            whitening: Floats = vectors / np.sqrt(values) / deviations[:, None]
            return whitening
    raise Refusal(
        "Some features of the training tokens do not vary within speakers, or only repeat other "
        "features. Check the tokens and their measurements, or use fewer coefficients."
    )
