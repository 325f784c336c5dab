"""The options that say which speech of an exhibit to use."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from voicecase.engine.errors import Refusal

if TYPE_CHECKING:
    from voicecase.scripting.recordings import Recording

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

OneVoice = Annotated[
    str | None,
    typer.Option(
        metavar="REASON", help="Why it is all one person, though a second voice is heard."
    ),
]
Controls = Annotated[
    list[str] | None,
    typer.Option(metavar="LABEL", help="Somebody else in the marking file, to test as a control."),
]


class ExhibitOptions(NamedTuple):
    channel: int | None
    marking: Path | None
    label: str | None
    phones: Path | None
    formants: Path | None = None
    one_voice: str | None = None

    def exhibit(self, path: Path) -> "Recording":
        from voicecase.scripting.recordings import Recording

        files = self._asdict()
        return Recording(path, files.pop("channel"), **files)

    def controls(self, path: Path, labels: list[str] | None) -> list["Recording"]:
        if self.label in (labels or ()):
            raise Refusal(f"{self.label} is the speaker of interest, and cannot be a control too.")
        return [self._replace(label=label, one_voice=None).exhibit(path) for label in labels or ()]
