"""Gathers a report from its case as the case now stands, and says what stands in its way."""

from collections.abc import Iterator
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.analyses.listing import related, summarise
from voicecase.app.analyses.records import AnalysisRecord
from voicecase.app.analyses.service import analyses_of
from voicecase.app.analyses.tables import ValidationUse
from voicecase.app.audit.tables import AuditEvent
from voicecase.app.cases.propositions import case_propositions
from voicecase.app.cases.tables import Case
from voicecase.app.core.site import site_of
from voicecase.app.exhibits.service import exhibits_of
from voicecase.app.laboratory import service as laboratory
from voicecase.app.reviews.bases import (
    basis_of,
    label_of,
    other_analysis,
    steps_of,
    support_of,
    supporting,
    why_unusable,
)
from voicecase.app.reviews.exhibits import exhibit_account
from voicecase.app.reviews.schemas import AnalysisChoice
from voicecase.app.reviews.state import changed_since
from voicecase.app.reviews.tables import Report
from voicecase.pipeline.results import SUPERSEDED
from voicecase.reports.case import case_document
from voicecase.reports.case_facts import Amendment, CaseFacts
from voicecase.reports.document import Document, Imprint
from voicecase.reports.validation import validation_document
from voicecase.reports.wording import Step, listed

CASE_REPORT = "case"
IMPORTED = "bundle.imported"
CHANGED = (
    "Since this report was sent, there has been a change in {}. "
    "It must be returned or withdrawn, and sent anew."
)
OVERTAKEN = "Since this report was issued, there has been a change in {}."


class Contents:
    def __init__(self, db: Session, case: Case) -> None:
        self.db, self.case = db, case

    @cached_property
    def records(self) -> list[AnalysisRecord]:
        return [AnalysisRecord(self.db, each) for each in analyses_of(self.db, self.case)]

    def choices(self) -> list[AnalysisChoice]:
        return [
            AnalysisChoice(**dict(summarise(self.db, each.analysis)), unusable=why_unusable(each))
            for each in self.records
        ]

    def names(self, report: Report) -> list[str]:
        return [CASE_REPORT, *self._validations(report)]

    def _validations(self, report: Report) -> dict[str, tuple[AnalysisRecord, ValidationUse]]:
        return {
            f"validation-{label_of(record, use)}": (record, use)
            for record in self._bases(report)
            for use in supporting(record)
        }

    def document(self, report: Report, name: str) -> Document | None:
        if name == CASE_REPORT:
            facts = self._facts(report)
            history = (*facts.history, *_sending(report))
            facts = facts.model_copy(update={"history": history})
            return case_document(facts, self._imprint(report.identifier))
        if found := self._validations(report).get(name):
            own = support_of(*found, report.identifier)
            return validation_document(own.result, own.context, self._imprint(own.identifier))
        return None

    def obstacles(self, report: Report) -> list[str]:
        """To sending or approving it. For an issued report, reasons to think of amending it."""
        found = [
            f"Analysis {each.number} cannot support the conclusion. {reason}"
            for each in self._chosen(report)
            if (reason := why_unusable(each))
        ]
        found += [
            f"Analysis {each.number}: {SUPERSEDED}"
            for each in self._bases(report)
            if each.analysis.superseded
        ]
        if report.editable:
            found += self._unfinished(report)
        elif not found and (changed := changed_since(self.db, report)):
            words = OVERTAKEN if report.state == "issued" else CHANGED
            found.append(words.format(listed(changed[:5])))
        return found

    def _unfinished(self, report: Report) -> Iterator[str]:
        for each in self.records:
            if each.analysis.status in ("validating", "comparing"):
                yield f"Analysis {each.number} is still running. The report needs its outcome."
        if not (report.analysis_ids or report.no_evaluation_reason):
            yield "Choose an analysis, or say why no evaluation was possible."
        if report.version > 1 and not report.amendment_reason:
            yield "Say why the issued report is being amended."

    def _chosen(self, report: Report) -> list[AnalysisRecord]:
        return [each for each in self.records if str(each.analysis.id) in report.analysis_ids]

    def _bases(self, report: Report) -> list[AnalysisRecord]:
        """Not even a draft shows a ratio beside propositions or markings that it is not for."""
        return [each for each in self._chosen(report) if not why_unusable(each)]

    def _imprint(self, identifier: str) -> Imprint:
        synthetic = self.case.synthetic or site_of(self.db).synthetic
        return laboratory.imprint(self.db, identifier, draft=True, synthetic=synthetic)

    def _facts(self, report: Report) -> CaseFacts:
        db, case, bases = self.db, self.case, self._bases(report)
        used = {
            key: each.marking_version
            for inputs in (record.analysis.inputs for record in bases)
            for key, each in zip(
                (*inputs.marking_ids, *inputs.control_ids),
                (*inputs.markings, *inputs.controls),
                strict=True,
            )
        }
        exhibits = sorted(exhibits_of(db, case.id), key=lambda each: each.side != "questioned")
        accounts = [exhibit_account(db, each, used, evaluated=bool(bases)) for each in exhibits]
        earlier = select(Report.identifier).filter_by(case_id=case.id, version=report.version - 1)
        replaces = db.scalar(earlier)
        pairs = [r.sheet.propositions(row) for r in bases for row in r.sheet.wholes]
        pairs = pairs or [
            case_propositions(case, each) for each in case.speakers if each.side == "known"
        ]
        lapsed = "The analysis that this draft rested on cannot support it. Choose another."
        return CaseFacts(
            reference=case.reference,
            title=case.title,
            propositions=tuple(
                dict.fromkeys((p.same_speaker, p.different_speakers) for p in pairs)
            ),
            suspects=not bases or any(record.sheet.suspects for record in bases),
            relevant_population=case.relevant_population,
            exhibits=tuple(each for facts, _ in accounts for each in facts),
            bases=tuple(basis_of(record, report.identifier) for record in bases),
            no_evaluation_reason=lapsed if report.analysis_ids else report.no_evaluation_reason,
            others=tuple(other_analysis(each) for each in self.records if each not in bases),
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
            yield from steps_of(each)


def _sending(report: Report) -> Iterator[Step]:
    if not report.editable and report.sent_by and report.sent_at:
        action = "Completed this report and sent it for review"
        yield Step(action=action, person=report.sent_by.name, at=report.sent_at)
