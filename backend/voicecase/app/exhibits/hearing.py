"""Hearing a marking, and nothing else of its exhibit."""

import io

from voicecase.app.core.site import Site
from voicecase.engine.audio.waveform import Waveform
from voicecase.formats.audio import read_audio, write_wav
from voicecase.pipeline.recording import Snapshot

MOST_HEARD_S = 300


def marked_speech(site: Site, marking: Snapshot) -> bytes:
    """The start of what is marked and nothing else, end to end, as a WAV file."""
    path = site.files.path(marking.sha256)
    return as_wav(
        read_audio(
            path,
            channel=marking.channel,
            regions=marking.regions,
            name=marking.name,
            max_rate_hz=16000,
            max_duration_s=MOST_HEARD_S,
        )
    )


def as_wav(waveform: Waveform) -> bytes:
    write_wav(file := io.BytesIO(), waveform)
    return file.getvalue()
