"""Writing a case's bundle."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.records import AnalysisRecord, acceptance_of
from voicecase.app.analyses.service import analyses_of
from voicecase.app.analyses.tables import Analysis, ValidationUse
from voicecase.app.audit import service as audit
from voicecase.app.audit.schemas import AuditEventOut
from voicecase.app.cases.tables import Case
from voicecase.app.conditions.scope import within
from voicecase.app.conditions.service import chosen_condition
from voicecase.app.conditions.tables import SavedCondition
from voicecase.app.core.site import Site
from voicecase.app.core.tables import now
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.service import exhibits_of
from voicecase.app.exhibits.tables import Exhibit, MarkingVersion
from voicecase.app.laboratory.keys import current_key
from voicecase.app.laboratory.service import laboratory
from voicecase.app.notes.service import notes_of
from voicecase.app.reviews.bases import label_of
from voicecase.app.reviews.documents import file_stem
from voicecase.app.reviews.independence import workers_of
from voicecase.app.reviews.service import reports_of
from voicecase.app.reviews.state import changed_since
from voicecase.engine.conditions.chain import Condition
from voicecase.engine.errors import Refusal
from voicecase.formats.archives.bundle import write_bundle
from voicecase.formats.files import file_sha256
from voicecase.pipeline.bundles import case as bundled
from voicecase.pipeline.bundles.case import Signature

MOST_IN_FULL = 1000
"""With more comparisons, each leaves out its pieces and its copy of the markings."""
README = """\
This is a voicecase bundle: one case of forensic voice comparison.

To check its signature and hashes, and recompute its results, install voicecase and run

    voicecase reproduce THIS_FILE.zip

