"""The sounds of the synthetic voices, and the meaningless syllables that they say."""

from typing import NamedTuple

import numpy as np

from voicecase.engine.audio.segments import Segment


class Phone(NamedTuple):
    duration_s: float
    formants_hz: tuple[float, float, float]
    """F1 to F3 of a typical man, in round figures."""
    voicing: float = 1.0
    """The amplitude of the voice source."""
    glide_hz: tuple[float, float, float] | None = None
    """Where a diphthong's formants end."""
    antiresonance_hz: float = 0
    frication: float = 0
    frication_hz: float = 3000


PHONES = {
    "AA": Phone(0.13, (730, 1100, 2450)),
    "AE": Phone(0.13, (660, 1700, 2400)),
    "AH": Phone(0.08, (600, 1250, 2450), 0.8),
    "AO": Phone(0.13, (560, 850, 2400)),
    "EH": Phone(0.10, (530, 1850, 2500)),
    "ER": Phone(0.11, (480, 1350, 1750), 0.8),
    "IH": Phone(0.08, (400, 2000, 2550), 0.8),
    "IY": Phone(0.11, (280, 2250, 2950), 0.7),
    "UW": Phone(0.11, (310, 900, 2250), 0.7),
    "AY": Phone(0.18, (720, 1150, 2450), glide_hz=(420, 1950, 2550)),
    "M": Phone(0.09, (270, 1150, 2200), 0.45, antiresonance_hz=850),
    "N": Phone(0.07, (280, 1450, 2500), 0.45, antiresonance_hz=1750),
    "L": Phone(0.07, (370, 1050, 2700), 0.55),
    "W": Phone(0.06, (310, 700, 2200), 0.5),
    "S": Phone(0.10, (350, 1600, 2600), 0, frication=0.25, frication_hz=5200),
    "SH": Phone(0.10, (350, 1850, 2600), 0, frication=0.3, frication_hz=2900),
    "Z": Phone(0.07, (300, 1550, 2600), 0.25, frication=0.15, frication_hz=5000),
    "D": Phone(0.05, (250, 1700, 2600), 0.15, frication=0.04, frication_hz=3400),
    "": Phone(0.5, (500, 1500, 2500), 0),
}
"""By ARPAbet label. The empty label is a pause."""

_VOWELS = ("AA", "AE", "AH", "AO", "EH", "ER", "IH", "IY", "UW", "AY", "AY")
_CONSONANTS = ("M", "M", "N", "L", "W", "S", "SH", "Z", "D")


def babble(duration_s: float, slowness: float, rng: np.random.Generator) -> list[Segment]:
    """Phrases of random syllables between pauses, one segment a phone, filling the duration."""
    segments: list[Segment] = []
    time_s = 0.0
    while True:
        labels = [""]
        for _ in range(rng.integers(4, 12)):
            labels += [
                _CONSONANTS[rng.integers(len(_CONSONANTS))],
                _VOWELS[rng.integers(len(_VOWELS))],
            ]
        for label in labels:
            length_s = PHONES[label].duration_s * slowness * rng.uniform(0.8, 1.25)
            end_s = round(time_s + length_s, 2)
            if end_s > duration_s - 0.1:
                return [*segments, Segment(time_s, duration_s)]
            segments.append(Segment(time_s, end_s, label))
            time_s = end_s
