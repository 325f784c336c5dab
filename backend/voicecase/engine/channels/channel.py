"""One channel of the family: all that happens between a mouth and a file.

    room → microphone → noise → suppression → gain control → overload → codecs → level

Spectra are in dB at the frequencies of `grid_hz`.
"""

from functools import cache
from typing import Literal, TypeAlias

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.conditions.chain import CodecStep
from voicecase.engine.settings import Frozen

Rate: TypeAlias = Literal[8000, 16000]

NO_ROOM_DB = 30.0
"""A direct sound this far above the reverberation stands for no room."""
NO_OVERLOAD_DB = 24.0
SNR_BAND_HZ = (300, 3400)
_POINTS = {8000: 48, 16000: 64}


class Channel(Frozen):
    """The settings of a room, a microphone, noise, processing and coding."""

    sample_rate_hz: Rate
    reverberation_s: float
    """The time that the room takes to fall by 60 dB."""
    direct_db: float
    """The direct sound's energy over the reverberation's."""
    early_share: float
    """Of the reverberation's energy, in a few distinct early reflections."""
    response_db: tuple[float, ...]
    """Of the microphone and every filter."""
    noise_db: tuple[float, ...]
    snr_db: float
    """Of speech to added noise, from 300 to 3,400 Hz."""
    own_noise: bool
    """The noise is the exhibit's own, and not made up with its spectrum."""
    unsteadiness: float
    """The share of made-up noise's power that is like voices and clatter."""
    line_noise: bool
    """The noise joins after the processing and the earlier codec, and not at the microphone."""
    suppression_db: float
    """The most that noise suppression takes away."""
    compression: float
    """The share of a change in level that gain control undoes. Below 0 it is a gate."""
    recovery_s: float
    """The gain control's time constant."""
    headroom_db: float
    """Where peaks are flattened, above the mean level."""
    earlier_codec: CodecStep | None
    last_codec: CodecStep | None
    """The file's own."""
    level_dbfs: float


@cache
def grid_hz(sample_rate_hz: int) -> Floats:
    """Evenly spaced in mel, from 0 to half the rate."""
    top = np.log1p(sample_rate_hz / 2 / 700)
    return 700 * np.expm1(np.linspace(0, top, _POINTS[sample_rate_hz]))


def amplitudes(spectrum_db: tuple[float, ...], hz: Floats, sample_rate_hz: int) -> Floats:
    """A spectrum's gains at some frequencies, with 1 at its highest."""
    levels = np.interp(hz, grid_hz(sample_rate_hz), spectrum_db)
    return np.exp((levels - levels.max()).astype(np.float32) * np.float32(np.log(10) / 20))
