from datetime import datetime
from typing import Any
from uuid import UUID

from voicecase.app.http.schemas import Output


class AuditEventOut(Output):
    number: int
    at: datetime
    actor_id: UUID | None
    actor_name: str | None
    action: str
    description: str
    subject_id: str | None
    case_id: UUID | None
    details: dict[str, Any]
    previous_hash: str
    hash: str


class ChainCheck(Output):
    events: int
    last_hash: str
    fault: str | None
