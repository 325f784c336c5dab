"""Simulating a recording condition on clean speech."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions.chain import Condition, Sound, SoundKind
from voicecase.engine.conditions.presets import INFERRED, PRESETS
from voicecase.engine.errors import Refusal
from voicecase.formats.audio import probe, read_audio
from voicecase.formats.condition_file import read_condition

VERSION = 1
"""Raised whenever the same condition and seed come to give other samples."""

DURATIONS_S: dict[SoundKind, tuple[float, float]] = {"noise": (0.5, 600), "response": (0, 30)}
MAX_SOUND_MB = 400
_USES = {"noise": "noise", "response": "a room response"}


def load_condition(name_or_toml: str | Path) -> tuple[Condition, dict[str, Path]]:
    """A preset or a file's condition, with the audio files that it uses, by SHA-256."""
    if preset := (PRESETS | {INFERRED.name: INFERRED}).get(str(name_or_toml).strip().lower()):
        return preset, {}
    if not Path(name_or_toml).is_file():
        raise Refusal(f"{name_or_toml} is neither a TOML file nor a preset ({', '.join(PRESETS)}).")
    condition, assets = read_condition(Path(name_or_toml))
    for sound, kind in condition.sound_uses:
        check_sound(assets[sound.sha256], sound.name, kind)
    return condition, assets


def check_sound(path: Path, name: str, kind: SoundKind) -> float:
    """Refuse a file that cannot serve as noise or as a room response. Return its duration."""
    shortest_s, longest_s = DURATIONS_S[kind]
    if path.stat().st_size > MAX_SOUND_MB << 20:
        raise Refusal(f"{name} is over {MAX_SOUND_MB} MB, too large for {_USES[kind]}.")
    duration_s = probe(path, name=name).duration_s
    if not shortest_s <= duration_s <= longest_s:
        limit = f"at most {longest_s:g}" if duration_s > longest_s else f"at least {shortest_s:g}"
        raise Refusal(f"{name} is {duration_s:.1f} s long, and {_USES[kind]} must be {limit} s.")
    if not read_audio(path, channel=1, name=name).samples.any():
        raise Refusal(f"{name} is silent in its first channel, so it cannot be {_USES[kind]}.")
    return duration_s


def simulate(
    waveform: Waveform, condition: Condition, assets: Mapping[str, Path], seed: int
) -> Waveform:
    """The recording in that condition, on the same timeline. Give each recording its own seed."""
    from voicecase.engine.conditions.apply import apply_condition  # slow to import

    return apply_condition(
        waveform, condition, lambda sound, hz: read_sound(condition, sound, assets, hz), seed
    )


def read_sound(
    condition: Condition, sound: Sound, assets: Mapping[str, Path], sample_rate_hz: int
) -> Waveform:
    """A condition's noise or room response, at that rate."""
    if sound.sha256 not in assets:
        raise Refusal(f"The condition “{condition.name}” needs the file {sound.name}.")
    return _read_sound(assets[sound.sha256], sound, sample_rate_hz)


@lru_cache(maxsize=4)
def _read_sound(path: Path, sound: Sound, sample_rate_hz: int) -> Waveform:
    return read_audio(path, channel=1, sample_rate_hz=sample_rate_hz, name=sound.name)


def is_as_recorded(condition: str) -> bool:
    """Whether a condition's name means that nothing is simulated."""
    return condition.strip().lower() in ("as-recorded", "none")
