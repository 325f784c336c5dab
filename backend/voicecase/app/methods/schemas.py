"""Methods as the API takes and gives them."""

from datetime import datetime
from typing import Annotated, Literal, Self, TypeAlias
from uuid import UUID

from pydantic import Field, model_validator

from voicecase.app.accounts.schemas import Person
from voicecase.app.http.schemas import Input, Name, Note, Output
from voicecase.app.validations.schemas import SetupPlan, ValidationSummary
from voicecase.pipeline.casework.methods import SpeechSpan
from voicecase.pipeline.recording import SIDES, Side

MethodStatus: TypeAlias = Literal[
    "validating", "failed", "awaiting_approval", "approved", "suspended", "retired"
]
MOST_VALIDATIONS = 40


class SpeechRange(Input):
    least_s: float = Field(ge=2, le=600)
    most_s: float = Field(ge=2, le=600)

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if self.most_s < self.least_s:
            raise ValueError("the most speech cannot be less than the least")
        return self


class MethodPlan(SetupPlan):
    name: Name
    """A name that is taken makes the next version of that method."""
    scope: Annotated[Note, Field(min_length=1)]
    """The kind of case that it is for, with its relevant population."""
    questioned_speech: SpeechRange
    known_speech: SpeechRange
    examples_population_id: UUID | None = None
    """Recordings through such channels, such as test calls, to infer conditions from."""

    @property
    def ranges(self) -> dict[Side, SpeechSpan]:
        both = zip(SIDES, (self.questioned_speech, self.known_speech), strict=True)
        return {side: (own.least_s, own.most_s) for side, own in both}


class MethodDecision(Input):
    note: Note = ""


class Signed(Output):
    by: str
    at: datetime
    note: str


class MethodSummary(Output):
    id: UUID
    name: str
    version: int
    scope: str
    status: MethodStatus
    population: str
    built_by: Person
    created_at: datetime


class MethodView(MethodSummary):
    plan: MethodPlan
    job_id: UUID | None
    failure: str | None
    validations: list[ValidationSummary]
    approval: Signed | None
    retirement: Signed | None
    withdrawn_speakers: int
    approval_obstacle: str | None
    """Why the person asking cannot approve it."""
    can_retire: bool
    can_delete: bool
