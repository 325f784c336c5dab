"""A case's audit trail, with the names that the trail itself does not hold."""

from sqlalchemy.orm import Session

from voicecase.app.accounts import service as accounts
from voicecase.app.analyses.service import analyses_of
from voicecase.app.audit import service as audit
from voicecase.app.audit.schemas import AuditEventOut
from voicecase.app.cases.tables import Case
from voicecase.app.conditions.service import condition_names
from voicecase.app.exhibits.service import exhibits_of
from voicecase.app.http.paging import Page, Window
from voicecase.app.reviews.service import reports_of


def history(db: Session, case: Case, paging: Window) -> Page[AuditEventOut]:
    exhibits = exhibits_of(db, case.id)
    subjects: list[tuple[object, str]] = [
        *((each.id, each.name) for each in case.speakers),
        *((each.id, each.name) for each in exhibits),
        *((each.sha256, each.name) for each in exhibits),
        *condition_names(db, case),
        *((each.id, f"analysis {each.number}") for each in analyses_of(db, case)),
        *((each.id, f"report {each.identifier}") for each in reports_of(db, case, discarded=True)),
    ]
    names = accounts.names_by_id(db) | {str(key): name for key, name in subjects}
    return audit.list_events(db, paging, case_id=case.id, names=names)
