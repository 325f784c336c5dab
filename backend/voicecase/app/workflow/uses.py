"""What a withdrawn speaker's recordings were used in."""

from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.tables import Analysis
from voicecase.app.cases.access import may_read
from voicecase.app.cases.tables import Case
from voicecase.app.methods.tables import Method
from voicecase.app.populations.schemas import Use
from voicecase.app.studies.tables import StoredStudy
from voicecase.reports.wording import isolated


def describe_use(db: Session, user: User, owner_kind: str, owner_id: UUID) -> Use:
    """Tells `user` no more of a case than they may read."""
    if study := db.get(StoredStudy, owner_id):
        title = f"Study “{isolated(study.title)}”"
        return Use(title=title, by=study.started_by.name, link=f"/studies/{study.id}")
    if method := db.scalar(select(Method).filter_by(setup_id=owner_id)):
        title = f"Method {isolated(method.title)}"
        return Use(title=title, by=method.built_by.name, link=f"/methods/{method.id}")
    analysis = db.scalar(select(Analysis).filter_by(setup_id=owner_id))
    if analysis is None:
        return Use(title=owner_kind.capitalize())
    case, by = db.get_one(Case, analysis.case_id), analysis.started_by.name
    if not may_read(db, user, case.id):
        return Use(title=f"Analysis {analysis.number} of a case", by=by)
    title = f"Analysis {analysis.number} of case {isolated(case.reference)}"
    return Use(title=title, by=by, link=f"/cases/{case.id}/analyses/{analysis.id}")
