"""The impulse response of a box-shaped room.

Early reflections come from image sources (Allen and Berkley 1979). From the time at which those
run out, the response is noise that decays in each octave band as Eyring's formula has it:

    energy per second = (4πc / V) exp(−kt),    k = c (−S ln(1 − α) / 4V + m)

for volume V, surface S, mean absorption α and the air's absorption m, where the direct sound has
amplitude 1/r. So a hall costs no more to compute than a cupboard.
"""

import numpy as np
import pyroomacoustics as pra

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions.chain import CLEARANCE_M, Band, RoomStep
from voicecase.engine.conditions.filters import band_limited
from voicecase.engine.conditions.materials import ABSORPTION_ENTRIES

_ORDER = 12
_LONGEST_S = 6.0
_DECAY = np.log(1e6)
"""60 dB, where the response ends."""
_AUDIBLE = Band(low_hz=50)
"""Image sources all have one sign, which piles up energy near 0 Hz that no real room has."""

# Threads would sum the reflections in an order that depends on the number of cores.
pra.constants.set("num_threads", 1)


def room_response(step: RoomStep, sample_rate_hz: int, rng: np.random.Generator) -> Waveform:
    """By the image method. Whatever the step leaves open is drawn."""
    size_m, speaker_m, microphone_m = _layout(step, rng)
    surfaces = dict.fromkeys(("east", "west", "north", "south"), step.walls)
    surfaces |= {"floor": step.floor, "ceiling": step.ceiling}
    materials = {side: pra.Material(ABSORPTION_ENTRIES[kind]) for side, kind in surfaces.items()}
    room = pra.ShoeBox(
        size_m, fs=sample_rate_hz, materials=materials, max_order=_ORDER, air_absorption=True
    )
    room.add_source(speaker_m)
    room.add_microphone(microphone_m)
    room.compute_rir()

    # Every image within this distance has been counted.
    reach_m = (_ORDER - 1) / np.linalg.norm(1 / size_m)
    direct_m = np.linalg.norm(speaker_m - microphone_m)
    filter_delay = pra.constants.get("frac_delay_length") // 2
    count = round(max(reach_m, direct_m + 3) / room.c * sample_rate_hz)
    early = room.rir[0][0][: count + filter_delay]
    taps = np.concatenate([early, _late(room, len(early) - filter_delay, rng)])
    return band_limited(Waveform(taps.astype("f4"), sample_rate_hz), _AUDIBLE, order=2)


def _layout(step: RoomStep, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    """This recording's room size, and its speaker's and microphone's places."""
    stretch = 1 + step.size_spread * rng.uniform(-1, 1, 3)
    size_m = stretch * step.size_m
    microphone_m, placed_m = stretch * step.microphone_m, stretch * step.speaker_m
    moved_m = placed_m + step.position_spread_m * rng.uniform(-1, 1, 3) * (1, 1, 0)
    moved_m = np.clip(moved_m, CLEARANCE_M, size_m - CLEARANCE_M)
    apart = np.linalg.norm(moved_m - microphone_m) >= CLEARANCE_M
    return size_m, moved_m if apart else placed_m, microphone_m


def _late(room: pra.ShoeBox, first: int, rng: np.random.Generator) -> Floats:
    """The diffuse field, from a sample onwards."""
    areas = np.array([wall.area() for wall in room.walls])
    absorption = np.average([wall.absorption for wall in room.walls], axis=0, weights=areas)
    volume = room.get_volume()
    at_walls = -areas.sum() * np.log1p(-np.minimum(absorption, 0.99)) / (4 * volume)
    decay_per_s = room.c * (at_walls + np.asarray(room.air_absorption))
    last = round(min(_DECAY / decay_per_s.min(), _LONGEST_S) * room.fs)
    if last <= first:
        return np.zeros(0)
    time_s = np.arange(first, last) / room.fs
    noise = rng.standard_normal(len(time_s)) * np.sqrt(4 * np.pi * room.c / volume / room.fs)
    bands = room.octave_bands.analysis(noise)
    return (bands * np.exp(-0.5 * time_s[:, None] * decay_per_s)).sum(axis=1)
