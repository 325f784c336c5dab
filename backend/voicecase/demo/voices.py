"""Synthetic voices that vary by speaker, session and speaking style.

A voice is a vector of traits, each in units of its spread between speakers:

    traits = speaker + session_effect · session + style_effect · (style + speaker's way with it)

Every term is drawn from the seed and the names that it depends on, so any recording can be made
alone and in any order. These voices exercise the software and say nothing about real speech.
"""

import zlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from voicecase.demo.phones import PHONES, babble
from voicecase.demo.synthesis import FRAMES_PER_S, Tracks, synthesise
from voicecase.engine.arrays import Floats
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.waveform import Waveform

_UPPER_FORMANTS_HZ = (3400, 4400)
_BANDWIDTHS_HZ = np.array([80, 100, 140, 200, 260])
_FORMANTS = len(_BANDWIDTHS_HZ)

_SPREADS: dict[str, tuple[float, tuple[int, ...]]] = {
    "pitch": (0.14, ()),
    "slowness": (0.08, ()),
    "tilt": (0.35, ()),
    "breath": (0.4, ()),
    "tract": (0.035, ()),
    "nose": (0.1, ()),
    "hiss": (0.06, ()),
    "formants": (0.035, (_FORMANTS,)),
    "bandwidths": (0.2, (_FORMANTS,)),
    "accent": (0.04, (len(PHONES), 2, _FORMANTS)),
}
"""Each trait's standard deviation between speakers, as the log of a factor, and its shape."""
_SESSION_SHARE = 0.35
_STYLE_SHARE = 0.5
_TOKEN_SPREAD = 0.035
_PEAK, _FLOOR = 0.5, 2e-4


class Speech(NamedTuple):
    waveform: Waveform
    tokens: tuple[Segment, ...]
    """Every phone, under its ARPAbet label."""


@dataclass(frozen=True)
class Voices:
    seed: int = 0
    session_effect: float = 1.0
    """How much a voice changes between sessions. At 0 it does not."""
    style_effect: float = 1.0
    """How much it changes with style. At 0, a style's name only picks other syllables."""
    sample_rate_hz: int = 16_000

    @staticmethod
    def sex(speaker: int) -> str:
        return "F" if speaker % 2 else "M"

    def speak(self, speaker: int, session: int, style: str, duration_s: float) -> Speech:
        rng = self._rng("speech", speaker, session, style)
        traits = self.traits(speaker, session, style)
        phones = babble(duration_s, float(traits["slowness"]), rng)
        tracks = _tracks(phones, traits, self.sex(speaker) == "F", rng)
        samples = synthesise(tracks, self.sample_rate_hz, rng).samples
        samples *= _PEAK / np.abs(samples).max()
        samples += _FLOOR * rng.standard_normal(len(samples), dtype=np.float32)
        tokens = tuple(phone for phone in phones if phone.label)
        return Speech(Waveform(samples, self.sample_rate_hz), tokens)

    def traits(self, speaker: int, session: int, style: str) -> dict[str, Floats]:
        """The factors by which this voice, on this occasion, differs from the typical one."""
        terms = (
            (1.0, self._rng("speaker", speaker)),
            (self.session_effect * _SESSION_SHARE, self._rng("session", speaker, session)),
            (self.style_effect * _STYLE_SHARE, self._rng("style", style)),
            (self.style_effect * _STYLE_SHARE, self._rng("way", speaker, style)),
        )
        return {
            name: np.exp(spread * sum(weight * rng.standard_normal(shape) for weight, rng in terms))
            for name, (spread, shape) in _SPREADS.items()
        }

    def _rng(self, *names: str | int) -> np.random.Generator:
        return np.random.default_rng([self.seed, *(zlib.crc32(str(n).encode()) for n in names)])


def _tracks(
    segments: list[Segment], traits: dict[str, Floats], female: bool, rng: np.random.Generator
) -> Tracks:
    """Glide between the phones' targets, each of which holds for its middle half."""
    phones = [PHONES[segment.label] for segment in segments]
    knots_s = np.ravel([(a + (b - a) / 4, b - (b - a) / 4) for a, b, _ in segments])
    time_s = (np.arange(round(segments[-1].end_s * FRAMES_PER_S)) + 0.5) / FRAMES_PER_S

    def track(per_phone: Floats | list[float]) -> Floats:
        return np.interp(time_s, knots_s, np.repeat(per_phone, 2))

    def scatter(spread: float, *shape: int) -> Floats:
        return np.exp(spread * rng.standard_normal((len(phones), *shape)))

    targets_hz = np.array(
        [
            [(*ends, *_UPPER_FORMANTS_HZ) for ends in (p.formants_hz, p.glide_hz or p.formants_hz)]
            for p in phones
        ],
        float,
    )
    size = traits["tract"] * (1.15 if female else 1)
    accent = traits["accent"][[list(PHONES).index(segment.label) for segment in segments]]
    targets_hz *= size * traits["formants"] * accent * scatter(_TOKEN_SPREAD, 1, _FORMANTS)
    per_knot_hz = targets_hz.reshape(-1, _FORMANTS)

    nasality = track([float(phone.antiresonance_hz > 0) for phone in phones])
    melody = np.interp(time_s, knots_s[::6], scatter(0.09).repeat(2)[::6])
    jitter = 1 + 0.008 * rng.standard_normal(len(time_s))
    loudness = scatter(0.25)
    return Tracks(
        pitch_hz=(205 if female else 115) * traits["pitch"] * melody * jitter,
        voicing=track(loudness * [phone.voicing for phone in phones]),
        formants_hz=np.column_stack([np.interp(time_s, knots_s, hz) for hz in per_knot_hz.T]),
        bandwidths_hz=np.outer(1 + 0.6 * nasality, _BANDWIDTHS_HZ * traits["bandwidths"]),
        nasality=nasality,
        antiresonance_hz=size
        * traits["nose"]
        * track([p.antiresonance_hz or 1200 for p in phones]),
        frication=track(loudness * [phone.frication for phone in phones]),
        frication_hz=size * traits["hiss"] * track([phone.frication_hz for phone in phones]),
        tilt_hz=float(250 * traits["tilt"]),
        breath=float(0.12 * traits["breath"]),
    )
