import math
from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.jobs.attempt import Attempt
from voicecase.app.jobs.registry import handler
from voicecase.app.populations.fingerprints import add_contours
from voicecase.app.populations.imports.judging import judge
from voicecase.app.populations.imports.measuring import STAGE, measure_files, unchecked_files
from voicecase.app.populations.tables import PopulationImport
from voicecase.engine.errors import Refusal

FILES_A_PART = 24
MAX_PARTS = 64


@handler("populations.check")
def check(job: Attempt) -> None:
    with job.site.transaction() as db:
        draft = _draft_of(db, job)
        files = len(unchecked_files(db, draft.id))
    parts = min(MAX_PARTS, math.ceil(files / FILES_A_PART))
    shares = [{**job.arguments, "part": part, "parts": parts} for part in range(parts)]
    job.fan_out("populations.measure", shares, then="populations.judge", stage=STAGE)


@handler("populations.measure")
def measure(job: Attempt) -> None:
    measure_files(
        job.site,
        job.transaction,
        UUID(job.arguments["import_id"]),
        threads=job.threads,
        progress=job.progress,
        part=job.arguments["part"],
        parts=job.arguments["parts"],
    )


@handler("populations.judge")
def look_for_copies(job: Attempt) -> None:
    with job.site.transaction() as db:
        population_id = _draft_of(db, job).population_id
    add_contours(job, population_id)
    job.progress("Looking for copies", 0, 1)
    with job.finishing() as db:
        judge(db, _draft_of(db, job))


def _draft_of(db: Session, job: Attempt) -> PopulationImport:
    """An old job may be tried again after its import has changed or ended."""
    draft = db.get(PopulationImport, UUID(job.arguments["import_id"]))
    if draft is None or draft.job_id != job.id:
        raise Refusal("This import has changed or ended since. Go on from the population's page.")
    return draft
