"""What the jobs of analyses and methods share: measuring on many workers, and storing results."""

import math
from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.audit import service as audit
from voicecase.app.core.site import Site, site_of
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.validations.schemas import Aim
from voicecase.app.validations.tables import Setup, Validation
from voicecase.formats.tables.trial_table import write_trials
from voicecase.pipeline.design import Design
from voicecase.pipeline.speech.inferring import infer_conditions
from voicecase.pipeline.validation import concluding
from voicecase.pipeline.validation.archive import CalibratedSystem, load_system

RECORDINGS_A_SHARE = 16


def share_measuring(job: Attempt, design: Design, kind: str, *, then: str) -> None:
    """End this step. Jobs of that kind each measure a share, and the job goes on with `then`."""
    infer_conditions(design, job.workspace())  # once, for the shares to find in the cache
    recordings = len({each.sha256 for each in (*design.train, *design.test)})
    verb = "Simulating and measuring" if design.conditions else "Measuring"
    shares, stage = (
        math.ceil(recordings / RECORDINGS_A_SHARE),
        f"{verb} the population's recordings",
    )
    job.share_out(kind, shares, then=then, stage=stage)


def stored_validation(db: Session, made: concluding.Validation, aim: Aim) -> Validation:
    """Put its files in the store. The row is written by `add_validation`."""
    files, result = site_of(db).files, made.result
    return Validation(
        aim=aim,
        result=result,
        verdict=result.verdict,
        cllr=result.evaluation.metrics.cllr,
        system_sha256=files.put(db, made.system.archive).sha256,
        trials_sha256=files.put(db, write_trials(made.trials)).sha256,
    )


def add_validation(
    db: Session, setup: Setup, validation: Validation, owner_id: UUID, case_id: UUID | None
) -> None:
    """As the setup's next."""
    validation.number = len(setup.validations) + 1
    setup.validations.append(validation)
    hashes = {"system": validation.system_sha256, "trials": validation.trials_sha256}
    audit.record(db, None, "validation.finished", owner_id, case_id, **hashes)


def system_of(site: Site, sha256: str) -> CalibratedSystem:
    """A validation's, by the hash of its archive."""
    return load_system(site.files.path(sha256), trusted=True)
