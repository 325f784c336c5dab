"""A recording as the pipeline takes it: where its audio is, and what is known about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeAlias

from voicecase.engine.audio.segments import Segment
from voicecase.engine.features.formant_table import FormantTable
from voicecase.engine.settings import Frozen
from voicecase.formats.audio.info import VERSION
from voicecase.formats.tables.cells import label_key

Side: TypeAlias = Literal["questioned", "known"]
SIDES: tuple[Side, Side] = ("questioned", "known")


def other(side: Side) -> Side:
    """The opposite side."""
    return "known" if side == "questioned" else "questioned"


@dataclass(frozen=True)
class Recording:
    """One speaker's audio in one file: of the population, or an exhibit."""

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
    fold: int | None = None
    """Where speakers rotate: the one system that this speaker tests, and does not train."""
    further: tuple["Recording", ...] = ()
    """Of an exhibit: the later parts of its session, whose speech is joined to its own."""
    one_voice: str = ""
    """Of an exhibit: why it is all one person, should a second voice be heard in it."""
    control: bool = False
    """Somebody else in an exhibit's file, who may have less speech than was validated."""

    @property
    def parts(self) -> tuple["Recording", ...]:
        """Each file of its session."""
        return (replace(self, further=()), *self.further)

    @property
    def title(self) -> str:
        """The names of its parts."""
        return " + ".join(part.name for part in self.parts)


def one_session(parts: Sequence[Recording]) -> Recording:
    """Files that are parts of one recording session, as one exhibit."""
    return replace(parts[0], further=tuple(parts[1:]))


class MarkedAudio(Frozen):
    """Which audio of a file is one speaker's."""

    name: str
    side: Side
    sha256: str
    channel: int | None
    regions: tuple[Segment, ...] | None


class Origin(Frozen):
    """Of a marking whose turns the software proposed, and a person then confirmed."""

    embedding_sha256: str
    segmentation_sha256: str
    corrections: int
    """To the proposal of the whole recording."""
    edited: bool = False
    """The marked speech was changed by hand afterwards."""


class Snapshot(MarkedAudio):
    """A marking as an analysis took it. Analyses, reports and bundles all hold this."""

    marking_version: int
    tokens: tuple[Segment, ...]
    attributes: dict[str, str]
    speaker: str = ""
    """What the case called them at the time."""
    one_voice: str = ""
    """Why it is all one person, should a second voice be heard in it."""

    def recording(self, path: Path) -> Recording:
        """As the pipeline takes it, with its file at that path."""
        own = ("name", "side", "sha256", "channel", "regions", "tokens", "attributes")
        return Recording(
            path=path, one_voice=self.one_voice, **{name: getattr(self, name) for name in own}
        )


def trial_kind(recording: Recording, match: Sequence[str]) -> tuple[str, ...]:
    """What the recordings of a trial must agree in: some attributes, and any fold."""
    values = (label_key(recording.attributes.get(column, "")) for column in match)
    return (*values, str(recording.fold))


def session_name(exhibit: Recording | Snapshot) -> str:
    """What the case calls its recording session. Empty if nothing."""
    return label_key(exhibit.attributes.get("session", ""))
