"""Closing a case, and erasing it for good. Its audit trail stays, and holds no case content."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.service import purge_analyses
from voicecase.app.audit import service as audit
from voicecase.app.cases.access import require_open
from voicecase.app.cases.tables import Case
from voicecase.app.conditions.service import purge_conditions
from voicecase.app.core.database import after_commit, lock
from voicecase.app.core.site import site_of
from voicecase.app.core.tables import now
from voicecase.app.exhibits.service import erase_exhibits, exhibits_of
from voicecase.app.jobs import service as jobs
from voicecase.app.jobs.tables import UNFINISHED, Job
from voicecase.app.reviews.service import purge_reports, reports_of
from voicecase.app.storage.erasing import erase_files, scrub_database
from voicecase.engine.errors import Refusal


def close_case(db: Session, user: User, case: Case) -> None:
    db.refresh(case, with_for_update=True)  # waits for changes that have passed their last check
    lock(db, case)
    require_open(case)
    unfinished = Job.state.in_(UNFINISHED)
    if db.scalar(select(Job.id).where(Job.case_id == case.id, unfinished).limit(1)):
        raise Refusal("Work on this case is still running. Let it finish, or cancel it under Jobs.")
    for report in reports_of(db, case):
        if report.state == "in_review" and report.reviewer:
            raise Refusal(
                f"Its report is waiting for {report.reviewer.name} to review it. Let them decide, "
                "or withdraw it from review first."
            )
    case.closed_at = now()
    audit.record(db, user, "case.closed", subject_id=case.id, case_id=case.id)


def reopen_case(db: Session, user: User, case: Case) -> None:
    lock(db, case)
    if case.purged_at:
        raise Refusal("This case was purged, so it cannot be reopened.")
    if case.closed_at:
        case.closed_at = None
        audit.record(db, user, "case.reopened", subject_id=case.id, case_id=case.id)


def purge_case(db: Session, user: User, case: Case, typed_reference: str) -> None:
    lock(db, case)
    if case.purged_at:
        raise Refusal("This case was purged already.")
    if not case.closed_at:
        raise Refusal("Only a closed case can be purged. Close it first.")
    if typed_reference != case.reference:
        raise Refusal("That is not this case's reference, so nothing was purged.")
    jobs.forget_case(db, case.id)
    # Each goes before what it refers to.
    hashes = set(purge_reports(db, case))
    hashes.update(purge_analyses(db, case))
    hashes.update(purge_conditions(db, case))
    hashes.update(erase_exhibits(db, exhibits_of(db, case.id)))
    case.reference, case.title, case.purged_at = "Purged case", "", now()
    case.relevant_population, case.speakers = "", []
    case.declared_by, case.declared_at, case.earlier_workers = None, None, None
    after_commit(db, site_of(db).files.finish_discards)  # what a crash left of the case
    erase_files(db, hashes, all_measurements=True)
    scrub_database(db)
    audit.record(db, user, "case.purged", subject_id=case.id, case_id=case.id, files=len(hashes))
