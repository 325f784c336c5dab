"""The Tippett, ECE, DET and calibration curves, thinned to a size that suits a plot."""

import numpy as np

from voicecase.engine.arrays import Floats, Ints
from voicecase.engine.validation.ranking import Hull, cross_entropy
from voicecase.engine.validation.results import Curve, Curves
from voicecase.engine.validation.trials import Trials

_POINTS = 200
_LOG10_PRIOR_ODDS = np.linspace(-3, 3, 61)


def curves(trials: Trials) -> Curves:
    """Both classes of trial must be present."""
    levels, level = np.unique(trials.log10_lr, return_inverse=True)
    same, different = (np.bincount(level, c) / c.sum() for c in (trials.same, ~trials.same))
    at_or_below, at_or_above = same.cumsum(), different[::-1].cumsum()[::-1]
    hull = Hull.of(same, different)
    # Each level lies in the block that holds the middle of its weight.
    middle = (same + different).cumsum() - (same + different) / 2
    best = hull.ln_lr[np.searchsorted((hull.same + hull.different).cumsum(), middle)] / np.log(10)
    edges = np.diff(np.nan_to_num(best, posinf=1e9, neginf=-1e9)) != 0
    corners = np.isfinite(best) & (np.append(True, edges) | np.append(edges, True))
    # The DET curve turns only where the class of the trials changes.
    turns = (same > 0) & np.append(True, different[:-1] > 0) | (different > 0) & np.append(
        True, same[:-1] > 0
    )
    return Curves(
        tippett_same=_curve(levels[same > 0], at_or_below[same > 0]),
        tippett_different=_curve(levels[different > 0], at_or_above[different > 0]),
        ece=_ece(levels * np.log(10), same, different),
        ece_min=_ece(hull.ln_lr, hull.same, hull.different),
        ece_neutral=_ece(np.zeros(1), np.ones(1), np.ones(1)),
        det=_curve(at_or_above[turns], (at_or_below - same)[turns]),
        calibration=_curve(levels[corners], best[corners]),
    )


def _ece(ln_lr: Floats, same: Floats, different: Floats) -> Curve:
    bits = [cross_entropy(ln_lr, same, different, odds * np.log(10)) for odds in _LOG10_PRIOR_ODDS]
    return _curve(_LOG10_PRIOR_ODDS, np.array(bits))


def _curve(x: Floats, y: Floats) -> Curve:
    kept = _thinned(len(x))
    return Curve(x=x[kept].round(7).tolist(), y=y[kept].round(7).tolist())


def _thinned(count: int) -> Ints:
    """Evenly spread places, with more towards both ends, where single trials matter."""
    if count <= 2 * _POINTS:
        return np.arange(count)
    tail = np.geomspace(1, count, _POINTS // 2) - 1
    places = np.concatenate([np.linspace(0, count - 1, _POINTS), tail, count - 1 - tail])
    return np.unique(places.round().astype(int))
