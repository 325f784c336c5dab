"""Opening, describing, sharing and closing cases."""

from typing import Literal

from sqlalchemy import Select, delete, or_, select
from sqlalchemy.orm import Session, joinedload

from voicecase.app.accounts.schemas import Person
from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.cases.access import (
    acts_as,
    acts_as_owner,
    may_edit,
    readable_case_ids,
    require_open,
)
from voicecase.app.cases.hooks import first_step, offers_step
from voicecase.app.cases.resets import password_resets
from voicecase.app.cases.schemas import (
    CaseDetails,
    CaseSummary,
    CaseView,
    Declaration,
    Propositions,
    PropositionTerms,
    Step,
)
from voicecase.app.cases.tables import Case, CaseMember
from voicecase.app.core.database import lock
from voicecase.app.core.tables import now
from voicecase.app.http.paging import contains
from voicecase.app.jobs.tables import UNFINISHED, Job
from voicecase.engine.errors import Refusal
from voicecase.reports.wording import isolated

CaseState = Literal["open", "closed", "purged"]


def open_case(db: Session, user: User, details: CaseDetails, *, synthetic: bool = False) -> Case:
    case = Case(owner_id=user.id, synthetic=synthetic, **_wording(details))
    db.add(case)
    db.flush()
    audit.record(db, user, "case.opened", subject_id=case.id, case_id=case.id)
    _declare(db, user, case, details.suspect_not_in_population)
    return case


def change_case(db: Session, user: User, case: Case, details: CaseDetails) -> None:
    lock(db, case)
    require_open(case)
    changed = {name: new for name, new in _wording(details).items() if getattr(case, name) != new}
    for name, new in changed.items():
        setattr(case, name, new)
    if changed:
        fields = ", ".join(changed)
        audit.record(db, user, "case.changed", subject_id=case.id, case_id=case.id, fields=fields)
    _declare(db, user, case, details.suspect_not_in_population)


def _wording(details: CaseDetails) -> dict[str, str]:
    return details.model_dump(exclude={"suspect_not_in_population"})


def _declare(db: Session, user: User, case: Case, declared: bool) -> None:
    if declared == (case.declared_at is not None):
        return
    case.declared_by, case.declared_at = (user, now()) if declared else (None, None)
    action = "declaration.made" if declared else "declaration.withdrawn"
    audit.record(db, user, action, subject_id=case.id, case_id=case.id)


def propositions(case: Case | PropositionTerms) -> Propositions:
    """Their form is fixed: one speaker, against two from the relevant population."""
    both = (
        f"The questioned speaker ({isolated(case.questioned_speaker)}) and the known speaker "
        f"({isolated(case.known_speaker)})"
    )
    return Propositions(
        same_speaker=f"{both} are the same person.",
        different_speakers=(
            f"{both} are two different people from the relevant population: "
            f"{isolated(case.relevant_population.rstrip('.'))}."
        ),
        relevant_population=case.relevant_population,
    )


def cases_of(user: User, state: CaseState, search: str) -> Select[Case]:
    states = {
        "open": Case.closed_at.is_(None),
        "closed": Case.closed_at.is_not(None) & Case.purged_at.is_(None),
        "purged": Case.purged_at.is_not(None),
    }
    query = select(Case).where(Case.id.in_(readable_case_ids(user)), states[state])
    if search:
        query = query.where(or_(contains(Case.reference, search), contains(Case.title, search)))
    return query.options(joinedload(Case.owner)).order_by(Case.created_at.desc(), Case.id)


def describe(db: Session, user: User, case: Case) -> CaseView:
    members = db.scalars(
        select(CaseMember)
        .where(CaseMember.case_id == case.id)
        .options(joinedload(CaseMember.user))
        .order_by(CaseMember.created_at)
    ).all()
    people = [(member.capacity, Person.model_validate(member.user)) for member in members]
    return CaseView(
        **dict(CaseSummary.model_validate(case)),
        questioned_speaker=case.questioned_speaker,
        known_speaker=case.known_speaker,
        propositions=propositions(case),
        declaration=Declaration(by=case.declared_by.name, at=case.declared_at)
        if case.declared_by and case.declared_at
        else None,
        shared_with=[person for capacity, person in people if capacity == "practitioner"],
        reviewers=[person for capacity, person in people if capacity == "reviewer"],
        password_resets=password_resets(db, case.id),
        is_owner=acts_as_owner(db, user, case),
        is_reviewer=acts_as(db, user, case.id, "reviewer"),
        can_edit=may_edit(db, user, case),
        next_step=_next_step(db, user, case),
    )


def _next_step(db: Session, user: User, case: Case) -> Step:
    if case.purged_at:
        text = "Its recordings, analyses and reports were erased. Only its history remains."
        return Step(title="This case was purged", text=text, path="history", waiting=True)
    if case.closed_at:
        text = f"It is read-only. Its owner, {case.owner.name}, can reopen it."
        return Step(title="This case is closed", text=text, path="report", waiting=True)
    return first_step(db, user, case) or Step(
        title="Nothing to do now",
        text="The case is with its practitioners. You can read all of it.",
        path="analyses",
        waiting=True,
    )


@offers_step(10)
def _declaration_step(db: Session, user: User, case: Case) -> Step | None:
    if case.declared_at or not may_edit(db, user, case):
        return None
    return Step(
        title="Declare that the suspect is not in the population",
        text="A system that was trained or tested on the suspect's own voice would mislead.",
        path="propositions",
    )


def share_case(db: Session, user: User, case: Case, colleague: User) -> None:
    lock(db, case)
    require_open(case)
    if not (colleague.active and colleague.has("practitioner")):
        raise Refusal(f"{colleague.name} is not an active practitioner, so cannot work on a case.")
    if not acts_as(db, colleague, case.id, "practitioner"):
        db.add(CaseMember(case_id=case.id, user_id=colleague.id, capacity="practitioner"))
        audit.record(db, user, "case.shared", subject_id=colleague.id, case_id=case.id)


def unshare_case(db: Session, user: User, case: Case, colleague: User) -> None:
    removed = db.scalars(
        delete(CaseMember)
        .where(CaseMember.case_id == case.id, CaseMember.user_id == colleague.id)
        .where(CaseMember.capacity == "practitioner")
        .returning(CaseMember.id)
    ).all()
    if removed:
        audit.record(db, user, "case.unshared", subject_id=colleague.id, case_id=case.id)


def close_case(db: Session, user: User, case: Case) -> None:
    db.refresh(case, with_for_update=True)  # waits for changes that have passed their last check
    lock(db, case)
    require_open(case)
    unfinished = Job.state.in_(UNFINISHED)
    if db.scalar(select(Job.id).where(Job.case_id == case.id, unfinished).limit(1)):
        raise Refusal("Work on this case is still running. Let it finish, or cancel it under Jobs.")
    case.closed_at = now()
    audit.record(db, user, "case.closed", subject_id=case.id, case_id=case.id)


def reopen_case(db: Session, user: User, case: Case) -> None:
    lock(db, case)
    if case.purged_at:
        raise Refusal("This case was purged, so it cannot be reopened.")
    if case.closed_at:
        case.closed_at = None
        audit.record(db, user, "case.reopened", subject_id=case.id, case_id=case.id)
