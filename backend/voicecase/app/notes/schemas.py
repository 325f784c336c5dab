from datetime import datetime
from typing import Annotated
from uuid import UUID

from pydantic import StringConstraints

from voicecase.app.accounts.schemas import Person
from voicecase.app.exhibits.schemas import Seconds
from voicecase.app.http.schemas import Input, Note, Output


class NoteIn(Input):
    time_s: Seconds
    text: Annotated[Note, StringConstraints(min_length=1)]


class NoteOut(Output):
    id: UUID
    time_s: float
    text: str
    author: Person
    created_at: datetime
