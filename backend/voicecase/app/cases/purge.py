"""Erasing a case for good. Its audit trail stays, and holds no case content."""

from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.cases.hooks import purge_contents
from voicecase.app.cases.tables import Case
from voicecase.app.core.database import after_commit, lock
from voicecase.app.core.site import site_of
from voicecase.app.core.tables import now
from voicecase.app.jobs import service as jobs
from voicecase.app.storage.erasing import erase_files, scrub_database
from voicecase.engine.errors import Refusal


def purge_case(db: Session, user: User, case: Case, typed_reference: str) -> None:
    lock(db, case)
    if case.purged_at:
        raise Refusal("This case was purged already.")
    if not case.closed_at:
        raise Refusal("Only a closed case can be purged. Close it first.")
    if typed_reference != case.reference:
        raise Refusal("That is not this case's reference, so nothing was purged.")
    jobs.forget_case(db, case.id)
    hashes = purge_contents(db, case)
    case.reference, case.title, case.purged_at = "Purged case", "", now()
    case.relevant_population = case.questioned_speaker = case.known_speaker = ""
    case.declared_by, case.declared_at = None, None
    after_commit(db, site_of(db).files.finish_discards)  # what a crash left of the case
    erase_files(db, hashes, all_measurements=True)
    scrub_database(db)
    audit.record(db, user, "case.purged", subject_id=case.id, case_id=case.id, files=len(hashes))
