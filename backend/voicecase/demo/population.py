"""A synthetic population as files: recordings, their phone labels, and a manifest."""

from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

from voicecase.demo.voices import Voices
from voicecase.engine.run import Run
from voicecase.formats.annotations.textgrid import write_textgrid
from voicecase.formats.audio import write_wav
from voicecase.formats.tables.reading import write_csv

_COLUMNS = ("file", "speaker", "session", "style", "sex", "annotation")


def write_population(
    manifest: Path,
    voices: Voices,
    speakers: Iterable[int],
    *,
    sessions: int = 2,
    styles: Sequence[str] = ("conversation",),
    duration_s: float = 20,
    threads: int = 1,
) -> Path:
    """Record each speaker in each style in each session, beside the manifest, and return that."""
    manifest.parent.mkdir(parents=True, exist_ok=True)

    def record(speaker: int, session: int, style: str) -> list[str]:
        name = f"voice-{speaker:03}"
        audio = manifest.with_name(f"{name}-{session}-{style}.wav")
        speech = voices.speak(speaker, session, style, duration_s)
        write_wav(audio, speech.waveform)
        labels = audio.with_suffix(".TextGrid")
        labels.write_text(write_textgrid({"phones": speech.tokens}, duration_s), encoding="utf-8")
        return [audio.name, name, str(session), style, voices.sex(speaker), labels.name]

    occasions = list(product(speakers, range(1, sessions + 1), styles))
    rows = list(Run(threads).map(lambda occasion: record(*occasion), occasions))
    manifest.write_bytes(write_csv(_COLUMNS, rows))
    return manifest
