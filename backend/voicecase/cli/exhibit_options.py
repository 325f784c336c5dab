"""The options that say which speech of an exhibit to use."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from voicecase.cli.output import warn
from voicecase.engine.errors import Refusal

if TYPE_CHECKING:
    from voicecase.pipeline.recording import Recording

Channel = Annotated[int | None, typer.Option(min=1, metavar="N", help="Counted from 1.")]
Marking = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="The speech to use: TextGrid, ELAN, Audacity labels or RTTM."
    ),
]
Label = Annotated[
    str | None, typer.Option(metavar="TEXT", help="The speaker's label or tier in the marking.")
]
Phones = Annotated[
    Path | None, typer.Option(metavar="TEXTGRID", help="Labelled phones, for the phonetic systems.")
]
Formants = Annotated[
    Path | None,
    typer.Option(metavar="TABLE", help="Your own formant measurements, if validated so."),
]


class ExhibitOptions(NamedTuple):
    channel: int | None
    marking: Path | None
    label: str | None
    phones: Path | None
    formants: Path | None = None

    def exhibit(self, path: Path) -> "Recording":
        from voicecase.formats.annotations import read_speech
        from voicecase.formats.audio import probe
        from voicecase.formats.formant_table import read_formant_table
        from voicecase.formats.manifest_marks import read_tokens
        from voicecase.pipeline.inputs import file_recording

        warn(f"{path.name}: {warning}" for warning in probe(path).warnings)
        if self.label and not self.marking:
            raise Refusal(f"A label is given for {path.name}, but no marking file to find it in.")
        speech = self.marking and read_speech(self.marking, label=self.label, channel=self.channel)
        warn(f"{path.name}: {note}" for note in (speech.notes if speech else ()))
        return replace(
            file_recording(path),
            channel=self.channel,
            regions=speech.regions if speech else None,
            tokens=read_tokens(self.phones) if self.phones else (),
            formants=read_formant_table(self.formants) if self.formants else None,
        )
