"""Leave-speakers-out calibration: each trial's LR comes from a fit without its speakers' trials.

There is one fit for each unordered pair of speakers. A fit needs only sums of smooth functions of
the score, so for a single system every trial is spread over the six nearest points of a fine grid
by Lagrange interpolation. That changes a log LR by less than 10⁻⁶, and makes the cost of a fit
independent of the number of trials. A fusion is fitted on the trials themselves, and so is the
bi-Gaussianized map.
"""

from typing import Literal

import numpy as np
from scipy import sparse

from voicecase.engine.arrays import Floats, Ints, Mask, Texts
from voicecase.engine.calibration.bi_gaussianized import empirical_share, mixture_quantile, sigma_of
from voicecase.engine.calibration.logistic import fit_logistic, fit_many
from voicecase.engine.calibration.settings import CalibrationSettings
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.validation.trials import SpeakerPairs

MAX_WORK = 10**10
"""Trials times speaker pairs."""
_GRID_STEP = 0.1  # in ln LR
_BLOCK = 2**17  # fits times points


def cross_validated_log10_lr(
    scores: Floats,
    pairs: SpeakerPairs,
    settings: CalibrationSettings,
    run: Run,
    applied_to: tuple[Floats, SpeakerPairs] | None = None,
) -> Floats:
    """One log10 LR per trial, from scores of shape (trials, systems).

    With `applied_to`, the LRs are of those other trials, each from a fit without its speakers.
    """
    if len(np.unique(pairs.questioned_speaker[pairs.same])) < 4:
        raise Refusal("Cross-validation needs same-speaker trials from at least 4 speakers.")
    require_feasible(len(scores), len(pairs.speakers), scores.shape[1], settings)
    weights, offset = fit_logistic(scores, pairs, settings)
    centre, spread = scores.mean(axis=0), scores.std(axis=0)
    standard = (scores - centre) / spread
    start = np.append(weights * spread, weights @ centre + offset)
    low, high = np.sort(pairs.speaker_numbers, axis=0)
    own = low * len(pairs.speakers) + high
    wanted = _held_out(applied_to[1], pairs.speakers) if applied_to else own
    held_out = np.union1d(own, wanted[wanted >= 0])
    fold = np.searchsorted(held_out, own)
    folds = np.column_stack(np.divmod(held_out, len(pairs.speakers)))

    def fit_folds(points: Floats, shares: sparse.csr_array) -> Floats:
        return _fit_folds(points, shares, pairs.same, fold, folds, settings, start, run)

    if scores.shape[1] == 1:
        steepest = max(abs(start[0]), 1.0)
        while True:
            fits = fit_folds(*_on_grid(standard[:, 0], _GRID_STEP / steepest))
            if np.abs(fits[:, 0]).max() <= 2 * steepest:
                break
            steepest = np.abs(fits[:, 0]).max()
    else:
        fits = fit_folds(standard, sparse.eye_array(len(scores), format="csr"))
    # The last fit leaves nobody out. It serves trials whose speakers are all new.
    fits, folds = np.vstack([fits, start]), np.vstack([folds, [-1, -1]])
    used = np.where(wanted >= 0, np.searchsorted(held_out, wanted), len(held_out))
    applied = (applied_to[0] - centre) / spread if applied_to else standard
    ln_lr = np.einsum("ts,ts->t", applied, fits[used, :-1]) + fits[used, -1]
    if settings.method == "bi-gaussianized":
        ln_lr = _bi_gaussianized(applied, used, standard, pairs, fits, folds, run)
    return ln_lr / np.log(10)


