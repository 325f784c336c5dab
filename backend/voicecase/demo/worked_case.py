"""One case from its opening to its issued report, through the application's own services."""

import time
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import Role, User
from voicecase.app.analyses import service as analyses
from voicecase.app.analyses.schemas import AnalysisPlan
from voicecase.app.analyses.voices import with_second_voice
from voicecase.app.cases.schemas import CaseDetails
from voicecase.app.cases.service import open_case
from voicecase.app.cases.tables import Case
from voicecase.app.comparisons.service import comparisons_of
from voicecase.app.core.site import Site
from voicecase.app.exhibits import markings
from voicecase.app.exhibits import service as exhibits
from voicecase.app.exhibits.checking import state_one_voice
from voicecase.app.exhibits.schemas import ExhibitDetails, MarkingIn, Token
from voicecase.app.exhibits.tables import Exhibit, Marking
from voicecase.app.jobs.tables import UNFINISHED, Job
from voicecase.app.populations.local_import import import_local
from voicecase.app.reviews import review
from voicecase.app.reviews.schemas import Approval, ReportText, ReviewRequest
from voicecase.app.reviews.service import start_report
from voicecase.demo.material import Material
from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal
from voicecase.engine.progress import Progress
from voicecase.pipeline.checks.voices import many_doubted
from voicecase.pipeline.recording import SIDES, Side

_POLL_S = 0.2
_UNCHECKED = "The demo made, accepted and approved this by itself. No person has checked it."


@dataclass(frozen=True)
class WorkedCase:
    """The site's workers must be running."""

    site: Site
    user_ids: dict[Role, UUID]
    material: Material
    progress: Progress

    def run(self) -> UUID:
        """Give the case's id."""
        with self.site.transaction() as db:
            case_id, exhibit_ids = self._open(db)
            admin = self._user(db, "admin")
        population_id = import_local(
            self.site,
            admin,
            self.material.manifest,
            name=self.material.population,
            source=self.material.source,
            progress=self.progress,
        )
        self._wait()
        with self.site.transaction() as db:
            for side in SIDES:
                self._mark(db, side, exhibit_ids[side])
            plan = AnalysisPlan(
                questioned=[exhibit_ids["questioned"]],
                known=[exhibit_ids["known"]],
                population_id=population_id,
            )
            analyses.start_analysis(db, self._user(db), db.get_one(Case, case_id), plan)
        self._wait()
        with self.site.transaction() as db:
            self._accept(db, db.get_one(Case, case_id))
        self._wait()
        self.progress("Issuing the report", 0, 1)
        with self.site.transaction() as db:
            self._issue(db, db.get_one(Case, case_id))
        self.progress("Issuing the report", 1, 1)
        return case_id

    def _user(self, db: Session, role: Role = "practitioner") -> User:
        return db.get_one(User, self.user_ids[role])

    def _open(self, db: Session) -> tuple[UUID, dict[Side, UUID]]:
        details = CaseDetails(
            reference="DEMO-1",
            title="A worked example",
            relevant_population=self.material.relevant_population,
            suspect_not_in_population=True,
        )
        user, ids = self._user(db), {}
        case = open_case(db, user, details, synthetic=self.material.synthetic)
        for side, recording in self.material.exhibits.items():
            style, language = (recording.attributes.get(name, "") for name in ("style", "language"))
            facts = ExhibitDetails(side=side, style=style, language=language)
            ids[side] = exhibits.add_exhibit(
                db, self.site, user, case, recording.path, recording.name, facts
            ).id
        return case.id, ids

    def _mark(self, db: Session, side: Side, exhibit_id: UUID) -> None:
        user, exhibit = self._user(db), db.get_one(Exhibit, exhibit_id)
        recording, inspection = self.material.exhibits[side], markings.inspection_of(exhibit)
        marking = MarkingIn(
            base_version=0,
            channel=recording.channel or inspection.only_channel or 1,
            speech=markings.as_regions(recording.regions or [Segment(0, inspection.duration_s)]),
            tokens=[Token(start_s=a, end_s=b, label=label) for a, b, label in recording.tokens],
        )
        markings.save_marking(db, self.site, user, exhibit.first, marking)

    def _accept(self, db: Session, case: Case) -> None:
        [analysis] = analyses.analyses_of(db, case)
        if analysis.status == "awaiting_acceptance":
            for place, version in list(with_second_voice(db, analysis.inputs)):
                marking = db.get_one(Marking, analysis.inputs.marking_ids[place])
                state_one_voice(db, self._user(db), marking, version.version, _UNCHECKED)
            sound = all(
                use.validation.verdict == "acceptable" and not many_doubted(use.validation.result)
                for use in analysis.uses
            )
            reason = "" if sound else _UNCHECKED
            analyses.accept(db, self._user(db), case, analysis, reason)

    def _issue(self, db: Session, case: Case) -> None:
        [analysis] = analyses.analyses_of(db, case)
        text = ReportText(
            background="Both recordings are of one speaker, who is not in the population.",
            remarks=_UNCHECKED,
            judgement="The exhibits and the population come from one source, and the "
            "conditions were inferred from the exhibits.",
            request="A demonstration of voicecase.",
        )
        if analyses.has_ratio(db, analysis):
            text.analysis_ids = [analysis.id]
        else:
            refusals = [each.refusal for each in comparisons_of(db, analysis.id) if each.refusal]
            text.no_evaluation_reason = " ".join(refusals)
        user, reviewer = self._user(db), self._user(db, "reviewer")
        report = start_report(db, user, case, text)
        request = ReviewRequest(revision=report.revision, reviewer_id=reviewer.id)
        review.send(db, user, report, request)
        decision = Approval(revision=report.revision, text=_UNCHECKED, confirms_judgement=True)
        review.approve(db, self.site, reviewer, report, decision)

    def _wait(self) -> None:
        """Until the workers have done every job, passing on their progress."""
        while True:
            with self.site.transaction() as db:
                jobs = db.scalars(select(Job).where(Job.parent_id.is_(None))).all()
            if failed := next((job for job in jobs if job.state == "failed"), None):
                raise Refusal(f"{failed.title} failed. {failed.error}")
            busy = [job for job in jobs if job.state in UNFINISHED]
            if not busy:
                return
            self.progress(busy[0].stage or busy[0].title, busy[0].done, busy[0].total)
            time.sleep(_POLL_S)