case.json describes the case, its markings and every analysis. audit.json is its audit trail.
Population speakers and recordings appear only under pseudonyms, and without their audio.
"""


def export_case(db: Session, site: Site, user: User, case: Case, target: Path) -> None:
    if case.purged_at:
        raise Refusal("This case was purged, so there is nothing to export.")
    packer = Packer(db, site)
    analyses = sorted(analyses_of(db, case), key=lambda each: each.number)
    packed = tuple(map(packer.analysis, analyses))
    own = db.scalars(within(SavedCondition, case.id).filter_by(case_id=case.id))
    conditions = [chosen_condition(db, row.id, case.id) for row in own.all()]
    conditions += [condition for each in packed for condition in each.conditions.values()]
    description = bundled.BundledCase(
        reference=case.reference,
        title=case.title,
        relevant_population=case.relevant_population,
        speakers=tuple(
            bundled.BundledSpeaker(name=s.name, side=s.side, control=s.control)
            for s in case.speakers
        ),
        synthetic=case.synthetic or site.synthetic,
        laboratory=laboratory(db).name,
        exported=Signature(by=user.name, at=now()),
        exhibits=tuple(
            packer.exhibit(case, e, n) for n, e in enumerate(exhibits_of(db, case.id), 1)
        ),
        conditions=packer.conditions(conditions),
        analyses=packed,
        reports=packer.reports(case),
        workers=tuple(workers_of(db, case)),
    )
    content = description.model_dump_json(indent=1).encode()
    if len(content) > bundled.MAX_CASE_BYTES:
        raise Refusal("This case's markings and results exceed the 128 MB that a bundle can hold.")
    events = TypeAdapter(list[AuditEventOut]).dump_json(audit.case_events(db, case.id), indent=1)
    texts = {"README.txt": README.encode(), bundled.CASE_FILE: content, "audit.json": events}
    write_bundle(target, texts | packer.files, current_key(db))
    audit.record(db, user, "bundle.exported", case.id, case.id, sha256=file_sha256(target))


def safe_name(name: str) -> str:
    """A name that any system can unzip or save."""
    return re.sub(r"[^\w.-]", "_", name)[-70:]


class Packer:
    """Describes each part of a case, and collects the files that the description refers to."""

    def __init__(self, db: Session, site: Site) -> None:
        self.db, self.site = db, site
        self.files: dict[str, Path | bytes] = {}

    def _add(self, name: str, sha256: str) -> None:
        self.files[name] = self.site.files.path(sha256)

    def exhibit(self, case: Case, exhibit: Exhibit, place: int) -> bundled.BundledExhibit:
        self._add(f"exhibits/{place}-{safe_name(exhibit.name)}", exhibit.sha256)
        own = bundled.BundledExhibit.model_fields.keys() - {"speakers", "notes"}
        return bundled.BundledExhibit(
            **{name: getattr(exhibit, name) for name in own},
            speakers=tuple(
                bundled.MarkedSpeaker(
                    speaker=case.speakers.index(each.speaker),
                    markings=tuple(map(_marking, markings.versions_of(self.db, each))),
                )
                for each in exhibit.markings
            ),
            notes=tuple(
                bundled.BundledNote(
                    time_s=each.time_s,
                    text=each.text,
                    written=Signature(by=each.author.name, at=each.created_at),
                )
                for each in notes_of(self.db, exhibit)
            ),
        )

    def conditions(self, conditions: Iterable[Condition]) -> tuple[Condition, ...]:
        distinct = tuple(dict.fromkeys(conditions))
        sounds = {sound.sha256: sound for condition in distinct for sound in condition.sounds}
        for place, sound in enumerate(sounds.values(), 1):
            self._add(f"conditions/{place}-{safe_name(sound.name)}", sound.sha256)
        return distinct

    def analysis(self, analysis: Analysis) -> bundled.BundledAnalysis:
        record, settings = AnalysisRecord(self.db, analysis), analysis.setup.settings
        record.load_results()
        brief = {"exhibits": (), "pieces": None} if len(record.sheet.rows) > MOST_IN_FULL else {}
        pairs = map(record.sheet.propositions, record.sheet.wholes)
        return bundled.BundledAnalysis(
            number=analysis.number,
            status=analysis.status,
            method=analysis.summary,
            started=Signature(by=analysis.started_by.name, at=analysis.created_at),
            propositions=tuple(
                dict.fromkeys((p.same_speaker, p.different_speakers) for p in pairs)
            ),
            population=settings.population,
            selection=record.shown.selection,
            exhibits=analysis.inputs.markings,
            controls=analysis.inputs.controls,
            conditions=settings.conditions,
            cautions=tuple(analysis.inputs.cautions),
            validations=tuple(self._validation(record, use) for use in analysis.uses),
            comparisons=tuple(
                bundled.BundledComparison(
                    questioned=row.voice("questioned"),
                    known=row.voice("known"),
                    validation=row.validation.number if row.validation else None,
                    part_of=row.part_of,
                    result=row.result and row.result.model_copy(update=brief),
                    refusal=row.refusal,
                    at=row.settled_at,
                )
                for row in record.sheet.rows
            ),
        )

    def _validation(self, record: AnalysisRecord, use: ValidationUse) -> bundled.BundledValidation:
        folder = f"analyses/{label_of(record, use)}"
        trials, accepted = record.shown.trials(self.site, use.validation), acceptance_of(use)
        self.files[f"{folder}/trials.csv"] = trials
        self._add(f"{folder}/system.zip", use.validation.system_sha256)
        return bundled.BundledValidation(
            number=use.number,
            result=record.result(use),
            system_sha256=use.validation.system_sha256,
            trials_sha256=hashlib.sha256(trials).hexdigest(),
            accepted=Signature(by=accepted.by, at=accepted.at) if accepted else None,
            acceptance_reason=use.acceptance_reason,
        )

    def reports(self, case: Case) -> tuple[bundled.BundledReport, ...]:
        """Only those that were issued."""
        reports = []
        for report in reversed(reports_of(self.db, case)):
            if report.reviewer and report.issued_at:
                pdfs = {each.name: each.pdf_sha256 for each in report.documents if each.pdf_sha256}
                for name, sha256 in pdfs.items():
                    self._add(f"reports/{file_stem(report, name)}.pdf", sha256)
                reports.append(
                    bundled.BundledReport(
                        identifier=report.identifier,
                        version=report.version,
                        approved=Signature(by=report.reviewer.name, at=report.issued_at),
                        pdf_sha256s=pdfs,
                        replaced_by=report.replaced_by,
                        changed_since=()
                        if report.replaced_by
                        else tuple(changed_since(self.db, report)),
                    )
                )
        return tuple(reports)


def _marking(marking: MarkingVersion) -> bundled.BundledMarking:
    return bundled.BundledMarking(
        version=marking.version,
        channel=marking.channel,
        speech=markings.as_segments(marking.speech),
        noise=markings.as_segments(marking.noise),
        tokens=markings.tokens_of(marking),
        rejected_tokens=markings.tokens_of(marking, rejected=True),
        made=marking.made,
        checked=marking.checked,
        origin=marking.origin,
    )
