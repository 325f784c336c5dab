"""A recording as the pipeline takes it: where its audio is, and what is known about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

from voicecase.engine.audio.segments import Segment
from voicecase.engine.features.formant_table import FormantTable
from voicecase.formats.audio.info import VERSION

Side: TypeAlias = Literal["questioned", "known"]
SIDES: tuple[Side, Side] = ("questioned", "known")


def other(side: Side) -> Side:
    return "known" if side == "questioned" else "questioned"


@dataclass(frozen=True)
class Recording:
    name: str
    """What trials and messages call it."""
    path: Path
    sha256: str
    channel: int | None = None
    regions: tuple[Segment, ...] | None = None
    """The marked speech of the speaker of interest. None means all of it."""
    tokens: tuple[Segment, ...] = ()
    """Labelled phones, on the file's own timeline."""
    speaker: str = ""
    session: str = ""
    side: Side | None = None
    """None serves on both sides."""
    attributes: Mapping[str, str] = field(default_factory=dict)
    """`style`, `language`, `date` (ISO) and any others."""
    formants: FormantTable | None = None
    """The user's own measurements. They say nothing of the audio after a simulated condition."""
    decoding: int = VERSION
    """Its version, which is earlier only to reproduce a result of that time."""
