"""Which way a recording's traces move with more noise, gain control, echo or coding."""

from typing import Any

import numpy as np

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.channels import traces
from voicecase.engine.channels.channel import NO_OVERLOAD_DB, NO_ROOM_DB, Channel, grid_hz
from voicecase.engine.channels.rendering import rendered
from voicecase.engine.conditions.chain import CodecStep

_RATE_HZ = 8000
_FRAMES = 800  # of speech

_NOTHING = Channel(
    sample_rate_hz=8000,
    reverberation_s=0.4,
    direct_db=NO_ROOM_DB,
    early_share=0.1,
    response_db=(0,) * len(grid_hz(_RATE_HZ)),
    noise_db=tuple(-grid_hz(_RATE_HZ) / 400),
    snr_db=100,
    own_noise=False,
    unsteadiness=0,
    line_noise=False,
    suppression_db=0,
    compression=0,
    recovery_s=0.2,
    headroom_db=NO_OVERLOAD_DB,
    earlier_codec=None,
    last_codec=None,
    level_dbfs=-26,
)
_FOILS: dict[str, dict[str, Any]] = {
    "noise": {"snr_db": 16},
    "dynamics": {"compression": 0.7},
    "decay": {"direct_db": 0},
    "texture": {"earlier_codec": CodecStep(codec="amr-nb", bit_rate_kbps=5.9)},
}


def shifts(number: int, waveform: Waveform, active: Mask) -> Floats:
    """For one of some recordings: (`traces.KINDS`, measures)."""
    active = active[: np.searchsorted(active.cumsum(), _FRAMES) + 1]
    clip = waveform.between(0, len(active) / 100).resampled(_RATE_HZ)
    foils = [_NOTHING.model_copy(update=_FOILS[kind]) for kind in traces.KINDS]
    moved = [traces.measures(rendered(clip, foil, number, number), active) for foil in foils]
    return np.array(moved) - traces.measures(clip, active)
