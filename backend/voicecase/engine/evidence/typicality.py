"""Whether an exhibit is the kind of recording that a validation tested, by a few plain measures.

An exhibit is unlike the validation if one of them lies beyond the whole range of the validation's
recordings by more than a margin. This catches music, tones and another band. `fit.py` goes further.
"""

from typing import NamedTuple

import numpy as np

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.quality import measure_quality
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.features.cepstra import Cepstra, cepstra, cosines

WITHOUT_SNR = slice(-1)
"""The measures that a validation keeps. Those of version 0.1.0 kept the SNR too, and apply it."""
_FRAMES = 1500  # of speech, in stretches spread over the recording
_STRETCH = 100
_WIDEBAND_HZ = 6500  # wider recordings are all alike to the systems
_CLEAN_DB = 30
_BANDS = Cepstra(filters=20, first=0, last=19, low_hz=60, high_hz=3800, deltas=0)
_TO_DB = 10 / np.log(10)


class _Measure(NamedTuple):
    name: str
    unit: str
    below: float
    above: float
    """The margins."""


_MEASURES = (
    _Measure("bandwidth", "Hz", 500, 1000),
    _Measure("variation in spectrum, which is low in tones and noise,", "dB", 0.7, 2.5),
    _Measure("rate of change in spectrum, which is low in music,", "dB in 50 ms", 0.7, 2.5),
    _Measure("level below 250 Hz, against the middle band,", "dB", 9, 9),
    _Measure("level above 2 kHz, against the middle band,", "dB", 12, 12),
    _Measure("signal-to-noise ratio", "dB", 5, np.inf),
)


def plain_measures(waveform: Waveform, active: Mask) -> Floats:
    """The measures of one recording that `unlikeness` holds against a validation's."""
    quality = measure_quality(waveform, active)
    stretch = (active.cumsum() - 1) // _STRETCH
    chosen = active & (stretch % max(1, int(active.sum()) // _FRAMES) == 0)
    coefficients = cepstra(waveform, chosen, _BANDS) * _TO_DB
    shape = coefficients[:, 1:9] / np.sqrt(_BANDS.filters)
    levels = cosines(20, 1, 19) @ coefficients[:, 1:].mean(axis=0)
    return np.array(
        [
            min(quality.bandwidth_hz, _WIDEBAND_HZ),
            np.sqrt(shape.var(axis=0).sum()),
            np.median(np.linalg.norm(shape[5:] - shape[:-5], axis=1)),
            levels[:2].mean() - levels[4:12].mean(),
            levels[14:19].mean() - levels[4:12].mean(),
            _CLEAN_DB if quality.snr_db is None else min(quality.snr_db, _CLEAN_DB),
        ]
    )


def unlikeness(exhibit: Floats, validation: Floats) -> str | None:
    """Why some measures are unlike all of the validation's (recordings, measures), if it is."""
    for measure, value, seen in zip(_MEASURES, exhibit, validation.T, strict=False):
        if not seen.min() - measure.below <= value <= seen.max() + measure.above:
            shown, low, high = (f"{x:.{0 if abs(x) > 99 else 1}f}" for x in (value, *_range(seen)))
            more = " or more" if value == _WIDEBAND_HZ else ""
            return f"its {measure.name} is {shown} {measure.unit}{more}, and theirs {low} to {high}"
    return None


def _range(values: Floats) -> tuple[float, float]:
    return values.min(), values.max()
