"""What analyses keep from being removed, how they are named to others, and their purge."""

from collections.abc import Iterable, Iterator
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.inputs import OWNER_KIND
from voicecase.app.analyses.tables import Analysis, AnalysisExhibit
from voicecase.app.cases.access import may_read
from voicecase.app.cases.hooks import names_subjects, on_purge
from voicecase.app.cases.tables import Case
from voicecase.app.exhibits.hooks import guards_deletion
from voicecase.app.exhibits.service import exhibits_of
from voicecase.app.exhibits.tables import Exhibit
from voicecase.app.populations.schemas import Use
from voicecase.app.populations.selections import release
from voicecase.app.populations.uses import describes_use
from voicecase.reports.wording import isolated


@guards_deletion
def _keep_analysed(db: Session, exhibit: Exhibit) -> str | None:
    used = select(AnalysisExhibit.id).where(AnalysisExhibit.exhibit_id == exhibit.id).limit(1)
    if db.scalar(used) is None:
        return None
    return f"{exhibit.name} has been analysed, and every analysis is kept, so it stays in the case."


@describes_use(OWNER_KIND)
def _describe_use(db: Session, user: User, analysis_id: UUID) -> Use | None:
    analysis = db.get(Analysis, analysis_id)
    if analysis is None:
        return None
    case, by = db.get_one(Case, analysis.case_id), analysis.started_by.name
    if not may_read(db, user, case.id):
        return Use(title=f"Analysis {analysis.number} of a case", by=by, link=None)
    return Use(
        title=f"Analysis {analysis.number} of case {isolated(case.reference)}",
        by=by,
        link=f"/cases/{case.id}/analyses/{analysis.id}",
    )


@names_subjects
def _names(db: Session, case: Case) -> Iterator[tuple[object, str]]:
    for exhibit in exhibits_of(db, case.id):
        yield exhibit.id, exhibit.name
        yield exhibit.sha256, exhibit.name
    for key, number in db.execute(select(Analysis.id, Analysis.number).filter_by(case_id=case.id)):
        yield key, f"analysis {number}"


@on_purge
def _purge(db: Session, case: Case) -> Iterable[str]:
    hashes: list[str | None] = []
    for analysis in db.scalars(select(Analysis).where(Analysis.case_id == case.id)).all():
        hashes += [analysis.system_sha256, analysis.trials_sha256]
        hashes += [each.sha256 for each in analysis.assets]
        hashes += release(db, OWNER_KIND, analysis.id)
        db.delete(analysis)
    return [sha256 for sha256 in hashes if sha256]
