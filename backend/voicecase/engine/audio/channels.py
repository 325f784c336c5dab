"""Whether the channels of a recording carry one signal, so that nobody needs to choose."""

import numpy as np

from voicecase.engine.arrays import Floats

_SAME_CORRELATION = 0.999
_SILENT_POWER_RATIO = 1e-5


class ChannelComparison:
    """The covariance of the channels, gathered block by block."""

    def __init__(self, channels: int) -> None:
        self._scatter = np.zeros((channels, channels))

    def add(self, block: Floats) -> None:
        """Take in samples as (channels, frames)."""
        if len(block) > 1 and block.size:
            centred = block[:, ::3].astype(np.float64)
            centred -= centred.mean(axis=1, keepdims=True)
            self._scatter += np.einsum("it,jt->ij", centred, centred)

    def only_channel(self) -> int | None:
        """The first channel with sound, if the others are silent or copies of it in any phase."""
        power = np.diag(self._scatter)
        live = np.flatnonzero(power > _SILENT_POWER_RATIO * power.max())
        if not len(live):
            return 1
        correlation = self._scatter[live[0], live] / np.sqrt(power[live[0]] * power[live])
        return int(live[0]) + 1 if (np.abs(correlation) >= _SAME_CORRELATION).all() else None
