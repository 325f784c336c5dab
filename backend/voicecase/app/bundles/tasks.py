from uuid import UUID

from voicecase.app.accounts.tables import User
from voicecase.app.exhibits.markings import save_marking
from voicecase.app.exhibits.schemas import MarkingIn
from voicecase.app.exhibits.tables import Marking
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.jobs.registry import handler
from voicecase.app.recordings import service as recordings


@handler("bundles.mark", queue="reading")
def mark_exhibits(job: Attempt) -> None:
    """A marking is checked against its audio, so each exhibit is read here if it has not been."""
    markings = job.arguments["markings"]
    for done, (marking_id, content) in enumerate(markings.items()):
        job.progress("Reading and marking the exhibits", done, len(markings))
        with job.transaction() as db:
            marking = db.get(Marking, UUID(marking_id))
            if marking is None or marking.version:
                continue
            exhibit, user = marking.exhibit, db.get_one(User, job.user_id)
            exhibit.inspection = recordings.prepare(job.site, exhibit.sha256, exhibit.name)
            exhibit.state = "ready"
            version = save_marking(db, job.site, user, marking, MarkingIn.model_validate(content))
            for name, value in job.arguments.get("records", {}).get(marking_id, {}).items():
                setattr(version, name, value)
