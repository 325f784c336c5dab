"""Leave-speakers-out calibration: each trial's LR comes from a fit without its speakers' trials.

There is one fit for each unordered pair of speakers. A fit needs only sums of smooth functions of
the score, so for a single system every trial is spread over the six nearest points of a fine grid
by Lagrange interpolation. That changes a log LR by less than 10⁻⁶, and makes the cost of a fit
independent of the number of trials. A fusion is fitted on the trials themselves.
"""

import numpy as np
from scipy import sparse

from voicecase.engine.arrays import Floats, Ints, Mask, Texts
from voicecase.engine.errors import Refusal
from voicecase.engine.evidence.calibration import Regularisation, calibrate, fit_many
from voicecase.engine.run import Run
from voicecase.engine.validation.trials import SpeakerPairs

MAX_FUSION_WORK = 10**10
"""Trials times speaker pairs."""
_GRID_STEP = 0.1  # in ln LR
_BLOCK = 2**17  # fits times points


def cross_validated_log10_lr(
    scores: Floats,
    trials: SpeakerPairs,
    regularisation: Regularisation,
    run: Run,
    applied_to: tuple[Floats, SpeakerPairs] | None = None,
) -> Floats:
    """One log10 LR per trial, from scores of shape (trials, systems).

    With `applied_to`, the LRs are of those other trials, each from a fit without its speakers.
    """
    if len(np.unique(trials.questioned_speaker[trials.same])) < 4:
        raise Refusal("Cross-validation needs same-speaker trials from at least 4 speakers.")
    whole = calibrate(scores, trials, regularisation)
    centre, spread = scores.mean(axis=0), scores.std(axis=0)
    standard = (scores - centre) / spread
    start = np.append(whole.weights * spread, whole.weights @ centre + whole.offset)
    low, high = np.sort(trials.speaker_numbers, axis=0)
    own = low * len(trials.speakers) + high
    wanted = _held_out(applied_to[1], trials.speakers) if applied_to else own
    held_out = np.union1d(own, wanted[wanted >= 0])
    fold = np.searchsorted(held_out, own)
    folds = np.column_stack(np.divmod(held_out, len(trials.speakers)))

    def fit_folds(points: Floats, shares: sparse.csr_array) -> Floats:
        return _fit_folds(points, shares, trials.same, fold, folds, regularisation, start, run)

    if scores.shape[1] == 1:
        steepest = max(abs(start[0]), 1.0)
        while True:
            fits = fit_folds(*_on_grid(standard[:, 0], _GRID_STEP / steepest))
            if np.abs(fits[:, 0]).max() <= 2 * steepest:
                break
            steepest = np.abs(fits[:, 0]).max()
    else:
        require_fusable(len(scores), len(trials.speakers))
        fits = fit_folds(standard, sparse.eye_array(len(scores), format="csr"))
    if applied_to:
        standard = (applied_to[0] - centre) / spread
        fold = np.where(wanted >= 0, np.searchsorted(held_out, wanted), -1)
        fits = np.vstack([fits, start])
    return (np.einsum("ts,ts->t", standard, fits[fold, :-1]) + fits[fold, -1]) / np.log(10)


def _held_out(trials: SpeakerPairs, speakers: Texts) -> Ints:
    """Which one or two of the speakers each trial has, as one number. Negative for none."""
    places = [
        np.where(np.isin(side, speakers), np.searchsorted(speakers, side), -1)
        for side in (trials.questioned_speaker, trials.known_speaker)
    ]
    low, high = np.sort(places, axis=0)
    return np.where(low < 0, high, low) * len(speakers) + high


def require_fusable(trials: int, speakers: int) -> None:
    if trials * speakers * (speakers + 1) // 2 > MAX_FUSION_WORK:
        raise Refusal(
            f"A fusion of {trials:,} trials from {speakers} speakers is too large to "
            "cross-validate. Use one system, or about 200 test speakers with 3 recordings each."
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
    regularisation: Regularisation,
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
        return fit_many(points, own_left, different, left, regularisation, start)

    size = max(1, _BLOCK // len(points))
    blocks = [slice(at, at + size) for at in range(0, len(folds), size)]
    return np.concatenate(list(run.map(fit_block, blocks, "Calibrating")))
