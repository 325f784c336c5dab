from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from voicecase.app.http.edits import Edit
from voicecase.app.http.schemas import Input, Name, Note, Output
from voicecase.app.populations.filters import Filter
from voicecase.app.populations.tables import Side
from voicecase.engine.audio.quality import Quality


class PopulationDetails(Input):
    name: Name
    description: Note = ""
    source: Note = ""
    """Who made the recordings, and how the laboratory came by them."""
    consent: Note = ""
    """The consent, licence or other legal ground for keeping them."""


class PopulationEdit(PopulationDetails, Edit):
    pass


class PopulationOut(Output):
    id: UUID
    name: str
    description: str
    source: str
    consent: str
    created_at: datetime
    speakers: int
    recordings: int
    duration_s: float
    held_copies: int
    importing: bool


class AttributeValue(Output):
    value: str
    count: int


class PopulationAttribute(Output):
    name: str
    label: str
    kind: Literal["text", "number", "date", "measure"]
    distinct_values: int
    values: list[AttributeValue]
    """The most frequent ones, in their natural order."""


class RecordingSearch(Input):
    filter: Filter = Field(default_factory=Filter)
    text: Note = ""
    """Part of a file's or speaker's name."""
    only_copies: bool = False


class CopiedRecording(Output):
    id: UUID
    name: str


class PopulationRecordingOut(Output):
    id: UUID
    name: str
    speaker: str
    session: str
    condition: Side | None
    attributes: dict[str, str]
    sha256: str
    channel: int
    token_count: int
    duration_s: float
    codec: str
    quality: Quality
    warnings: list[str]
    copy_of: list[CopiedRecording] = Field(default_factory=list)
    """If there are any, this recording is kept out of selections."""


class RecordingCorrection(Input):
    """Only what is given changes."""

    speaker: Name | None = None
    session: Name | None = None
    condition: Literal["questioned", "known", "both"] | None = None
    attributes: dict[Name, Note] = Field(default_factory=dict, max_length=200)
    """An empty value removes the attribute."""
    whole_speaker: bool = False
    """Give the speaker's other recordings the same speaker and attributes."""
    merge: bool = False
    """Confirms that the speaker is the same person as the one whose name they are given."""


class CoverageColumn(Output):
    style: str
    condition: Side | None
    speakers: int
    speakers_with_two_sessions: int


class SpeakerCoverage(Output):
    speaker: str
    sessions: int
    recordings: int
    net_speech_s: float
    testable: bool
    cells: list[list[str]]
    """The sessions under each column."""


class Coverage(Output):
    speakers: int
    recordings: int
    net_speech_s: float
    testable_speakers: int
    """Those with a questioned and a known recording from different sessions."""
    support: Literal["none", "thin", "enough"]
    advice: str
    columns: list[CoverageColumn]
    columns_not_shown: int
    rows: list[SpeakerCoverage]


class Use(Output):
    """An analysis or study, as far as the person asking may know of it."""

    title: str
    by: str = ""
    link: str | None = None


class WithdrawalRequest(Input):
    speaker: Name
    reason: Note = ""


class SpeakerFootprint(Output):
    """Where a speaker's recordings have gone."""

    speaker: str
    recordings: int
    copies: list[str]
    """Recordings under other names that are copies of theirs, and are withdrawn with them."""
    originals: list[str]
    """Other speakers' recordings that theirs are copies of. These stay."""
    uses: list[Use]
    files_kept: int
    """Files that something else refers to, and that a withdrawal therefore leaves."""
    other_populations: list[str]


class WithdrawalOut(SpeakerFootprint):
    id: UUID
    at: datetime
    by: str
    reason: str
