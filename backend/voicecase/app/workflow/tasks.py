"""An exhibit's arrival: it is read, and then its speakers are proposed."""

from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.exhibits.tables import Exhibit
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.jobs.registry import handler
from voicecase.app.jobs.tables import Job
from voicecase.app.proposals.service import on_arrival
from voicecase.app.recordings import service as recordings


def _refused(db: Session, job: Job) -> None:
    if exhibit := db.get(Exhibit, UUID(job.arguments["exhibit_id"])):
        exhibit.state = "refused"
        exhibit.refusal = job.error or f"Reading {exhibit.name} was cancelled."


def _retried(db: Session, job: Job) -> None:
    if exhibit := db.get(Exhibit, UUID(job.arguments["exhibit_id"])):
        exhibit.state, exhibit.refusal = "reading", None


@handler("exhibits.read", queue="reading", on_failure=_refused, on_retry=_retried)
def read(job: Attempt) -> None:
    """Decode an exhibit once: for its inspection, and for the copy that the editor works from."""
    exhibit_id = UUID(job.arguments["exhibit_id"])
    with job.transaction() as db:
        if (exhibit := db.get(Exhibit, exhibit_id)) is None:
            return
        sha256, name = exhibit.sha256, exhibit.name
    inspection = recordings.prepare(
        job.site, sha256, name, lambda share: job.progress("Reading", round(100 * share), 100)
    )
    with job.finishing() as db:
        if exhibit := db.get(Exhibit, exhibit_id):
            exhibit.state, exhibit.inspection = "ready", inspection
            on_arrival(db, exhibit.uploaded_by, exhibit)
