"""Removing what a channel adds to a recording's features. Features are (frames, coefficients)."""

import numpy as np
from scipy.special import ndtri

from voicecase.engine.arrays import Floats, Ints

_LEVELS = 4096  # per standard deviation, in a 16-bit integer
_BLOCK = 2**17  # values


def centred(features: Floats) -> Floats:
    """Each coefficient at mean 0 over the recording."""
    return features - _mean(features)


def standardised(features: Floats) -> Floats:
    """Each coefficient at mean 0 and variance 1 over the recording."""
    features = centred(features)
    return features / np.sqrt(_mean(features * features) + 1e-12)


def _mean(features: Floats) -> Floats:
    return np.full(len(features), 1 / len(features), features.dtype) @ features


def packed(features: Floats) -> Ints:
    """Normalised features in half the space, to within 1/8192, and clipped at ±8."""
    return np.rint(features * _LEVELS).clip(-32767, 32767).astype(np.int16)


def unpacked(features: Ints) -> Floats:
    return np.multiply(features, np.float32(1 / _LEVELS), dtype=np.float32)


def warped(features: Floats, window: int) -> Floats:
    """Feature warping (Pelecanos and Sridharan 2001).

    Each value becomes the normal quantile of its rank in the `window` frames around it. Near the
    ends the window is mirrored. Values closer than 1/4096 standard deviations rank by time.
    """
    reach = min(window // 2, len(features) - 1)
    values = np.pad(packed(standardised(features)), ((reach, reach), (0, 0)), "symmetric")
    quantiles = ndtri((np.arange(2 * reach + 1) + 0.5) / (2 * reach + 1)).astype(np.float32)
    size = max(8 * reach, _BLOCK // features.shape[1])
    blocks = (values[at : at + size + 2 * reach] for at in range(0, len(features), size))
    return quantiles.take(np.concatenate([_ranks(block, reach) for block in blocks]))


def _ranks(values: Ints, reach: int) -> Ints:
    """Rank all but the outer `reach` frames. One comparison serves both of its frames."""
    count, kind = len(values) - 2 * reach, np.min_scalar_type(reach)
    above_later, below_earlier = np.zeros((2, count, values.shape[1]), kind)
    greater = np.empty((count + reach, values.shape[1]), bool)
    counts = greater.view(np.uint8)
    for lag in range(1, reach + 1):
        np.greater(values[: count + reach], values[lag : count + reach + lag], out=greater)
        above_later += counts[reach:]
        below_earlier += counts[reach - lag : reach - lag + count]
    return above_later.astype(np.int16) + (reach - below_earlier)
