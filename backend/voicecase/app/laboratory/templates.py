"""Templates for a report's standing text, such as the duty to the court. Each has versions."""

from uuid import UUID, uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, NotFound
from voicecase.app.laboratory.schemas import (
    StandingSection,
    TemplateEdit,
    TemplateIn,
    TemplateOut,
    Templates,
)
from voicecase.app.laboratory.tables import Template
from voicecase.engine.errors import Refusal
from voicecase.reports.case import FIELDS
from voicecase.reports.case_facts import StandingText
from voicecase.reports.own_text import FIELD, OwnSection

MAX_VERSIONS = 2000
"""Of all templates together."""
OUTLINE = (
    StandingSection(title="The author's experience", text="", place="opening"),
    StandingSection(title="Duty to the court", text=""),
    StandingSection(title="Statement of truth", text=""),
)


def versions_of(db: Session, family_id: UUID) -> list[Template]:
    """Newest first."""
    own = select(Template).filter_by(family_id=family_id).order_by(Template.version.desc())
    if found := list(db.scalars(own)):
        return found
    raise NotFound("The laboratory has no such template.")


def _all(db: Session) -> list[Template]:
    return list(
        db.scalars(
            select(Template).options(joinedload(Template.saved_by)).order_by(Template.version)
        )
    )


def _latest(db: Session) -> list[Template]:
    return sorted({each.family_id: each for each in _all(db)}.values(), key=lambda each: each.name)


def listing(db: Session) -> Templates:
    return Templates(
        templates=list(map(describe, _latest(db))), outline=list(OUTLINE), fields=list(FIELDS)
    )


def describe(template: Template) -> TemplateOut:
    places = (("opening", template.text.opening), ("closing", template.text.closing))
    return TemplateOut(
        id=template.family_id,
        version=template.version,
        name=template.name,
        sections=[
            StandingSection.model_validate({"title": s.title, "text": s.parts[0], "place": place})
            for place, own in places
            for s in own
        ],
        retired=template.retired,
        saved_by=template.saved_by.name,
        saved_at=template.created_at,
    )


def add_template(db: Session, user: User, new: TemplateIn) -> Template:
    return _save(db, user, new, uuid4(), 1)


def edit_template(db: Session, user: User, family_id: UUID, edit: TemplateEdit) -> Template:
    lock(db, versions_of(db, family_id)[-1])
    latest = versions_of(db, family_id)[0]
    if latest.version != edit.base_version:
        raise Conflict(
            f"{latest.saved_by.name} saved version {latest.version} of this template while you "
            "were working. Yours was not saved over it: look at theirs, then save again."
        )
    return _save(db, user, edit, family_id, latest.version + 1)


def _save(db: Session, user: User, given: TemplateIn, family_id: UUID, version: int) -> Template:
    if len(_all(db)) >= MAX_VERSIONS:
        raise Refusal(f"A laboratory's templates can have {MAX_VERSIONS:,} versions in all.")
    if any(
        t.name.casefold() == given.name.casefold() and t.family_id != family_id for t in _latest(db)
    ):
        raise Conflict(f"There is a template named {given.name} already.")
    for section in given.sections:
        _require_complete(section)
    opening, closing = (
        tuple(
            OwnSection(title=s.title, parts=(s.text,)) for s in given.sections if s.place == place
        )
        for place in ("opening", "closing")
    )
    text = StandingText(
        title=f"“{given.name}”, version {version}", opening=opening, closing=closing
    )
    template = Template(
        family_id=family_id,
        version=version,
        name=given.name,
        text=text,
        retired=given.retired,
        saved_by=user,
    )
    db.add(template)
    db.flush()
    audit.record(db, user, "template.saved", family_id, name=given.name, version=version)
    return template


def _require_complete(section: StandingSection) -> None:
    if not section.text:
        raise Refusal(f"“{section.title}” has no text. Write it, or remove that section.")
    for found in FIELD.finditer(f"{section.title}\n{section.text}"):
        if found[1].strip().lower() not in FIELDS:
            known = ", ".join(f"{{{name}}}" for name in FIELDS)
            raise Refusal(
                f"“{section.title}” has {found[0][:40]}, which is no field. There are: {known}."
            )
