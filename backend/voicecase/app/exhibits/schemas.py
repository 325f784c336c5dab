from datetime import date, datetime
from typing import Annotated, Self
from uuid import UUID

from pydantic import Field, StringConstraints, model_validator

from voicecase.app.exhibits.tables import State
from voicecase.app.http.edits import Edit
from voicecase.app.http.schemas import Input, Name, Note, Output
from voicecase.engine.audio.quality import Quality
from voicecase.formats.audio.info import MAX_CHANNELS, MAX_DURATION_S
from voicecase.pipeline.recording import Side
from voicecase.pipeline.speech.inspection import Inspection

MAX_REGIONS = 30_000
MAX_TOKENS = 100_000
MAX_LABEL_LENGTH = 40

Detail = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^\x00]*$")
]
Channel = Annotated[int, Field(ge=1, le=MAX_CHANNELS)]
Seconds = Annotated[float, Field(ge=0, le=MAX_DURATION_S + 1, allow_inf_nan=False)]


class ExhibitDetails(Input):
    side: Side
    reference: Detail = ""
    recorded_on: date | None = None
    language: Detail = ""
    style: Detail = ""
    session: Detail = ""
    """Give the parts of one interview or call the same name here, and they are joined."""


class ExhibitEdit(ExhibitDetails, Edit):
    pass


class SpeakerName(Input):
    name: Name


class SpeakerRename(SpeakerName, Edit):
    pass


class NewSpeaker(SpeakerName):
    side: Side
    control: bool = False
    """Somebody else, such as an interviewer, who is compared only as a test of the system."""


class SpeakerChoice(Input):
    speaker: UUID | NewSpeaker
    """One of the case's speakers, or a further one."""


class Region(Input):
    start_s: Seconds
    end_s: Seconds

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        if self.end_s <= self.start_s:
            raise ValueError(f"it ends at {self.end_s:g} s, which is not after its start")
        return self


class Token(Region):
    """One labelled phone. A rejected token is kept, and never measured."""

    label: Annotated[str, StringConstraints(min_length=1, max_length=MAX_LABEL_LENGTH)]
    rejected: bool = False


class MarkingIn(Input):
    base_version: Annotated[int, Field(ge=0, le=1_000_000)]
    """The latest version that its author had seen: 0 for none."""
    channel: Channel
    speech: Annotated[list[Region], Field(max_length=MAX_REGIONS)]
    noise: list[Region] = Field([], max_length=MAX_REGIONS)
    tokens: list[Token] = Field([], max_length=MAX_TOKENS)


class Confirmation(Input):
    channel: Channel | None = None


class OneVoice(Input):
    reason: Annotated[Note, StringConstraints(min_length=1)]


class MarkingSummary(Output):
    version: int
    channel: int
    marked_s: float
    net_speech_s: float
    quality: Quality
    made_by: str
    made_by_id: UUID | None
    """None where it came in a bundle."""
    made_at: datetime
    checked_by: str | None
    checked_at: datetime | None
    proposed: bool
    """Its turns began as the software's proposal."""
    second_voice: list[Region]
    """Where an analysis heard one. It needs mending, or a reason in `one_voice`."""
    one_voice: str


class MarkingOut(MarkingSummary):
    speech: list[Region]
    noise: list[Region]
    tokens: list[Token]


class MarkedSpeaker(Output):
    """One speaker in one exhibit. The first has the exhibit's own id."""

    id: UUID
    speaker_id: UUID
    speaker: str
    side: Side
    control: bool
    marking_version: int
    marking: MarkingSummary | None
    not_ready: str | None


class ExhibitOut(Output):
    id: UUID
    name: str
    label: str
    """Its name, numbered if another exhibit of the case has the same."""
    side: Side
    reference: str
    recorded_on: date | None
    language: str
    style: str
    session: str
    sha256: str
    size_bytes: int
    uploaded_by: str
    created_at: datetime
    state: State
    refusal: str | None
    job_id: UUID | None
    inspection: Inspection | None = Field(serialization_alias="survey")
    marking_version: int
    marking: MarkingSummary | None
    not_ready: str | None
    """Why it cannot be analysed yet. These three, and `side`, are of its first speaker."""
    speakers: list[MarkedSpeaker]


class SpeechChoice(Output):
    """One way to read a marking file: a label on a tier, or with no label the whole tier."""

    tier: str
    label: str | None
    regions: list[Region]
    notes: tuple[str, ...]
    """What was left out."""


class TokenChoice(Output):
    tier: str
    tokens: list[Token]


class MarkingFileOut(Output):
    speech: list[SpeechChoice]
    suggested_speech: int | None
    """Which choice is meant, if the file leaves no doubt."""
    noise: list[Region]
    tokens: list[TokenChoice]
    suggested_tokens: int | None
