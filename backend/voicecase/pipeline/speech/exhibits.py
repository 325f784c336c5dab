"""An exhibit's speech and fingerprint. The parts of one session are joined end to end."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from voicecase.engine.arrays import Arrays
from voicecase.engine.audio import fingerprint
from voicecase.engine.audio.fingerprint import Fingerprint
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.speech import FRAME_S
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.base import Speech, System
from voicecase.pipeline.cache import Cache, key_of
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.speech.utterances import Utterance


def exhibit_speech(exhibit: Recording) -> Speech:
    """Its marked speech, which is never cached."""
    return joined(speech_of_parts(exhibit))


def speech_of_parts(exhibit: Recording) -> list[Speech]:
    """That of each file of its session."""
    parts = [Utterance(part, None).speech({}) for part in exhibit.parts]
    for part, speech in zip(exhibit.parts, parts, strict=True):
        if not speech.active.any():
            raise Refusal(
                f"{part.name} has 0 s of speech: it is silent, or holds only a steady sound. "
                "Check its channel and its marked regions."
            )
    return parts


def joined(parts: Sequence[Speech]) -> Speech:
    """End to end, at the lowest of their rates."""
    if len(parts) == 1:
        return parts[0]
    rate_hz = min(part.waveform.sample_rate_hz for part in parts)
    samples, tokens, start_s = [], list[Segment](), 0.0
    for part in parts:
        length = round(len(part.active) * FRAME_S * rate_hz)
        own = part.waveform.resampled(rate_hz).samples[:length]
        samples.append(np.pad(own, (0, length - len(own))))
        tokens += [Segment(start_s + a, start_s + b, label) for a, b, label in part.tokens]
        start_s += length / rate_hz
    active = np.concatenate([part.active for part in parts])
    return Speech(Waveform(np.concatenate(samples), rate_hz), active, tuple(tokens))


def remembered(
    exhibit: Recording, cache: Cache | None, key: object, compute: Callable[[], Arrays]
) -> Arrays:
    """Something measured of an exhibit, through the cache if there is one for exhibits."""
    if cache is None:
        return compute()
    parts = [(Utterance(part, None).key, part.tokens, part.formants) for part in exhibit.parts]
    shelf = cache.of_recordings(part.sha256 for part in exhibit.parts)
    return shelf.remember(key_of(parts, key), compute)


def exhibit_fingerprint(exhibit: Recording, cache: Cache | None = None) -> Fingerprint:
    """Of the unmarked audio too: two parts of one recording are still one session."""
    return exhibit_identity(exhibit, cache)[0]


def exhibit_identity(exhibit: Recording, cache: Cache | None) -> tuple[Fingerprint, str]:
    """Its fingerprint, and the hash of its samples."""

    def compute() -> Arrays:
        samples = np.concatenate([whole_audio(p).resampled(8000).samples for p in exhibit.parts])
        digest = np.frombuffer(hashlib.sha256(samples.tobytes()).digest(), np.uint8)
        return fingerprint.fingerprint(Waveform(samples, 8000))._asdict() | {"samples": digest}

    stored = dict(remembered(exhibit, cache, ("identity", fingerprint.VERSION), compute))
    samples_sha256, found = stored.pop("samples").tobytes().hex(), Fingerprint(**stored)
    return found if exhibit.decoding > 1 else Fingerprint(found.peaks), samples_sha256


def whole_audio(recording: Recording) -> Waveform:
    """Its channel, marked or not, at 8 kHz or less."""
    return Utterance(replace(recording, regions=None), None).read(8000)


def exhibit_amounts(
    exhibit: Recording, systems: Sequence[System], cache: Cache | None = None
) -> list[float]:
    """How much speech it holds for each system."""

    def compute() -> Arrays:
        speech = exhibit_speech(exhibit)
        return {"amounts": np.array([system.amount(speech) for system in systems])}

    key = [(system.name, system.version, system.measuring_settings()) for system in systems]
    return remembered(exhibit, cache, key, compute)["amounts"].tolist()
