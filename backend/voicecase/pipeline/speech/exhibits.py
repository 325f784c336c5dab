"""An exhibit's speech and fingerprint, which are never cached."""

from dataclasses import replace

from voicecase.engine.audio.fingerprint import Fingerprint, fingerprint
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.base import Speech
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.speech.utterances import Utterance


def exhibit_speech(utterance: Utterance) -> Speech:
    speech = utterance.speech({})
    if not speech.active.any():
        raise Refusal(
            f"{utterance.recording.name} has 0 s of speech: it is silent, or holds only a steady "
            "sound. Check its channel and its marked regions."
        )
    return speech


def exhibit_fingerprint(utterance: Utterance, speech: Speech) -> Fingerprint:
    """Of the unmarked audio too: two parts of one recording are still one session."""
    recording = utterance.recording
    found = (
        fingerprint(speech.waveform) if recording.regions is None else whole_fingerprint(recording)
    )
    return found if recording.decoding > 1 else Fingerprint(found.peaks)


def whole_fingerprint(recording: Recording) -> Fingerprint:
    return fingerprint(whole_audio(recording))


def whole_audio(recording: Recording) -> Waveform:
    return Utterance(replace(recording, regions=None), None).read(8000)
