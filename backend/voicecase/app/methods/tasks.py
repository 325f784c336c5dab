"""A method's job: workers share the measuring, and one validates at every amount."""

from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.core.database import find
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.jobs.registry import handler
from voicecase.app.jobs.tables import Job
from voicecase.app.methods.tables import Method
from voicecase.app.validations.running import add_validation, share_measuring, stored_validation
from voicecase.app.validations.schemas import Aim
from voicecase.app.validations.setups import design_of
from voicecase.pipeline.casework.methods import SpeechSpan, method_design, validate_over
from voicecase.pipeline.design import Design
from voicecase.pipeline.recording import Side
from voicecase.pipeline.validation.scoring import prepare


def _method(db: Session, job: Job | Attempt) -> Method:
    return find(db, Method, UUID(job.arguments["method_id"]))


def _note_failure(db: Session, job: Job) -> None:
    _method(db, job).failure = job.error


def _clear_failure(db: Session, job: Job) -> None:
    _method(db, job).failure = None


def _design(job: Attempt, *, verify: bool = False) -> tuple[Design, dict[Side, SpeechSpan]]:
    with job.transaction() as db:
        method = _method(db, job)
        ranges = method.plan.ranges
        return method_design(design_of(db, method.setup, verify=verify), ranges), ranges


@handler("methods.start", on_failure=_note_failure, on_retry=_clear_failure)
def share_population(job: Attempt) -> None:
    share_measuring(job, _design(job)[0], "methods.prepare", then="methods.finish")


@handler("methods.prepare")
def measure_population(job: Attempt) -> None:
    prepare(_design(job)[0], job.workspace(), *job.share)


@handler("methods.finish")
def validate_method(job: Attempt) -> None:
    design, ranges = _design(job, verify=True)
    with job.finishing() as db:
        made = [
            stored_validation(db, each, Aim(like={}, amounts=asked, combined={}))
            for asked, each in validate_over(design, ranges, job.workspace())
        ]
        method = _method(db, job)
        for validation in made:
            add_validation(db, method.setup, validation, method.id, None)
