"""Building, approving and retiring methods."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, Forbidden
from voicecase.app.core.tables import now
from voicecase.app.jobs import service as jobs
from voicecase.app.methods.planning import draft_method
from voicecase.app.methods.schemas import MethodPlan, MethodStatus
from voicecase.app.methods.tables import Method
from voicecase.app.storage.erasing import erase_files
from voicecase.app.validations import setups
from voicecase.engine.errors import Refusal
from voicecase.pipeline.checks.acceptance import require_acceptable

_NOT_OFFERED: dict[MethodStatus, str] = {
    "validating": "It is still being validated.",
    "failed": "Its validation did not finish.",
    "awaiting_approval": "It has not been approved.",
    "suspended": "A speaker that it used has been withdrawn, so it can no longer be used.",
    "retired": "It has been retired.",
}


def status_of(db: Session, method: Method) -> MethodStatus:
    if method.retired_at:
        return "retired"
    if not method.setup.validations:
        return "validating" if method.failure is None else "failed"
    if setups.withdrawn_speakers(db, method.setup):
        return "suspended"
    return "approved" if method.approved_at else "awaiting_approval"


def require_usable_method(db: Session, method: Method) -> None:
    if reason := _NOT_OFFERED.get(status_of(db, method)):
        raise Refusal(f"The method {method.title} cannot be used. {reason}")


def build_method(db: Session, user: User, plan: MethodPlan) -> Method:
    draft = draft_method(db, plan)
    if draft.preview.refusal:
        raise Refusal(draft.preview.refusal)
    setup = setups.freeze_setup(db, draft.setup)
    for side, examples in draft.examples.items():
        assert plan.examples_population_id
        setups.keep(db, setup, side, plan.examples_population_id, examples)
    earlier = select(Method).where(func.lower(Method.name) == plan.name.lower())
    last = db.scalar(earlier.order_by(Method.version.desc()).limit(1))
    name, version = (last.name, last.version + 1) if last else (plan.name, 1)
    db.add(method := Method(name=name, version=version, plan=plan, setup=setup, built_by=user))
    db.flush()
    arguments, link = {"method_id": method.id}, f"/methods/{method.id}"
    title = f"Validation of the method {method.title}"
    method.job_id = jobs.submit(db, user, "methods.start", arguments, title=title, link=link).id
    record(db, user, "method.built", method)
    return method


def approval_obstacle(db: Session, user: User, method: Method) -> str | None:
    status = status_of(db, method)
    if status != "awaiting_approval":
        return _NOT_OFFERED.get(status, "It has been approved already.")
    if not user.has("reviewer"):
        return "Only a reviewer can approve a method."
    if user.id == method.built_by_id:
        return "You built this method, and nobody approves their own work."
    if all(each.verdict == "unusable" for each in method.setup.validations):
        return "None of its validations shows any useful performance."
    return None


def approve_method(db: Session, user: User, method: Method, note: str) -> None:
    """Validations that are of no use stay outside its scope."""
    if obstacle := approval_obstacle(db, user, lock(db, method)):
        raise Refusal(obstacle)
    for validation in method.setup.validations:
        if validation.verdict != "unusable":
            require_acceptable(validation.result, note)
    method.approved_by, method.approved_at, method.approval_note = user, now(), note
    record(db, user, "method.approved", method)


def may_retire(user: User, method: Method) -> bool:
    in_use = method.approved_at is not None and method.retired_at is None
    return in_use and (_is_keeper(user, method) or user.has("reviewer"))


def retire_method(db: Session, user: User, method: Method, note: str) -> None:
    """Results that rest on it stay as they are."""
    if not (_is_keeper(user, method) or user.has("reviewer")):
        raise Forbidden("Only its builder, a reviewer or a lab admin can retire a method.")
    if not may_retire(user, lock(db, method)):
        raise Conflict("Only a method that is approved, and not yet retired, can be retired.")
    if not note:
        raise Refusal("Say why the method is retired.")
    method.retired_by, method.retired_at, method.retirement_note = user, now(), note
    record(db, user, "method.retired", method)


def may_delete(db: Session, user: User, method: Method) -> bool:
    ended = status_of(db, method) != "validating"
    return _is_keeper(user, method) and ended and method.approved_at is None


def delete_method(db: Session, user: User, method: Method) -> None:
    if not _is_keeper(user, method):
        raise Forbidden("Only the person who built a method, or a lab admin, can delete it.")
    if not may_delete(db, user, lock(db, method)):
        raise Conflict("A method that is being validated, or was ever approved, cannot be deleted.")
    record(db, user, "method.deleted", method)
    setup = method.setup
    jobs.forget(db, method.job_id)
    db.delete(method)
    db.flush()
    erase_files(db, setups.erase_setup(db, setup))


def _is_keeper(user: User, method: Method) -> bool:
    return user.has("admin") or user.id == method.built_by_id


def record(db: Session, user: User, action: str, method: Method, **details: object) -> None:
    audit.record(
        db, user, action, method.id, None, name=method.name, version=method.version, **details
    )
