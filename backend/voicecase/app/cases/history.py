"""A case's audit trail, with the names that the trail itself does not hold."""

from sqlalchemy.orm import Session

from voicecase.app.accounts import service as accounts
from voicecase.app.audit import service as audit
from voicecase.app.audit.schemas import AuditEventOut
from voicecase.app.cases.hooks import subject_names
from voicecase.app.cases.tables import Case
from voicecase.app.http.paging import Page, Window


def history(db: Session, case: Case, paging: Window) -> Page[AuditEventOut]:
    names = accounts.names_by_id(db) | subject_names(db, case)
    return audit.list_events(db, paging, case_id=case.id, names=names)
