"""A case's audit trail, with the names that the trail itself does not hold."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.audit.schemas import AuditEventOut
from voicecase.app.cases.hooks import subject_names
from voicecase.app.cases.tables import Case
from voicecase.app.paging import Page, Window
from voicecase.reports.wording import isolated


def history(db: Session, case: Case, paging: Window) -> Page[AuditEventOut]:
    page = audit.list_events(db, paging, case_id=case.id)
    people = {str(key): name for key, name in db.execute(select(User.id, User.name))}
    names = people | subject_names(db, case)
    for event in page.items:
        if name := names.get(event.subject_id or ""):
            event.description += f": {isolated(name)}"
    return page
