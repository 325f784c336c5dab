from datetime import datetime
from uuid import UUID

from voicecase.app.http.schemas import Output
from voicecase.app.jobs.tables import JobState


class JobOut(Output):
    id: UUID
    title: str
    state: JobState
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    stage: str | None
    link: str | None
    error: str | None
    user_name: str | None = None
    case_reference: str | None = None
    """For those who can read the case."""
    fraction: float | None = None
    """How much of the stage is done."""
    remaining_s: float | None = None
    """An estimate for the stage, from its pace so far."""
    can_cancel: bool = False
    can_retry: bool = False
