"""Carrying out a condition's steps on one recording."""

import zlib
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import TypeAlias

import numpy as np

from voicecase.engine.audio.quality import measure_quality
from voicecase.engine.audio.speech import FRAME_S, detect_speech
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions import noise
from voicecase.engine.conditions.chain import (
    NEEDS_EXHIBITS,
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
from voicecase.engine.conditions.codecs import transcode
from voicecase.engine.conditions.filters import band_limited, reverberated
from voicecase.engine.conditions.levels import at_level, mixed, mixed_to_measure
from voicecase.engine.errors import Refusal

SoundReader: TypeAlias = Callable[[Sound, int], Waveform]
"""Gives a file's audio at a sampling rate."""

_CLOSE_DB, _ACCEPTABLE_DB = 0.5, 1.0
_CORRECTIONS = 2


def apply_condition(
    waveform: Waveform, condition: Condition, read_sound: SoundReader, seed: int
) -> Waveform:
    """The recording in that condition, on the same timeline. The seed decides all that varies."""
    steps, generators = _drawn(condition.steps, seed)

    def run(waveform: Waveform, steps: Sequence[Step], first: int) -> Waveform:
        for index, step in enumerate(steps, first):
            if len(waveform.samples):
                waveform = _apply(waveform, step, read_sound, deepcopy(generators[index]))
        return waveform

    split = max((index for index, step in enumerate(steps) if step.kind == "noise"), default=0)
    before, step, after = run(waveform, steps[:split], 0), steps[split], steps[split + 1 :]
    if isinstance(step, NoiseStep) and step.basis == "measured" and after:
        result = _corrected(step, lambda noise: run(before, [noise, *after], split))
    else:
        result = run(before, [step, *after], split)
    return Waveform(np.clip(result.samples, -1, 1), result.sample_rate_hz)


def _drawn(steps: Sequence[Step], seed: int) -> tuple[list[Step], list[np.random.Generator]]:
    """This recording's levels and SNRs, and a generator for each step that no other disturbs."""
    drawn: list[Step] = []
    generators = []
    for step in steps:
        earlier = sum(other.kind == step.kind for other in drawn)
        rng = np.random.default_rng([zlib.crc32(step.kind.encode()), earlier, seed])
        if isinstance(step, LevelStep | NoiseStep):
            name = "level_dbfs" if isinstance(step, LevelStep) else "snr_db"
            value = getattr(step, name) + step.spread_db * rng.uniform(-1, 1)
            step = step.model_copy(update={name: value})
        drawn.append(step)
        generators.append(rng)
    return drawn, generators


def _corrected(step: NoiseStep, finish: Callable[[NoiseStep], Waveform]) -> Waveform:
    """Filters and codecs change the SNR of noise that came before them, so allow for that."""
    attempts: list[tuple[float, Waveform]] = []
    aim_db = step.snr_db
    for _ in range(1 + _CORRECTIONS):
        result = finish(step.model_copy(update={"snr_db": aim_db}))
        measured_db = measure_quality(result).snr_db
        excess_db = np.inf if measured_db is None else measured_db - step.snr_db
        attempts.append((abs(excess_db), result))
        if measured_db is None or abs(excess_db) <= _CLOSE_DB:
            break
        aim_db -= excess_db
    miss_db, best = min(attempts, key=lambda attempt: attempt[0])
    return best if miss_db <= _ACCEPTABLE_DB else attempts[0][1]


def _apply(
    waveform: Waveform, step: Step, read_sound: SoundReader, rng: np.random.Generator
) -> Waveform:
    def one_of(sounds: Sequence[Sound]) -> Waveform:
        return read_sound(sounds[int(rng.integers(len(sounds)))], waveform.sample_rate_hz)

    match step:
        case ResampleStep():
            return waveform.resampled(step.sample_rate_hz)
        case BandpassStep():
            return band_limited(waveform, step, step.order)
        case CodecStep():
            return transcode(waveform, step)
        case RoomStep():
            from voicecase.engine.conditions.rooms import room_response  # slow to import

            return reverberated(waveform, room_response(step, waveform.sample_rate_hz, rng))
        case ResponseStep():
            return reverberated(waveform, one_of(step.files))
        case LevelStep():
            return at_level(waveform, step.level_dbfs)
        case NoiseStep():
            if step.files:
                background = noise.looped(one_of(step.files), waveform, rng)
            else:
                background = noise.coloured(step.source, waveform, rng)
            mix = mixed_to_measure if step.basis == "measured" else mixed
            return mix(waveform, band_limited(background, step), step.snr_db)
        case DurationStep():
            return _cut(waveform, step)
        case InferredStep():
            raise Refusal(NEEDS_EXHIBITS)


def _cut(waveform: Waveform, step: DurationStep) -> Waveform:
    if step.of == "audio":
        return waveform.between(0, step.duration_s)
    spoken = np.flatnonzero(detect_speech(waveform))
    wanted = round(step.duration_s / FRAME_S)
    if len(spoken) <= wanted:
        return waveform
    return waveform.between(0, float(spoken[wanted - 1] + 1) * FRAME_S)
