from uuid import UUID

from voicecase.app.accounts.tables import User
from voicecase.app.exhibits.markings import save_marking
from voicecase.app.exhibits.schemas import MarkingIn
from voicecase.app.exhibits.tables import Exhibit
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.jobs.registry import handler
from voicecase.app.recordings import service as recordings


@handler("bundles.mark", queue="reading")
def mark_exhibits(job: Attempt) -> None:
    """A marking is checked against its audio, so each exhibit is read here if it has not been."""
    markings = job.arguments["markings"]
    for done, (exhibit_id, marking) in enumerate(markings.items()):
        job.progress("Reading and marking the exhibits", done, len(markings))
        with job.transaction() as db:
            exhibit = db.get(Exhibit, UUID(exhibit_id))
            if exhibit is None or exhibit.marking_version:
                continue
            inspection = recordings.prepare(job.site, exhibit.sha256, exhibit.name)
            exhibit.state, exhibit.inspection = "ready", inspection.model_dump(mode="json")
            user = db.get_one(User, job.user_id)
            save_marking(db, job.site, user, exhibit, MarkingIn.model_validate(marking))
