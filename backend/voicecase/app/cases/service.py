"""Opening, describing and sharing cases."""

from collections.abc import Iterable
from itertools import chain, count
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
from voicecase.app.cases.propositions import case_propositions
from voicecase.app.cases.resets import password_resets
from voicecase.app.cases.schemas import (
    CaseDetails,
    CaseEdit,
    CaseSummary,
    CaseView,
    Declaration,
    SpeakerOut,
    Step,
)
from voicecase.app.cases.tables import Case, CaseMember, Speaker
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict
from voicecase.app.core.tables import now
from voicecase.app.http.edits import fields_of, merged
from voicecase.app.http.paging import contains
from voicecase.engine.errors import Refusal
from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.recording import SIDES, Side

_WORDING = {"reference", "title", "relevant_population"}
CaseState = Literal["open", "closed", "purged"]


def open_case(db: Session, user: User, details: CaseDetails, *, synthetic: bool = False) -> Case:
    _require_free_reference(db, user, details.reference)
    case = Case(owner_id=user.id, synthetic=synthetic, **details.model_dump(include=_WORDING))
    case.speakers = [
        Speaker(number=number, name=name, side=side)
        for number, (side, name) in enumerate(_names(details).items(), 1)
    ]
    db.add(case)
    db.flush()
    audit.record(db, user, "case.opened", subject_id=case.id, case_id=case.id)
    _declare(db, user, case, details.suspect_not_in_population)
    return case


def change_case(db: Session, user: User, case: Case, edit: CaseEdit) -> None:
    lock(db, case)
    require_open(case)
    current = fields_of(case, *_WORDING) | {
        **{f"{side}_speaker": case.name_of_first(side) for side in SIDES},
        "suspect_not_in_population": case.declared_at is not None,
    }
    details = merged(edit, current)
    if label_key(details.reference) != label_key(case.reference):
        _require_free_reference(db, user, details.reference)
    changed = list(audit.assign(case, **details.model_dump(include=_WORDING)))
    further = [each for each in case.speakers if each is not case.first(each.side)]
    for side, name in _names(details).items():
        require_free_name(further, name)
        changed += [f"{side}_speaker"] * len(audit.assign(case.first(side), name=name))
    if changed:
        fields = ", ".join(changed)
        audit.record(db, user, "case.changed", subject_id=case.id, case_id=case.id, fields=fields)
    _declare(db, user, case, details.suspect_not_in_population)


def free_reference(db: Session, user: User, wanted: str) -> str:
    """With a number if it is taken. Only cases that they can read count: others are secret."""
    theirs = select(Case.reference).where(Case.id.in_(readable_case_ids(user)))
    taken = set(map(label_key, db.scalars(theirs.where(Case.purged_at.is_(None)))))
    offered = chain([wanted], (f"{wanted[:190]} ({number})" for number in count(2)))
    return next(each for each in offered if label_key(each) not in taken)


def _require_free_reference(db: Session, user: User, reference: str) -> None:
    if free_reference(db, lock(db, user), reference) != reference:
        raise Conflict(
            f"You have a case with the reference “{reference}” already. Look for it among your "
            "open and closed cases, or give this one another."
        )


def require_free_name(others: Iterable[Speaker], name: str) -> None:
    """Analyses and reports tell speakers apart by their names."""
    if any(each.name.casefold() == name.casefold() for each in others):
        raise Conflict(f"This case has a speaker called “{name}” already.")


def _names(details: CaseDetails) -> dict[Side, str]:
    return {"questioned": details.questioned_speaker, "known": details.known_speaker}


def _declare(db: Session, user: User, case: Case, declared: bool) -> None:
    if declared == (case.declared_at is not None):
        return
    case.declared_by, case.declared_at = (user, now()) if declared else (None, None)
    action = "declaration.made" if declared else "declaration.withdrawn"
    audit.record(db, user, action, subject_id=case.id, case_id=case.id)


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


def describe(db: Session, user: User, case: Case, next_step: Step) -> CaseView:
    members = db.scalars(
        select(CaseMember)
        .where(CaseMember.case_id == case.id)
        .options(joinedload(CaseMember.user))
        .order_by(CaseMember.created_at)
    ).all()
    people = [(member.capacity, Person.model_validate(member.user)) for member in members]
    return CaseView(
        **dict(CaseSummary.model_validate(case)),
        questioned_speaker=case.name_of_first("questioned"),
        known_speaker=case.name_of_first("known"),
        propositions=case_propositions(case),
        speakers=[describe_speaker(case, each) for each in case.speakers],
        declaration=Declaration(by=case.declared_by.name, at=case.declared_at)
        if case.declared_by and case.declared_at
        else None,
        shared_with=[person for capacity, person in people if capacity == "practitioner"],
        reviewers=[person for capacity, person in people if capacity == "reviewer"],
        password_resets=password_resets(db, case.id),
        is_owner=acts_as_owner(db, user, case),
        is_reviewer=acts_as(db, user, case.id, "reviewer"),
        can_edit=may_edit(db, user, case),
        next_step=next_step,
    )


def describe_speaker(case: Case, speaker: Speaker) -> SpeakerOut:
    own = case_propositions(case, speaker) if speaker.side == "known" else None
    return SpeakerOut(
        id=speaker.id,
        name=speaker.name,
        side=speaker.side,
        control=speaker.control,
        propositions=own,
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
