"""A condition in plain words, for reports and pages."""

from collections.abc import Sequence
from typing import cast

from voicecase.engine.conditions.chain import (
    Band,
    BandpassStep,
    CodecStep,
    Condition,
    DurationStep,
    InferredStep,
    LevelStep,
    NoiseStep,
    ResampleStep,
    ResponseStep,
    RoomStep,
    Sound,
    Step,
)
from voicecase.engine.conditions.codec_table import CODECS, CodecName

_VARIES = "varying from recording to recording"
_MADE_UP = {"white": "white noise", "pink": "pink noise", "ventilation": "ventilation-like noise"}


def describe(condition: Condition) -> list[str]:
    """One sentence for each step, in order."""
    return [_sentence(step) for step in condition.steps]


def _sentence(step: Step) -> str:
    match step:
        case ResampleStep():
            return f"Resampled to {step.sample_rate_hz / 1000:g} kHz."
        case BandpassStep():
            return f"Filtered to keep {_band(step)} (Butterworth, order {step.order})."
        case CodecStep():
            return f"Encoded and decoded with {CODECS[step.codec].title} at {step.kbps:g} kbit/s."
        case RoomStep():
            return _room(step)
        case ResponseStep():
            return f"Reverberated with the room response in {_files(step.files)}."
        case LevelStep():
            return f"Speech level set to {_range(step.level_dbfs, step.spread_db, 'dBFS')}."
        case NoiseStep():
            noise = _MADE_UP.get(step.source) or f"noise from {_files(step.files)}"
            band = f" ({_band(step)})" if step.low_hz or step.high_hz else ""
            snr = _range(step.snr_db, step.spread_db, "dB")
            if step.basis == "added":
                return f"Mixed with {noise}{band}, at a ratio of speech to added noise of {snr}."
            return f"Mixed with {noise}{band}, to a measured signal-to-noise ratio of {snr}."
        case DurationStep():
            of = " of speech" if step.of == "speech" else ", pauses included"
            return f"Cut to the first {step.duration_s:g} s{of}."
        case InferredStep():
            return _inferred(step)


def _inferred(step: InferredStep) -> str:
    parts = {
        "room echo": step.room,
        "gain control": step.gain_control,
        "noise suppression": step.noise_suppression,
        "earlier codec": step.earlier_codec,
    }
    known = [
        {"present": name, "absent": f"no {name}"}.get(state) or CODECS[cast(CodecName, state)].title
        for name, state in parts.items()
        if state != "unknown"
    ]
    times_s = step.shortest_reverberation_s, step.longest_reverberation_s
    usual = InferredStep()
    if times_s != (usual.shortest_reverberation_s, usual.longest_reverberation_s):
        known.append("a reverberation time of {:g} to {:g} s".format(*times_s))
    if step.files:
        known.append(f"the noise in {_files(step.files)}")
    return (
        "Sent through a range of rooms, microphones, noises, gain controls, noise suppressors and "
        "codecs that is inferred from the exhibits."
        + (f" Taken as known: {', '.join(known)}." if known else "")
    )


def _room(step: RoomStep) -> str:
    walls, floor, ceiling = (
        material.replace("_", " ") for material in (step.walls, step.floor, step.ceiling)
    )
    size = " × ".join(f"{metres:g}" for metres in step.size_m)
    speaker, microphone = (
        ", ".join(f"{metres:g}" for metres in point)
        for point in (step.speaker_m, step.microphone_m)
    )
    varying = [f"each dimension by up to {step.size_spread:.0%}"] * bool(step.size_spread)
    if step.position_spread_m:
        varying.append(f"the speaker's place by up to {step.position_spread_m:g} m")
    return (
        f"Reverberated as in a room of {size} m (walls: {walls}; floor: {floor}; "
        f"ceiling: {ceiling}), with the speaker at ({speaker}) m and the microphone at "
        f"({microphone}) m{f', {_VARIES}: ' if varying else ''}{' and '.join(varying)}."
    )


def _band(band: Band) -> str:
    if band.low_hz and band.high_hz:
        return f"{band.low_hz:g} to {band.high_hz:g} Hz"
    if band.low_hz:
        return f"frequencies above {band.low_hz:g} Hz"
    return f"frequencies below {band.high_hz:g} Hz"


def _range(middle: float, spread: float, unit: str) -> str:
    if spread:
        return f"{middle - spread:g} to {middle + spread:g} {unit}, {_VARIES}".replace("-", "−")
    return f"{middle:g} {unit}".replace("-", "−")


def _files(sounds: Sequence[Sound]) -> str:
    names = ", ".join(f"“{each.name}” (SHA-256 {each.sha256[:12]}…)" for each in sounds)
    return names if len(sounds) == 1 else f"one of {names}, drawn for each recording"