def _bi_gaussianized(
    applied: Floats,
    used: Ints,
    standard: Floats,
    pairs: SpeakerPairs,
    fits: Floats,
    folds: Ints,
    run: Run,
) -> Floats:
    """Each applied score's ln LR, by the logistic fit and the remaining trials of its fold."""
    # In this order a single system's values come sorted, which a stable sort sees at once.
    order = np.argsort(standard @ fits[-1, :-1])
    kind: Literal["stable"] | None = "stable" if standard.shape[1] == 1 else None
    speakers = np.array(pairs.speaker_numbers, np.int32)
    classes = [
        (standard[rows].T.copy(), speakers[0, rows], speakers[1, rows])
        for rows in (order[pairs.same[order]], order[~pairs.same[order]])
    ]

    def fused(scores: Floats, fit: Floats) -> Floats:
        """Equal scores must give equal values, which a matrix product does not promise."""
        return sum((row * weight for row, weight in zip(scores, fit, strict=False)), fit[-1])

    def place(rows: Ints) -> tuple[Floats, float]:
        fit, (one, other) = fits[used[rows[0]]], folds[used[rows[0]]].tolist()
        same, different = (
            np.sort(
                fused(scores, fit)[(q != one) & (q != other) & (k != one) & (k != other)], kind=kind
            )
            for scores, q, k in classes
        )
        values = fused(applied[rows].T, fit)
        return empirical_share(values, same, different), sigma_of(same, different)

    by_fold = np.argsort(used, kind="stable")
    groups = np.split(by_fold, np.flatnonzero(np.diff(used[by_fold])) + 1)
    share, sigma = np.empty((2, len(used)))
    for rows, placed in zip(groups, run.map(place, groups, "Bi-Gaussianizing"), strict=True):
        share[rows], sigma[rows] = placed
    return mixture_quantile(share, sigma)


def _held_out(trials: SpeakerPairs, speakers: Texts) -> Ints:
    """Which one or two of the speakers each trial has, as one number. Negative for none."""
    places = [
        np.where(np.isin(side, speakers), np.searchsorted(speakers, side), -1)
        for side in (trials.questioned_speaker, trials.known_speaker)
    ]
    low, high = np.sort(places, axis=0)
    return np.where(low < 0, high, low) * len(speakers) + high


def require_feasible(
    trials: int, speakers: int, systems: int, settings: CalibrationSettings
) -> None:
    """Only the logistic calibration of one system has no limit."""
    work = trials * speakers * (speakers + 1) // 2
    if work > MAX_WORK and (systems > 1 or settings.method != "logistic"):
        what = "fusion" if systems > 1 else "bi-Gaussianized calibration"
        raise Refusal(
            f"A {what} of {trials:,} trials from {speakers} speakers is too large to "
            "cross-validate. Use one system with logistic calibration, or about 200 test speakers "
            "with 3 recordings each."
        )


def _on_grid(values: Floats, step: float) -> tuple[Floats, sparse.csr_array]:
    """The grid points in use, and each value's shares of them: (values, points)."""
    below, fraction = np.divmod(values / step, 1)
    offsets = np.arange(-2, 4)
    shares = np.ones((len(values), len(offsets)))
    for column, offset in enumerate(offsets):
        for other in offsets[offsets != offset]:
            shares[:, column] *= (fraction - other) / (offset - other)
    cells, cell = np.unique(below, return_inverse=True)
    points, place = np.unique(cells[:, None] + offsets, return_inverse=True)
    columns = place.reshape(len(cells), -1)[cell].ravel()
    starts = np.arange(len(values) + 1) * len(offsets)
    return points[:, None] * step, sparse.csr_array((shares.ravel(), columns, starts))


def _fit_folds(
    points: Floats,
    shares: sparse.csr_array,
    same: Mask,
    fold: Ints,
    folds: Ints,
    settings: CalibrationSettings,
    start: Floats,
    run: Run,
) -> Floats:
    def summed(rows: Ints, chosen: Mask, count: int) -> sparse.csr_array:
        entries = (np.ones(chosen.sum()), (rows[chosen], np.flatnonzero(chosen)))
        return sparse.csr_array(entries, shape=(count, len(same))) @ shares

    speakers = int(folds.max()) + 1
    first, second = folds[fold].T
    own = summed(first, same, speakers).toarray()
    against = (summed(first, ~same, speakers) + summed(second, ~same, speakers)).toarray()
    between = summed(fold, ~same, len(folds))
    all_same, all_different = own.sum(axis=0), against.sum(axis=0) / 2

    def fit_block(block: slice) -> Floats:
        one, other = folds[block].T
        two = (one != other)[:, None]
        different = all_different - against[one] - two * against[other] + between[block].toarray()
        if different.sum(axis=1).min() < 0.5:
            raise Refusal(
                "Leaving out a trial's speakers leaves no different-speaker trials to calibrate "
                "on. Test on more speakers, or match on fewer columns."
            )
        left = speakers - 1.0 - two[:, 0]
        own_left = all_same - own[one] - two * own[other]
        return fit_many(points, own_left, different, left, settings, start)

    size = max(1, _BLOCK // len(points))
    blocks = [slice(at, at + size) for at in range(0, len(folds), size)]
    return np.concatenate(list(run.map(fit_block, blocks, "Calibrating")))
