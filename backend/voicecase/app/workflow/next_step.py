"""The one thing to do next in a case."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.changes import changes_since
from voicecase.app.analyses.schemas import Status
from voicecase.app.analyses.service import analyses_of, has_ratio
from voicecase.app.cases.access import may_edit
from voicecase.app.cases.schemas import Step
from voicecase.app.cases.tables import Case
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.service import markings_of
from voicecase.app.exhibits.tables import Marking
from voicecase.app.reviews.contents import OVERTAKEN, amended_by
from voicecase.app.reviews.service import reports_of
from voicecase.app.reviews.state import changed_since
from voicecase.app.reviews.tables import Report
from voicecase.pipeline.recording import SIDES, Side
from voicecase.reports.wording import some_of

_WANTED: dict[Side, str] = {
    "questioned": "It holds the voice whose identity is in question.",
    "known": "It holds the suspect's voice, as in a police interview. Without a suspect, add a "
    "second questioned recording.",
}
_OTHERWISE = "Start another with other data, or report that no evaluation was possible."
_BY_STATUS: dict[Status, tuple[str, str, bool]] = {
    "validating": ("Analysis {} is being validated", "You can leave, and come back later.", True),
    "failed": ("See why analysis {} stopped", "Then try it again, or start another.", False),
    "unusable": ("See why analysis {} cannot be used", _OTHERWISE, False),
    "awaiting_acceptance": (
        "Read the validation of analysis {}",
        "The recordings are compared only if you accept it.",
        False,
    ),
    "comparing": ("Analysis {} is comparing the recordings", "This takes a moment.", True),
    "compared": ("See why analysis {} gave no likelihood ratio", _OTHERWISE, False),
}


def next_step(db: Session, user: User, case: Case) -> Step:
    """The first of these that applies."""
    if case.purged_at:
        text = "Its recordings, analyses and reports were erased. Only its history remains."
        return Step(title="This case was purged", text=text, path="history", waiting=True)
    if case.closed_at:
        text = f"It is read-only. Its owner, {case.owner.name}, can reopen it."
        return Step(title="This case is closed", text=text, path="report", waiting=True)
    if review := _review_step(db, user, case):
        return review
    if not may_edit(db, user, case):
        text = "The case is with its practitioners. You can read all of it."
        return Step(title="Nothing to do now", text=text, path="analyses", waiting=True)
    roles = _roles(db, case)
    return (
        _declaration_step(case, roles)
        or _exhibit_step(db, roles)
        or _analysis_step(db, case)
        or _drafting_step(db, case)
    )


def _roles(db: Session, case: Case) -> list[tuple[Side, list[Marking]]]:
    """The markings that could serve on each side. Without a suspect, both are questioned."""
    every = markings_of(db, case.id).values()
    usable = [
        each for each in every if each.exhibit.state != "refused" and not each.speaker.control
    ]
    questioned, known = ([each for each in usable if each.speaker.side == side] for side in SIDES)
    if len(questioned) > 1 and not known:
        questioned.sort(key=lambda each: not each.version)
        return [("questioned", questioned[:1]), ("questioned", questioned[1:])]
    return [("questioned", questioned), ("known", known)]


def _declaration_step(case: Case, roles: Sequence[tuple[Side, list[Marking]]]) -> Step | None:
    if case.declared_at or "known" not in dict(roles):
        return None
    return Step(
        title="Declare that the suspect is not in the population",
        text="A system that was trained or tested on the suspect's own voice would mislead.",
        path="propositions",
    )


def _exhibit_step(db: Session, roles: Sequence[tuple[Side, list[Marking]]]) -> Step | None:
    for side, own in roles:
        if not own:
            return Step(title=f"Upload the {side} recording", text=_WANTED[side], path="exhibits")
    for side, own in roles:
        if all(markings.not_ready(each, markings.latest(db, each)) for each in own):
            if all(each.exhibit.state == "reading" for each in own):
                title = f"The {side} recording is being read"
                return Step(title=title, text="This takes a moment.", path="exhibits", waiting=True)
            title = f"Mark the speaker on the {side} recording"
            return Step(title=title, text="Only the marked speech is compared.", path="exhibits")
    return None


def _analysis_step(db: Session, case: Case) -> Step | None:
    analyses = analyses_of(db, case)
    if not analyses:
        text = "It tests a system on a population like this case's, before anything is compared."
        return Step(title="Start an analysis", text=text, path="analyses/new")
    latest = analyses[-1]
    changes = {each: changes_since(db, case, each) for each in analyses}
    rated = [each for each in analyses if has_ratio(db, each) and not each.superseded]
    valid = [each for each in rated if not changes[each]]
    if latest.status in ("failed", "unusable", "compared") and valid:
        served = {key for each in valid for key in each.inputs.marking_ids}
        lapsed = [each for each in rated if not served.issuperset(each.inputs.marking_ids)]
        if not lapsed or reports_of(db, case):
            return None
        latest = lapsed[-1]
    if changes[latest]:
        text = f"Analysis {latest.number} no longer fits the case. {' '.join(changes[latest][:3])}"
        return Step(title="Start a new analysis", text=text, path=f"analyses/new?from={latest.id}")
    path = f"analyses/{latest.id}"
    if latest.superseded:
        text = f"Analysis {latest.number} was made by an earlier voicecase, which could overstate."
        return Step(title="Compute the result again", text=text, path=path)
    title, text, waiting = _BY_STATUS[latest.status]
    return Step(title=title.format(latest.number), text=text, path=path, waiting=waiting)


def _review_step(db: Session, user: User, case: Case) -> Step | None:
    report = next(iter(reports_of(db, case)), None)
    if report is None or report.reviewer is None or report.state == "draft":
        return None
    reviewer, waiting = report.reviewer.name, True
    if report.state == "issued":
        title = (
            f"Version {report.version} of the report is issued"
            if report.version > 1
            else "The report is issued"
        )
        text = f"{reviewer} approved it. Download it, or export the whole case as a bundle."
        if changed := changed_since(db, report):
            text = f"{OVERTAKEN.format(some_of(changed))} It may need an amendment."
    elif report.state == "returned":
        title, waiting = "The report was returned", not may_edit(db, user, case)
        text = f"{reviewer} asked for changes. It can be sent again once they are made."
    elif report.reviewer_id == user.id:
        title, waiting = "Review the report", False
        text = "Read the case report and its validation, then approve or return them."
    else:
        title, text = "The report is in review", f"{reviewer} will approve it or return it."
    return Step(title=title, text=text + _standing(db, report), path="report", waiting=waiting)


def _standing(db: Session, report: Report) -> str:
    issued = amended_by(db, report) if report.state != "issued" else None
    return f" Until this amendment is issued, report {issued.identifier} stands." if issued else ""


def _drafting_step(db: Session, case: Case) -> Step:
    text = "Add your own words to the results, read the draft, and send it to a reviewer."
    if report := next(iter(reports_of(db, case)), None):
        return Step(title="Finish the report", text=text + _standing(db, report), path="report")
    return Step(title="Write the report", text=text, path="report")
