"""Gathers a report from its case as the case now stands, and says what stands in its way."""

import hashlib
from collections.abc import Iterator
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.analyses.disclosure import disclosed
from voicecase.app.analyses.documents import validation_context
from voicecase.app.analyses.records import AnalysisRecord, related
from voicecase.app.analyses.service import analyses_of
from voicecase.app.audit.tables import AuditEvent
from voicecase.app.cases.service import propositions
from voicecase.app.cases.tables import Case
from voicecase.app.core.site import site_of
from voicecase.app.exhibits.service import exhibits_of
from voicecase.app.laboratory import service as laboratory
from voicecase.app.reviews.exhibits import exhibit_account
from voicecase.app.reviews.schemas import AnalysisChoice
from voicecase.app.reviews.tables import Report
from voicecase.pipeline.results import SUPERSEDED
from voicecase.reports.case import case_document
from voicecase.reports.case_facts import Amendment, Basis, CaseFacts, OtherAnalysis, Outcome
from voicecase.reports.document import Document, Imprint
from voicecase.reports.validation import validation_document
from voicecase.reports.wording import Step, number

CASE_REPORT = "case"
IMPORTED = "bundle.imported"
CHANGED = (
    "The case has changed since this report was sent, or its exhibits have been analysed again. "
    "It must be returned or withdrawn, and sent anew."
)
OVERTAKEN = "The case has changed since it was issued, or its exhibits have been analysed again."


