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
from voicecase.app.laboratory import templates
from voicecase.app.laboratory.keys import keys_of
from voicecase.app.laboratory.tables import Template
from voicecase.app.reviews.bases import (
    basis_of,
    label_of,
    other_analysis,
    steps_of,
    support_of,
    supporting,
    why_unusable,
)
from voicecase.app.reviews.exhibits import exhibit_accounts
from voicecase.app.reviews.schemas import AnalysisChoice
from voicecase.app.reviews.state import changed_since
from voicecase.app.reviews.tables import Report
from voicecase.formats.archives.signing import fingerprint_of
from voicecase.pipeline.results import SUPERSEDED
from voicecase.reports.case import case_document
from voicecase.reports.case_facts import Amendment, CaseFacts, Commission, StandingText
from voicecase.reports.document import Document, Imprint
from voicecase.reports.validation import validation_document
from voicecase.reports.wording import Step, isolated, some_of

CASE_REPORT = "case"
IMPORTED = "bundle.imported"
CHANGED = (
    "Since this report was sent, there has been a change in {}. "
    "It must be returned or withdrawn, and sent anew."
)
OVERTAKEN = "Since this report was issued, there has been a change in {}."


def amended_by(db: Session, report: Report) -> Report | None:
    """The issued report that it replaces, or would."""
    earlier = select(Report).filter_by(case_id=report.case_id, state="issued")
    return db.scalar(
        earlier.where(Report.version < report.version).order_by(Report.version.desc()).limit(1)
    )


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
        elif changed := changed_since(self.db, report):
            words = OVERTAKEN if report.state == "issued" else CHANGED
            found.append(words.format(some_of(changed)))
        return found

    def _unfinished(self, report: Report) -> Iterator[str]:
        for each in self.records:
            if each.analysis.status in ("validating", "comparing"):
                yield f"Analysis {each.number} is still running. The report needs its outcome."
        if not (report.analysis_ids or report.no_evaluation_reason):
            yield "Choose an analysis, or say why no evaluation was possible."
        if report.analysis_ids and not report.judgement:
            yield "Say why the population and the conditions represent the case."
        if (template := self._template(report)) and template.retired:
            yield f"The template {isolated(template.name)} has been retired. Choose another."
        if report.version > 1 and not report.amendment_reason:
            yield "Say why the issued report is being amended."

    def gaps(self, report: Report) -> list[str]:
        own = laboratory.laboratory(self.db)
        exhibits, author = exhibits_of(self.db, self.case.id), report.author
        expected = {
            "the laboratory's name and address (ask a lab admin)": own.name and own.address,
            "the author's qualifications (see Your account)": author.qualifications,
            "the customer": report.customer,
            "the request": report.request,
            "the date of receipt": report.received_on,
            "a reference for each exhibit": all(each.reference for each in exhibits),
            "a template's standing text, such as a statement of truth": report.template_id,
        }
        return [what for what, there in expected.items() if not there]

    def _template(self, report: Report) -> Template | None:
        return templates.versions_of(self.db, report.template_id)[0] if report.template_id else None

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
        accounts, handled = exhibit_accounts(db, exhibits, used)
        worked = [*handled, *(step for each in bases for step in steps_of(each))]
        times = [step.at for step in worked if step.at >= case.created_at]
        replaced, template = amended_by(db, report), self._template(report)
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
            exhibits=tuple(accounts),
            bases=tuple(basis_of(record, report.identifier) for record in bases),
            no_evaluation_reason=lapsed if report.analysis_ids else report.no_evaluation_reason,
            others=tuple(other_analysis(each) for each in self.records if each not in bases),
            in_other_cases=related(db, case, (each.sha256 for each in exhibits)).in_other_cases,
            background=report.background,
            remarks=report.remarks,
            amendment=Amendment(replaces=replaced.identifier, reason=report.amendment_reason)
            if replaced
            else None,
            scale=laboratory.verbal_scale(db),
            history=(*self._history(), *worked),
            commission=Commission(
                author=report.author.name,
                qualifications=report.author.qualifications,
                customer=report.customer,
                request=report.request,
                received_on=report.received_on,
                examined=(min(times), max(times)) if times else None,
            ),
            judgement=report.judgement,
            own_sections=report.own_sections or (),
            standing_text=template.text if template else StandingText(),
            key_fingerprint=next((fingerprint_of(each.private_key) for each in keys_of(db)), ""),
        )

    def _history(self) -> Iterator[Step]:
        case, opening = self.case, "Opened the case"
        if self.db.scalar(select(AuditEvent.number).filter_by(case_id=case.id, action=IMPORTED)):
            opening = "Imported the case, with the exhibits and markings of another's bundle"
        yield Step(action=opening, person=case.owner.name, at=case.created_at)
        if case.declared_by and case.declared_at:
            action = "Declared that the suspect is not in the population"
            yield Step(action=action, person=case.declared_by.name, at=case.declared_at)


def _sending(report: Report) -> Iterator[Step]:
    if not report.editable and report.sent_by and report.sent_at:
        action = "Completed this report and sent it for review"
        yield Step(action=action, person=report.sent_by.name, at=report.sent_at)
