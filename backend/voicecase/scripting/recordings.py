"""Exhibits and populations."""

from collections.abc import Iterable
from dataclasses import replace

from voicecase.engine.audio.segments import Segment, merged
from voicecase.engine.errors import Refusal
from voicecase.formats.annotations import read_speech
from voicecase.formats.audio import probe
from voicecase.formats.audio.reading import require_channel
from voicecase.formats.tables.formant_table import read_formant_table
from voicecase.formats.tables.manifest_marks import read_tokens
from voicecase.pipeline import recording
from voicecase.pipeline.inputs import file_recording, manifest_recordings
from voicecase.scripting.paths import File, existing


class Recording:
    """An exhibit: a file, and which of its speech is the speaker of interest's.

    `channel` counts from 1, and is needed if the channels differ. The speech is all of it, the
    `regions` as (start, end) in seconds, or what a `marking` file gives to `label`. `phones` and
    `formants` are files for the phonetic systems. If a second voice is heard in it, it is refused,
    unless `one_voice` says why it is all one person.

    >>> vc.Recording("known.wav", regions=[(0, 8.5), (10, 14)])
    <Recording known.wav, 12.5 s marked>
    """

    def __init__(
        self,
        file: File,
        channel: int | None = None,
        *,
        regions: Iterable[tuple[float, float]] | None = None,
        marking: File | None = None,
        label: str | None = None,
        phones: File | None = None,
        formants: File | None = None,
        one_voice: str | None = None,
    ) -> None:
        path = existing(file)
        info = probe(path)
        if channel is not None:
            require_channel(path.name, info.channels, channel)
        if label and not marking:
            raise Refusal(f"A label is given for {path.name}, but no marking file to find it in.")
        if marking and regions is not None:
            raise Refusal(f"Give {path.name} either regions or a marking file, and not both.")
        speech = read_speech(existing(marking), label=label, channel=channel) if marking else None
        notes = (*info.warnings, *(speech.notes if speech else ()))
        self.warnings = tuple(f"{path.name}: {note}" for note in notes)
        """What is wrong with the file, and what its marking left out."""
        self.marked = replace(
            file_recording(path),
            channel=channel,
            regions=speech.regions if speech else _stated(regions, path.name),
            tokens=read_tokens(existing(phones)) if phones else (),
            formants=read_formant_table(existing(formants)) if formants else None,
            speaker=label or "",
            one_voice=(one_voice or "").strip(),
        )
        """As the pipeline takes it."""

    def __repr__(self) -> str:
        own = self.marked
        channel = f", channel {own.channel}" if own.channel else ""
        marked_s = sum(each.duration_s for each in own.regions or ())
        return f"<Recording {own.name}{channel}{f', {marked_s:.1f} s marked' * bool(own.regions)}>"


class Population(list[recording.Recording]):
    """A manifest's recordings. Each has a `speaker`, a `session` and `attributes` to choose by."""

    def __repr__(self) -> str:
        speakers = len({each.speaker for each in self})
        return f"<Population of {speakers:,} speakers in {len(self):,} recordings>"


def read_manifest(file: File) -> Population:
    """Read a table with the columns file, speaker and session.

    >>> vc.read_manifest("population.csv")
    <Population of ... speakers in ... recordings>
    """
    return Population(manifest_recordings(existing(file)))


def exhibit(given: Recording | File) -> Recording:
    return given if isinstance(given, Recording) else Recording(given)


def _stated(regions: Iterable[tuple[float, float]] | None, name: str) -> tuple[Segment, ...] | None:
    if regions is None:
        return None
    segments = [Segment(start_s, end_s) for start_s, end_s in regions]
    if not segments or not all(0 <= each.start_s < each.end_s < 1e7 for each in segments):
        raise Refusal(
            f"The regions of {name} must be pairs of seconds, each ending after it starts."
        )
    return merged(segments)
