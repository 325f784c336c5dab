"""Whose conditions a request is about: the laboratory's or, given `case_id`, also that case's."""

from dataclasses import dataclass
from typing import Annotated, TypeVar
from uuid import UUID

from fastapi import Depends
from sqlalchemy import Select, or_, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.access import Anyone, allow
from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.cases.access import editable_case, may_edit, readable_case
from voicecase.app.cases.tables import Case
from voicecase.app.conditions.tables import SavedCondition, SoundFile
from voicecase.app.core.errors import Forbidden, NotFound
from voicecase.app.http.dependencies import Db

Row = TypeVar("Row", SavedCondition, SoundFile)
Maker = Annotated[User, allow("practitioner", "admin")]


def within(table: type[Row], case_id: UUID | None) -> Select[Row]:
    """The laboratory's rows, and that case's."""
    shown = or_(table.case_id.is_(None), table.case_id == case_id)
    return select(table).where(shown).order_by(table.created_at, table.id)


def find_within(db: Session, table: type[Row], row_id: UUID, case_id: UUID | None) -> Row:
    row = db.scalar(within(table, case_id).where(table.id == row_id))
    if row is None:
        raise NotFound(f"No such {'file' if table is SoundFile else 'condition'}.")
    return row


def record(
    db: Session, user: User, action: str, row: SavedCondition | SoundFile, **details: object
) -> None:
    """The trail may hold the name of the laboratory's own, but nothing of a case."""
    named = {} if row.case_id else {"name": row.name}
    audit.record(db, user, action, row.id, row.case_id, **named, **details)


@dataclass(frozen=True)
class Scope:
    user: User
    case: Case | None
    edits_case: bool

    @property
    def case_id(self) -> UUID | None:
        return self.case.id if self.case else None

    def may_change(self, row: SavedCondition | SoundFile) -> bool:
        if row.case_id:
            return self.edits_case
        own = row.made_by_id == self.user.id and self.user.has("practitioner")
        return own or self.user.has("admin")

    def changeable(self, db: Session, table: type[Row], row_id: UUID) -> Row:
        row = find_within(db, table, row_id, self.case_id)
        if not self.may_change(row):
            raise Forbidden(
                f"Only the person who added “{row.name}”, or a lab admin, may change it."
            )
        return row


def _reading(db: Db, user: Anyone, case_id: UUID | None = None) -> Scope:
    case = readable_case(db, user, case_id) if case_id else None
    return Scope(user, case, case is not None and may_edit(db, user, case))


def _writing(db: Db, user: Maker, case_id: UUID | None = None) -> Scope:
    case = editable_case(db, user, case_id) if case_id else None
    return Scope(user, case, case is not None)


Reading = Annotated[Scope, Depends(_reading)]
Writing = Annotated[Scope, Depends(_writing)]
