from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from voicecase.app.http.edits import Edit
from voicecase.app.http.schemas import Input, LongText, Name, Note, Output
from voicecase.engine.evidence.verbal import VerbalScale


class LaboratoryDetails(Edit):
    name: Name
    address: Annotated[Note, Field(max_length=400)] | None = None
    """None leaves it as it is."""
    scale: VerbalScale


class KeyOut(Output):
    fingerprint: str
    created_at: datetime


class LaboratoryOut(Output):
    name: str
    address: str
    scale: VerbalScale
    default_scale: VerbalScale
    logo_sha256: str | None
    keys: list[KeyOut]
    """Newest first."""


class StandingSection(Input):
    title: Name
    text: LongText
    place: Literal["opening", "closing"] = "closing"
    """After the conclusion, or before the signatures."""


class TemplateIn(Input):
    name: Name
    sections: list[StandingSection] = Field(min_length=1, max_length=20)
    retired: bool = False


class TemplateEdit(TemplateIn):
    base_version: int
    """The latest that its author had seen."""


class TemplateOut(Output):
    id: UUID
    version: int
    name: str
    sections: list[StandingSection]
    retired: bool
    saved_by: str
    saved_at: datetime


class Templates(Output):
    templates: list[TemplateOut]
    """The latest version of each."""
    outline: list[StandingSection]
    """Headings to start from. The words are each laboratory's own."""
    fields: list[str]
