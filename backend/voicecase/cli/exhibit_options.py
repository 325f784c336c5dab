"""The options that say which speech of an exhibit to use."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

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


class ExhibitOptions(NamedTuple):
    channel: int | None
    marking: Path | None
    label: str | None
    phones: Path | None
    formants: Path | None = None

    def exhibit(self, path: Path) -> "Recording":
        from voicecase.scripting.recordings import Recording

        files = self._asdict()
        return Recording(path, files.pop("channel"), **files)
