"""A method's page and its reports."""

from datetime import datetime

from sqlalchemy.orm import Session

from voicecase.app.accounts.schemas import Person
from voicecase.app.accounts.tables import User
from voicecase.app.core.errors import Conflict, NotFound
from voicecase.app.core.site import site_of
from voicecase.app.laboratory.service import imprint
from voicecase.app.methods import service
from voicecase.app.methods.schemas import MethodStatus, MethodSummary, MethodView, Signed
from voicecase.app.methods.tables import Method
from voicecase.app.populations.disclosure import may_see_names
from voicecase.app.validations.disclosure import Disclosure
from voicecase.app.validations.setups import withdrawn_speakers
from voicecase.app.validations.tables import Validation
from voicecase.app.validations.views import summarise_validation
from voicecase.reports.document import Document
from voicecase.reports.method import method_document
from voicecase.reports.validation import ValidationContext, validation_document
from voicecase.reports.wording import Step, isolated, when

EXAMPLES = "method's example recordings"


def summarise_method(db: Session, method: Method) -> MethodSummary:
    own = {name: getattr(method, name) for name in ("id", "name", "version", "created_at")}
    return MethodSummary(
        **own,
        scope=method.plan.scope,
        status=service.status_of(db, method),
        population=method.setup.settings.population,
        built_by=Person.model_validate(method.built_by),
    )


def describe_method(db: Session, user: User, method: Method) -> MethodView:
    shown = disclosure_for(user, method)
    return MethodView(
        **dict(summarise_method(db, method)),
        plan=shown.plan(method.plan),
        job_id=method.job_id,
        failure=shown.failure(method.failure),
        validations=[summarise_validation(v.number, v.result) for v in method.setup.validations],
        approval=_signed(method.approved_by, method.approved_at, method.approval_note),
        retirement=_signed(method.retired_by, method.retired_at, method.retirement_note),
        withdrawn_speakers=withdrawn_speakers(db, method.setup),
        approval_obstacle=service.approval_obstacle(db, user, method),
        can_retire=service.may_retire(user, method),
        can_delete=service.may_delete(db, user, method),
    )


def _signed(by: User | None, at: datetime | None, note: str) -> Signed | None:
    return Signed(by=by.name, at=at, note=note) if by and at else None


def disclosure_for(user: User, method: Method) -> Disclosure:
    return Disclosure(method.setup, method.plan, named=may_see_names(user))


def history_of(method: Method) -> list[Step]:
    steps = (
        ("Built the method", method.built_by, method.created_at),
        ("Approved the method", method.approved_by, method.approved_at),
        ("Retired the method", method.retired_by, method.retired_at),
    )
    return [Step(action=action, person=by.name, at=at) for action, by, at in steps if by and at]


def citation(method: Method) -> str:
    """How a case report names it."""
    approval = history_of(method)[1]
    return (
        f"{isolated(method.title)} (report {method.identifier}), approved by "
        f"{isolated(approval.person)} on {when(approval.at)}. Its scope: "
        f"{isolated(method.plan.scope)}"
    )


def numbered_validation(method: Method, number: int) -> Validation:
    for validation in method.setup.validations:
        if validation.number == number:
            return validation
    raise NotFound("This method has no such validation.")


def document_of(db: Session, user: User, method: Method, number: int | None = None) -> Document:
    """The method's report, or that of one of its validations."""
    if not method.setup.validations:
        raise Conflict("This method has no finished validation.")
    shown = disclosure_for(user, method)
    context = ValidationContext(
        subject=f"Method {isolated(method.title)}",
        population=method.setup.settings.population,
        selection=shown.selection,
        history=tuple(history_of(method)),
        acceptance_reason=method.approval_note,
        origin=EXAMPLES,
    )
    identifier = method.identifier + (f"-V{number}" if number else "")
    draft, synthetic = method.approved_at is None, site_of(db).synthetic
    stamp = imprint(db, identifier, draft=draft, synthetic=synthetic)
    if number:
        result = shown.result(numbered_validation(method, number).result)
        return validation_document(result, context, stamp)
    results = [shown.result(each.result) for each in method.setup.validations]
    standing = _STANDING.get(service.status_of(db, method), "").format(method.retirement_note)
    return method_document(method.plan.scope, standing, results, context, stamp)


_STANDING: dict[MethodStatus, str] = {
    "awaiting_approval": "This method has not been approved, so no case can use it.",
    "suspended": "A speaker that this method used has been withdrawn, so no new case can use it.",
    "retired": "This method has been retired, so no new case can use it. The reason: {}",
}
