"""Removing what a channel adds to a recording's features. Features are (frames, coefficients)."""

import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view
from scipy.special import ndtri

from voicecase.engine.arrays import Floats, Ints

_LEVELS = 4096  # per standard deviation, in a 16-bit integer
_BLOCK = 2**17  # values
_LAGS = 30  # at a time: long steps let the threads run side by side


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
    """Features that were packed as integers, as floats again."""
    return np.multiply(features, np.float32(1 / _LEVELS), dtype=np.float32)


def warped(features: Floats, window: int) -> Floats:
    """Feature warping (Pelecanos and Sridharan 2001).

    Each value becomes the normal quantile of its rank in the `window` frames around it. Near the
    ends the window is mirrored. Values closer than 1/32 standard deviations rank by time.
    """
    reach = min(window // 2, len(features) - 1)
    levels = np.rint(standardised(features) * 32).clip(-127, 127).astype(np.int8)
    values = np.pad(levels, ((reach, reach), (0, 0)), "symmetric")
    quantiles = ndtri((np.arange(2 * reach + 1) + 0.5) / (2 * reach + 1)).astype(np.float32)
    size = max(8 * reach, _BLOCK // features.shape[1])
    blocks = (values[at : at + size + 2 * reach] for at in range(0, len(features), size))
    return quantiles.take(np.concatenate([_ranks(block, reach) for block in blocks]))


def _ranks(values: Ints, reach: int) -> Ints:
    """Rank all but the outer `reach` frames. One comparison serves both of its frames."""
    count, kind = len(values) - 2 * reach, np.min_scalar_type(reach)
    above_later, below_earlier = np.zeros((2, count, values.shape[1]), kind)
    lagged = sliding_window_view(values, count + reach, axis=0).transpose(0, 2, 1)
    buffer = np.empty((_LAGS, *lagged.shape[1:]), bool)
    for lag in range(1, reach + 1, _LAGS):
        later = lagged[lag : lag + _LAGS]
        greater = np.greater(lagged[0], later, out=buffer[: len(later)]).view(np.uint8)
        above_later += greater[:, reach:].sum(axis=0, dtype=kind)
        # Each further lag's row starts one frame earlier.
        strides = (greater.strides[0] - greater.strides[1], *greater.strides[1:])
        earlier = as_strided(greater[:, reach - lag :], (len(later), *above_later.shape), strides)
        below_earlier += earlier.sum(axis=0, dtype=kind)
    return above_later.astype(np.int16) + (reach - below_earlier)
