"""Calibration and fusion by regularised logistic regression (Morrison and Poh 2018).

With z = weights · scores + offset and sp(x) = ln(1 + eˣ), the fit minimises

    ½ mean_same sp(−z) + ½ mean_different sp(z) + κ/(2·df) · mean [sp(z) + sp(−z)]

where df is the number of speakers. The last mean gives both classes equal weight (`balanced`), or
is taken over all trials, as published. Scores are (trials, systems).
"""

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.calibration.settings import CalibrationSettings
from voicecase.engine.errors import Refusal
from voicecase.engine.validation.trials import SpeakerPairs

_TOLERANCE = 1e-9
_MAX_STEPS = 200


def fit_logistic(
    scores: Floats, trials: SpeakerPairs, settings: CalibrationSettings
) -> tuple[Floats, float]:
    """The weights and the offset."""
    same = trials.same
    if same.all() or not same.any():
        raise Refusal("Calibration needs both same-speaker and different-speaker trials.")
    centre, spread = scores.mean(axis=0), scores.std(axis=0)
    if not (np.isfinite(scores).all() and spread.all()):
        raise Refusal(
            "The system gave every trial the same score, or scores that are not finite, so it "
            "cannot be calibrated. Check that the recordings hold speech, and differ."
        )
    [fit] = fit_many(
        (scores - centre) / spread,
        same[None].astype(float),
        (~same)[None].astype(float),
        np.array([len(trials.speakers)]),
        settings,
        start=np.zeros(scores.shape[1] + 1),
    )
    weights = fit[:-1] / spread
    return weights, float(fit[-1] - weights @ centre)


def fit_many(
    points: Floats,
    same: Floats,
    different: Floats,
    speakers: Floats,
    settings: CalibrationSettings,
    start: Floats,
) -> Floats:
    """Fit several calibrations at once by Newton's method, giving (fits, systems + 1).

    `same` and `different` are (fits, points): how many trials of each class stand at each point.
    """
    same_share = same / same.sum(axis=1, keepdims=True) / 2
    different_share = different / different.sum(axis=1, keepdims=True) / 2
    if settings.balanced:
        prior = same_share + different_share
    else:
        prior = (same + different) / (same + different).sum(axis=1, keepdims=True)
    prior *= settings.kappa / (2 * speakers[:, None])
    total = same_share + different_share + 2 * prior

    design = np.column_stack([points, np.ones(len(points))])
    size = design.shape[1]
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    # In terms of tanh(z/2) = 2·sigmoid(z) − 1, which cannot overflow.
    target = (same_share - different_share) @ design
    fits = np.tile(start, (len(same), 1))
    for _ in range(_MAX_STEPS):
        tanh = np.tanh(fits @ (design.T / 2))
        weighted = total * tanh
        gradient = weighted @ design - target
        hessian = ((total - weighted * tanh) @ products).reshape(-1, size, size) / 2
        step = np.linalg.solve(hessian + 1e-12 * np.eye(size), gradient[:, :, None])[:, :, 0]
        # Far from the minimum a full step can overshoot, so it may at most double the fit.
        reach = 1 + np.linalg.norm(fits, axis=1, keepdims=True) / 2
        fits -= step / np.maximum(1, np.linalg.norm(step, axis=1, keepdims=True) / reach)
        if (np.einsum("fi,fi->f", step, gradient) < _TOLERANCE * settings.kappa / 100).all():
            return fits
    raise Refusal("The calibration did not converge. Raise kappa, or test on more speakers.")
