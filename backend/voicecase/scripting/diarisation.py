"""Who speaks when."""

from dataclasses import replace
from pathlib import Path

from voicecase.engine.audio.segments import total_s
from voicecase.engine.diarisation.proposing import proposed, require_count
from voicecase.engine.diarisation.turns import Turns, turns_of
from voicecase.engine.errors import Refusal
from voicecase.formats.annotations.rttm import write_rttm
from voicecase.formats.audio import probe
from voicecase.pipeline.diarise import diariser
from voicecase.pipeline.workspace import Workspace
from voicecase.scripting.paths import File, existing, write
from voicecase.scripting.recordings import Recording


class Diarisation:
    """A proposal of a file's speakers. Listen to a speaker's turns before relying on them."""

    def __init__(self, path: Path, channel: int | None, found: Turns) -> None:
        self._path, self._channel = path, channel
        self.turns = found.turns
        """Each has `start_s`, `end_s`, and its speaker as `label`."""
        self.overlaps, self.doubtful = found.overlaps, found.doubtful
        """The speech that is given to nobody."""
        self.warnings = tuple(f"{path.name}: {note}" for note in probe(path).warnings)
        """What is wrong with the file."""

    @property
    def speakers(self) -> dict[str, float]:
        """Each one's seconds, in order of first speaking."""
        labels = dict.fromkeys(each.label for each in self.turns)
        return {label: total_s(t for t in self.turns if t.label == label) for label in labels}

    def recording(self, speaker: str) -> Recording:
        """One speaker's turns, as an exhibit."""
        if speaker not in self.speakers:
            known = ", ".join(self.speakers) or "nobody"
            raise Refusal(f"{self._path.name} has no {speaker}. It has: {known}.")
        own = [each[:2] for each in self.turns if each.label == speaker]
        found = Recording(self._path, self._channel, regions=own)
        found.marked = replace(found.marked, speaker=speaker)
        return found

    def rttm(self) -> str:
        return write_rttm(self._path.stem, self._channel or 1, self.turns, ())

    def save(self, file: File) -> Path:
        """As RTTM, which the editor and `compare` read."""
        return write(file, self.rttm().encode())

    def __repr__(self) -> str:
        seconds = ", ".join(f"{label} {own_s:.0f} s" for label, own_s in self.speakers.items())
        return f"<Diarisation of {self._path.name}: {seconds or 'no speech'}>"


def diarise(
    file: File,
    *,
    model: File,
    segmentation: File,
    speakers: int | None = None,
    channel: int | None = None,
) -> Diarisation:
    """Propose who speaks when, from this file alone.

    `model` is a speaker embedding network, and `segmentation` is pyannote's segmentation-3.0, both
    as ONNX files. `speakers` is their number, if you know it.
    """
    path, networks = existing(file), (existing(each).read_bytes() for each in (model, segmentation))
    require_count(speakers)
    heard = diariser(*networks).hear(path, Workspace(), channel)
    return Diarisation(path, channel, turns_of(heard, proposed(heard, speakers)))
