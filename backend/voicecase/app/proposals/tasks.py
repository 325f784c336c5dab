"""The job that puts one channel of an exhibit through the networks."""

from uuid import UUID

from voicecase.app.core.database import lock
from voicecase.app.exhibits.tables import Exhibit
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.jobs.registry import handler
from voicecase.app.networks.service import ROLES, current_model
from voicecase.app.proposals import service
from voicecase.engine.diarisation.proposing import proposed
from voicecase.engine.errors import Refusal
from voicecase.formats.archives.arrays import array_chunks
from voicecase.pipeline.diarise import diariser


@handler(service.PROPOSE, queue="proposing")
def propose(job: Attempt) -> None:
    """It is given that exhibit's file, and no other."""
    exhibit_id, channel = UUID(job.arguments["exhibit_id"]), job.arguments["channel"]
    with job.transaction() as db:
        if (exhibit := db.get(Exhibit, exhibit_id)) is None:
            return
        if reason := service.unavailable(db):
            raise Refusal(reason)
        networks: dict[str, str] = {
            role: own.sha256 for role in ROLES if (own := current_model(db, role))
        }
        path, name = job.site.files.path(exhibit.sha256), exhibit.name
    contents = (job.site.files.path(networks[role]).read_bytes() for role in ROLES)
    heard = diariser(*contents).hear(path, job.workspace(), channel, name)
    lanes = proposed(heard)
    with job.finishing() as db:
        exhibit = db.get(Exhibit, exhibit_id)
        proposal = service.find_proposal(db, exhibit, channel) if exhibit else None
        if proposal and not lock(db, proposal).revision:
            proposal.heard, proposal.networks = (
                b"".join(array_chunks(heard.arrays())),
                networks,
            )
            service.set_steps(proposal, (lanes,))