class Contents:
    def __init__(self, db: Session, case: Case) -> None:
        self.db, self.case = db, case

    @cached_property
    def records(self) -> list[AnalysisRecord]:
        analyses = sorted(analyses_of(self.db, self.case), key=lambda each: each.number)
        return [disclosed(self.db, analysis)[0] for analysis in analyses]

    def choices(self) -> list[AnalysisChoice]:
        return [
            AnalysisChoice(
                id=each.id,
                number=each.number,
                method=each.method,
                outcome=each.outcome,
                unusable=_unusable(each),
            )
            for each in self.records
        ]

    def names(self, report: Report) -> list[str]:
        return [CASE_REPORT, *(f"validation-{each.number}" for each in self._bases(report))]

    def document(self, report: Report, name: str) -> Document | None:
        if name == CASE_REPORT:
            facts = self._facts(report)
            history = (*facts.history, *_sending(report))
            facts = facts.model_copy(update={"history": history})
            return case_document(facts, self._imprint(report.identifier))
        for record in self._bases(report):
            if name == f"validation-{record.number}":
                basis = self._basis(report, record)
                imprint = self._imprint(basis.validation_identifier)
                return validation_document(basis.validation, basis.context, imprint)
        return None

    def fingerprint(self, report: Report) -> str:
        """Of what the report says of the case. People's names and the scale may change freely."""
        facts = self._facts(report).model_dump_json(
            exclude={
                "history": True,
                "scale": True,
                "bases": {"__all__": {"context": {"history"}}},
                "others": {"__all__": {"started"}},
            }
        )
        return hashlib.sha256(facts.encode()).hexdigest()

    def obstacles(self, report: Report) -> list[str]:
        """To sending or approving it. For an issued report, reasons to think of amending it."""
        found = [
            f"Analysis {each.number} cannot support the conclusion. {reason}"
            for each in self._chosen(report)
            if (reason := _unusable(each))
        ]
        found += [
            f"Analysis {each.number}: {SUPERSEDED}"
            for each in self._bases(report)
            if each.validation and each.validation.superseded
        ]
        if report.editable:
            found += self._unfinished(report)
        elif not found and self.fingerprint(report) != report.facts_sha256:
            found.append(OVERTAKEN if report.state == "issued" else CHANGED)
        return found

    def _unfinished(self, report: Report) -> Iterator[str]:
        for each in self.records:
            if each.status in ("validating", "comparing"):
                yield f"Analysis {each.number} is still running. The report needs its outcome."
        if not (report.analysis_ids or report.no_evaluation_reason):
            yield "Choose an analysis, or say why no evaluation was possible."
        if report.version > 1 and not report.amendment_reason:
            yield "Say why the issued report is being amended."

    def _chosen(self, report: Report) -> list[AnalysisRecord]:
        return [each for each in self.records if str(each.id) in report.analysis_ids]

    def _bases(self, report: Report) -> list[AnalysisRecord]:
        """Not even a draft shows a ratio beside propositions or markings that it is not for."""
        return [each for each in self._chosen(report) if not _unusable(each)]

    def _imprint(self, identifier: str) -> Imprint:
        synthetic = self.case.synthetic or site_of(self.db).synthetic
        return laboratory.imprint(self.db, identifier, draft=True, synthetic=synthetic)

    def _basis(self, report: Report, record: AnalysisRecord) -> Basis:
        assert record.validation
        return Basis(
            number=record.number,
            validation=record.validation,
            context=validation_context(self.case, record),
            validation_identifier=f"{report.identifier}-V{record.number}",
            outcomes=tuple(
                Outcome(
                    questioned=each.questioned,
                    known=each.known,
                    comparison=each.result,
                    refusal=each.refusal or "",
                )
                for each in record.comparisons
            ),
            cautions=record.cautions,
        )

    def _facts(self, report: Report) -> CaseFacts:
        db, case, bases = self.db, self.case, self._bases(report)
        used = [exhibit for record in bases for exhibit in record.exhibits]
        exhibits = sorted(exhibits_of(db, case.id), key=lambda each: each.side != "questioned")
        accounts = [exhibit_account(db, each, used, evaluated=bool(bases)) for each in exhibits]
        earlier = select(Report.identifier).filter_by(case_id=case.id, version=report.version - 1)
        replaces = db.scalar(earlier)
        lapsed = "The analysis that this draft rested on cannot support it. Choose another."
        return CaseFacts(
            reference=case.reference,
            title=case.title,
            **propositions(case).model_dump(),
            exhibits=tuple(facts for facts, _ in accounts),
            bases=tuple(self._basis(report, record) for record in bases),
            no_evaluation_reason=lapsed if report.analysis_ids else report.no_evaluation_reason,
            others=tuple(_other(each) for each in self.records if each not in bases),
            in_other_cases=related(db, case, (each.sha256 for each in exhibits)).in_other_cases,
            background=report.background,
            remarks=report.remarks,
            amendment=Amendment(replaces=replaces, reason=report.amendment_reason)
            if replaces
            else None,
            scale=laboratory.verbal_scale(db),
            history=(*self._history(bases), *(step for _, steps in accounts for step in steps)),
        )

    def _history(self, bases: list[AnalysisRecord]) -> Iterator[Step]:
        case, opening = self.case, "Opened the case"
        if self.db.scalar(select(AuditEvent.number).filter_by(case_id=case.id, action=IMPORTED)):
            opening = "Imported the case, with the exhibits and markings of another's bundle"
        yield Step(action=opening, person=case.owner.name, at=case.created_at)
        if case.declared_by and case.declared_at:
            action = "Declared that the suspect is not in the population"
            yield Step(action=action, person=case.declared_by.name, at=case.declared_at)
        for each in bases:
            action = f"Started analysis {each.number}"
            yield Step(action=action, person=each.started_by, at=each.started_at)
            if each.acceptance:
                action = f"Accepted the validation of analysis {each.number}"
                yield Step(action=action, person=each.acceptance.by, at=each.acceptance.at)
            action = f"Compared the exhibits in analysis {each.number}"
            yield Step(action=action, person="The software", at=each.comparisons[0].at)


def _sending(report: Report) -> Iterator[Step]:
    if not report.editable and report.sent_by and report.sent_at:
        action = "Completed this report and sent it for review"
        yield Step(action=action, person=report.sent_by.name, at=report.sent_at)


def _unusable(record: AnalysisRecord) -> str | None:
    if not any(comparison.result for comparison in record.comparisons):
        return "It has given no likelihood ratio."
    if record.validation and not record.validation.calibration.rises:
        return "Its calibration falls as voices grow alike."
    return " ".join(record.outdated) or None


def _other(record: AnalysisRecord) -> OtherAnalysis:
    cllr = record.validation.evaluation.metrics.cllr if record.validation else None
    outcome = record.outcome.replace("LR ", "Likelihood ratio ") + "."
    return OtherAnalysis(
        number=record.number,
        started=Step(action="Started", person=record.started_by, at=record.started_at),
        method=record.method,
        outcome=outcome if cllr is None else f"{outcome} Cllr {number(cllr, 3)}.",
    )
