"""What is known about an audio file, and the limits that every file must keep."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Block: TypeAlias = NDArray[np.float32]
"""Samples as (channels, frames), with full scale at ±1."""

VERSION = 2
"""Of decoding. Version 1 misread some files, and serves only to reproduce the bundles of 0.1.0."""
MAX_DURATION_S = 12 * 3600
MAX_CHANNELS = 32
MAX_CHANNEL_HOURS = 96
MAX_SAMPLES = 1 << 33
"""Over all channels. Compressed silence is tiny, so the size of a file does not bound this."""
SAMPLE_RATES_HZ = range(4000, 384_001)
LOUDEST_FLOAT = 64
"""Recorders with floating point can pass full scale, but not by this factor."""
_BLOCK_SAMPLES = 1 << 21
_MAX_LISTED = 1000


class Unreadable(Exception):
    """Why a file is refused, as the rest of a sentence that starts with the file's name."""


class Header(NamedTuple):
    sample_rate_hz: int
    channels: int
    codec: str
    expected_s: float = 0.0
    """A guess at the duration that is good enough for a progress bar, or 0."""

    @property
    def block_frames(self) -> int:
        """A whole number of seconds that fits in a few megabytes."""
        return self.sample_rate_hz * max(1, _BLOCK_SAMPLES // (self.sample_rate_hz * self.channels))

    def checked(self) -> "Header":
        if self.sample_rate_hz not in SAMPLE_RATES_HZ:
            raise Unreadable(
                f"has a sample rate of {self.sample_rate_hz} Hz; rates from "
                f"{SAMPLE_RATES_HZ[0]} to {SAMPLE_RATES_HZ[-1]} Hz can be read."
            )
        if not 1 <= self.channels <= MAX_CHANNELS:
            raise Unreadable(f"has {self.channels} channels; 1 to {MAX_CHANNELS} can be read.")
        return self

    def check_length(self, frames: int) -> None:
        check_duration(frames / self.sample_rate_hz)
        most = min(MAX_SAMPLES, MAX_CHANNEL_HOURS * 3600 * self.sample_rate_hz) // self.channels
        if frames > most:
            raise Unreadable(
                f"is too long for its {self.channels} channels at {self.sample_rate_hz} Hz: up to "
                f"{most / self.sample_rate_hz / 3600:.1f} hours can be read. Split it into parts."
            )


class Damage(NamedTuple):
    """A lost or undecodable stretch. Silence stands in for it, so that later times stay right."""

    start_s: float
    end_s: float


@dataclass(frozen=True)
class AudioInfo:
    duration_s: float
    sample_rate_hz: int
    channels: int
    codec: str
    warnings: tuple[str, ...] = ()
    damage: tuple[Damage, ...] = ()


@dataclass
class Findings:
    """What went wrong while a file was read."""

    warnings: list[str] = field(default_factory=list)
    damage: list[Damage] = field(default_factory=list)

    def warn(self, warning: str) -> None:
        if warning not in self.warnings and len(self.warnings) < 20:
            self.warnings.append(warning)

    def lose(self, start_s: float, end_s: float) -> None:
        last = self.damage[-1] if self.damage else None
        joins = last is not None and last.start_s <= start_s < last.end_s + 0.1
        if last is not None and (joins or len(self.damage) >= _MAX_LISTED):
            self.damage[-1] = Damage(last.start_s, max(last.end_s, round(end_s, 3)))
        else:
            self.damage.append(Damage(round(start_s, 3), round(end_s, 3)))

    def ends_early(self, held_s: float, declared_s: float) -> None:
        self.warn(
            f"The file ends before its header says: it holds {held_s:.1f} s of "
            f"{declared_s:.1f} s. Ask for a complete copy."
        )

    def is_joined(self, held_s: float) -> None:
        self.warn(
            f"A second recording follows the first in this file. In all, {held_s:.1f} s were read. "
            "Ask for them as separate files."
        )

    def sentences(self) -> tuple[str, ...]:
        if not self.damage:
            return tuple(self.warnings)
        listed = ", ".join(f"{start:.2f}–{end:.2f} s" for start, end in sorted(self.damage)[:5])
        more = f" and in {len(self.damage) - 5} more places" if len(self.damage) > 5 else ""
        return (
            *self.warnings,
            f"Audio is lost or damaged at {listed}{more}. Silence stands in for what is missing.",
        )


def check_duration(duration_s: float) -> None:
    if duration_s > MAX_DURATION_S + 1:
        raise Unreadable(f"is longer than {MAX_DURATION_S // 3600} hours. Split it into parts.")
