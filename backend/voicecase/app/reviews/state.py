"""Whether a case is still as a sent report describes it: by ids and versions, never by prose.

What happens in other cases is no change to this one (rule 7).
"""

from collections.abc import Iterator

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from voicecase.app.analyses.service import analyses_of
from voicecase.app.audit.tables import AuditEvent
from voicecase.app.cases.tables import Case
from voicecase.app.exhibits.markings import attributes_of
from voicecase.app.exhibits.service import exhibits_of
from voicecase.app.reviews.tables import Report
from voicecase.pipeline.cache import key_of
from voicecase.reports.wording import isolated

_ALTERING = (
    "case.changed",
    "declaration.withdrawn",
    "speaker.renamed",
    "marking.added",
    "marking.reassigned",
    "exhibit.uploaded",
    "exhibit.edited",
    "exhibit.removed",
    "marking.saved",
    "analysis.started",
    "validation.accepted",
)


def state_of(db: Session, case: Case) -> dict[str, str]:
    """A hash of each thing that a report describes, by its id."""
    return {key: key_of(facts) for key, _, facts in _things(db, case)}


def changed_since(db: Session, report: Report) -> list[str]:
    """What is no longer as it was when the report was sent."""
    if (then := report.case_state) is None:
        return ["the case"] if _altered_since_sending(db, report) else []
    things = list(_things(db, report.case))
    changed = [name for key, name, facts in things if then.get(key) != key_of(facts)]
    removed = then.keys() - {key for key, _, _ in things}
    return [*changed, *(["what the case holds"] if removed else [])]


def _things(db: Session, case: Case) -> Iterator[tuple[str, str, object]]:
    """Each with its key, what it is called, and its facts."""
    yield "case", "the case's reference or title", (case.reference, case.title)
    yield "propositions", "the propositions", (case.relevant_population, bool(case.declared_at))
    for exhibit in exhibits_of(db, case.id):
        marked = [
            (str(each.id), each.version, each.speaker.name, each.speaker.side)
            for each in exhibit.markings
        ]
        described = exhibit.reference, sorted(attributes_of(exhibit).items())
        yield str(exhibit.id), isolated(exhibit.label), (exhibit.sha256, described, marked)
    for analysis in analyses_of(db, case):
        uses = [(use.number, bool(use.accepted_at), bool(use.compared_at)) for use in analysis.uses]
        yield str(analysis.id), f"analysis {analysis.number}", (analysis.status, uses)


def _altered_since_sending(db: Session, report: Report) -> bool:
    """From the audit trail, for a report of version 0.1.0."""
    trail = select(func.max(AuditEvent.number)).where(AuditEvent.case_id == report.case_id)
    sent = db.scalar(trail.filter_by(action="report.sent", subject_id=str(report.id)))
    return (db.scalar(trail.where(AuditEvent.action.in_(_ALTERING))) or 0) > (sent or 0)
