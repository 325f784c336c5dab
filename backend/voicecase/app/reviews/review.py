"""Sending a report to a reviewer, who returns it or approves it.

Sending freezes the documents. Approval issues those same documents, and only while the case is
still as they describe it.
"""

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session, joinedload

from voicecase.app.accounts.tables import User
from voicecase.app.cases.access import admit_reviewer, readable_case_ids, require_open
from voicecase.app.cases.tables import Case, CaseMember
from voicecase.app.core.database import find, lock
from voicecase.app.core.errors import Conflict, Forbidden
from voicecase.app.core.site import Site, site_of
from voicecase.app.core.tables import now
from voicecase.app.reviews.contents import Contents, amended_by
from voicecase.app.reviews.documents import digest_of, logo_of, logo_sha256, pictures_in
from voicecase.app.reviews.independence import require_independent
from voicecase.app.reviews.schemas import Approval, Decision, ReviewRequest
from voicecase.app.reviews.service import advance, record, require_state
from voicecase.app.reviews.state import state_of
from voicecase.app.reviews.tables import FrozenDocument, Remark, RemarkKind, Report, ReportState
from voicecase.engine.errors import Refusal
from voicecase.reports.case import as_issued
from voicecase.reports.pdf import document_pdf
from voicecase.reports.wording import Step

MAX_COMMENTS = 500
JUDGEMENT = "the judgement that the population and the conditions represent the case"


def send(db: Session, user: User, report: Report, request: ReviewRequest) -> None:
    reviewer = find(db, User, request.reviewer_id)
    if not (reviewer.active and reviewer.has("reviewer")):
        raise Refusal(f"{reviewer.name} is not an active reviewer. Choose another.")
    if reviewer.id == user.id:
        raise Refusal("Nobody approves their own work. Choose another reviewer.")
    advance(db, report, request.revision, "draft", "returned")
    require_independent(db, report.case, reviewer)
    contents = Contents(db, report.case)
    if digest_of(contents, report) != report.digest:
        raise Conflict(
            "The case has changed, and the draft with it. Read it again before you send it."
        )
    _require_none(contents.obstacles(report))
    report.logo_sha256 = logo_sha256(db, report)
    report.state, report.reviewer = "in_review", reviewer
    report.sent_by, report.sent_at = user, now()
    report.case_state = state_of(db, report.case)
    report.documents = [
        FrozenDocument(name=name, content=document)
        for name in contents.names(report)
        if (document := contents.document(report, name))
    ]
    admit_reviewer(db, report.case, reviewer)
    _remark(report, user, "sent", request.text)
    record(db, user, "report.sent", report, reviewer_id=reviewer.id)


def withdraw(db: Session, user: User, report: Report) -> None:
    advance(db, report, None, "in_review")
    _thaw(db, report, "draft")
    _remark(report, user, "withdrawn", "")
    record(db, user, "report.withdrawn", report)
    _dismiss_reviewer(db, user, report)


def _dismiss_reviewer(db: Session, user: User, report: Report) -> None:
    """It may have gone to the wrong person. Only one who has decided on the case keeps it."""
    decisions = select(Remark.id).join(Report).where(Remark.kind.in_(["returned", "approved"]))
    own = decisions.where(Report.case_id == report.case_id, Remark.author_id == report.reviewer_id)
    if db.scalar(own.limit(1)) is None:
        seat = {"case_id": report.case_id, "user_id": report.reviewer_id, "capacity": "reviewer"}
        db.execute(delete(CaseMember).filter_by(**seat))
        record(db, user, "reviewer.removed", report, reviewer_id=report.reviewer_id)


def comment(db: Session, user: User, report: Report, text: str) -> None:
    require_open(lock(db, report.case))
    require_state(lock(db, report), None, "draft", "in_review", "returned")
    if len(report.conversation) >= MAX_COMMENTS:
        raise Refusal(f"A report can have {MAX_COMMENTS} comments, and this one has them.")
    _remark(report, user, "comment", text)
    record(db, user, "report.commented", report)


def give_back(db: Session, user: User, report: Report, decision: Decision) -> None:
    advance(db, report, decision.revision, "in_review")
    _require_reviewer(user, report)
    if not decision.text:
        raise Refusal("Say why you return the report, so that it can be put right.")
    _thaw(db, report, "returned")
    _remark(report, user, "returned", decision.text)
    record(db, user, "report.returned", report)


def approve(db: Session, site: Site, user: User, report: Report, decision: Approval) -> None:
    require_state(report, decision.revision, "in_review")
    _require_reviewer(user, report)
    action = "Reviewed and approved this report"
    if report.analysis_ids and report.judgement:
        if not decision.confirms_judgement:
            raise Refusal(f"To approve this report, confirm {JUDGEMENT}. Otherwise return it.")
        action += f", and confirmed {JUDGEMENT}"
    approval = Step(action=action, person=user.name, at=now())
    logo, issued = logo_of(db, site, report), {}
    sent = select(FrozenDocument.name, FrozenDocument.content).filter_by(report_id=report.id)
    for name, content in db.execute(sent).all():  # slow, so it comes before the lock
        document = as_issued(content, approval)
        issued[name] = document, document_pdf(document, logo, pictures_in(site))

    advance(db, report, decision.revision, "in_review")
    require_independent(db, report.case, user)
    _require_none(Contents(db, report.case).obstacles(report))
    for frozen in report.documents:
        document, pdf = issued[frozen.name]
        frozen.pdf_sha256 = site.files.put(db, pdf).sha256
        frozen.content = document
    if amended := amended_by(db, report):
        amended.replaced_by = report.identifier
    report.state, report.issued_at = "issued", approval.at
    _remark(report, user, "approved", decision.text)
    hashes = {frozen.name: frozen.pdf_sha256 for frozen in report.documents}
    record(db, user, "report.approved", report, **hashes)


def queue(user: User, *, waiting: bool) -> Select[Report]:
    """What waits for this reviewer, longest first, or else what they dealt with, latest first."""
    query = select(Report).join(Case).options(joinedload(Report.case), joinedload(Report.sent_by))
    query = query.where(Report.reviewer_id == user.id, Case.id.in_(readable_case_ids(user)))
    if waiting:
        query = query.where(Report.state == "in_review")
        return query.order_by(Report.sent_at, Report.id)
    query = query.where(Report.state.in_(["returned", "issued", "discarded"]))
    return query.order_by(Report.sent_at.desc(), Report.id)


def _thaw(db: Session, report: Report, state: ReportState) -> None:
    if report.logo_sha256:
        site_of(db).files.discard(db, [report.logo_sha256])
    report.state, report.documents, report.logo_sha256 = state, [], None
    report.digest = digest_of(Contents(db, report.case), report)


def _require_reviewer(user: User, report: Report) -> None:
    if report.reviewer_id != user.id:
        raise Forbidden("This report was sent to another reviewer.")


def _require_none(obstacles: list[str]) -> None:
    if obstacles:
        raise Refusal(" ".join(obstacles))


def _remark(report: Report, user: User, kind: RemarkKind, text: str) -> None:
    report.conversation.append(Remark(author=user, kind=kind, text=text, created_at=now()))
