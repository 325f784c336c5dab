"""Cases as the API takes and gives them."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from pydantic import StringConstraints

from voicecase.app.accounts.schemas import Person
from voicecase.app.http.edits import Edit
from voicecase.app.http.schemas import Input, Name, Note, Output
from voicecase.pipeline.recording import Side

PopulationText = Annotated[Note, StringConstraints(min_length=1, max_length=500)]


class PropositionTerms(Input):
    """The blanks in the two propositions."""

    relevant_population: PopulationText
    """Whom the questioned speaker could be if not the suspect: "adult male speakers of Welsh"."""
    questioned_speaker: Name = "the speaker of interest"
    known_speaker: Name = "the suspect"


class CaseDetails(PropositionTerms):
    reference: Name
    title: Name
    suspect_not_in_population: bool = False


class CaseEdit(CaseDetails, Edit):
    pass


class Propositions(Output):
    same_speaker: str
    different_speakers: str
    relevant_population: str


class Step(Output):
    """What to do next in a case."""

    title: str
    text: str
    path: str
    """Where, under the case's own address."""
    waiting: bool = False
    """Nothing is asked of this person now."""


class Declaration(Output):
    by: str
    at: datetime


class PasswordResetNotice(Output):
    of: str
    by: str
    at: datetime


class SpeakerOut(Output):
    id: UUID
    name: str
    side: Side
    control: bool
    propositions: Propositions | None
    """A known speaker's own."""


class CaseSummary(Output):
    id: UUID
    reference: str
    title: str
    owner: Person
    created_at: datetime
    closed_at: datetime | None
    purged_at: datetime | None
    synthetic: bool


class CaseView(CaseSummary):
    questioned_speaker: str
    known_speaker: str
    propositions: Propositions
    """For the two speakers that the case was opened with."""
    speakers: list[SpeakerOut]
    declaration: Declaration | None
    shared_with: list[Person]
    reviewers: list[Person]
    password_resets: list[PasswordResetNotice]
    """Of people on this case. Whoever reset a password could have acted in their name."""
    is_owner: bool
    is_reviewer: bool
    can_edit: bool
    next_step: Step


class PurgeRequest(Input):
    reference: Name
    """The case's reference, typed again."""
