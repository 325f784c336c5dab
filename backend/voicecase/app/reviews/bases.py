"""What a report says of an analysis: as a basis of its conclusion, or as one of the others."""

from collections import defaultdict
from collections.abc import Iterator

from voicecase.app.analyses.changes import outdated_in_words
from voicecase.app.analyses.listing import labelled_ratios, summarise
from voicecase.app.analyses.records import AnalysisRecord
from voicecase.app.analyses.service import has_ratio
from voicecase.app.analyses.tables import ValidationUse
from voicecase.app.comparisons.sheet import NOT_COMPARED, Sheet
from voicecase.app.comparisons.tables import StoredComparison
from voicecase.reports.case_facts import Basis, OtherAnalysis, Outcome, Support
from voicecase.reports.wording import Step, listed, number


def why_unusable(record: AnalysisRecord) -> str | None:
    """Why no report can rest on it."""
    if not has_ratio(record.db, record.analysis):
        return "It has given no likelihood ratio."
    if not all(use.validation.result.calibration.rises for use in supporting(record)):
        return "Its calibration falls as voices grow alike."
    return " ".join(record.outdated) or None


def supporting(record: AnalysisRecord) -> list[ValidationUse]:
    """The validations that gave it a ratio."""
    rated = {row.validation_id for row in record.sheet.rows if row.log10_lr is not None}
    return [use for use in record.analysis.uses if use.validation_id in rated]


def label_of(record: AnalysisRecord, use: ValidationUse) -> str:
    """Tells a validation from all others in the case."""
    return f"{record.number}-{use.number}" if record.analysis.uses[1:] else f"{record.number}"


def support_of(record: AnalysisRecord, use: ValidationUse, report_identifier: str) -> Support:
    return Support(
        number=use.number,
        result=record.result(use),
        context=record.context(use),
        identifier=f"{report_identifier}-V{label_of(record, use)}",
        marks=tuple(record.sheet.marks(record.rows_under(use))),
    )


def basis_of(record: AnalysisRecord, report_identifier: str) -> Basis:
    record.load_results()
    return Basis(
        number=record.number,
        validations=tuple(support_of(record, use, report_identifier) for use in supporting(record)),
        outcomes=tuple(_outcome(record.sheet, row) for row in record.sheet.wholes),
        cautions=tuple(record.analysis.inputs.cautions),
        search=record.sheet.search,
    )


def _outcome(sheet: Sheet, row: StoredComparison) -> Outcome:
    return Outcome(
        questioned=sheet.names(row, "questioned"),
        known=sheet.names(row, "known"),
        comparison=sheet.result(row),
        refusal=(row.refusal or "") if row.settled_at else NOT_COMPARED,
        speaker=sheet.speaker(row, "known") if sheet.suspects else "",
        reference=sheet.line(row).reference,
        validations=tuple(sheet.numbers(row)),
        expected=row.expected,
        parts=tuple(_outcome(sheet, part) for part in sheet.parts(row) if row.pools),
    )


def steps_of(record: AnalysisRecord) -> Iterator[Step]:
    analysis, uses = record.analysis, supporting(record)
    declaring = ", declaring that none of its suspects is in the population"
    yield Step(
        action=f"Started analysis {record.number}{declaring * analysis.inputs.extends_declaration}",
        person=analysis.started_by.name,
        at=analysis.created_at,
    )
    together = defaultdict(list)
    for use in uses:
        if use.accepted_by and use.accepted_at:
            together[use.accepted_by.name, use.accepted_at].append(str(use.number))
    for (person, at), numbers in together.items():
        which = (
            f"validation{'s' * (len(numbers) > 1)} {listed(numbers)}"
            if analysis.uses[1:]
            else "the validation"
        )
        yield Step(action=f"Accepted {which} of analysis {record.number}", person=person, at=at)
    last = max(use.compared_at for use in uses if use.compared_at)
    yield Step(
        action=f"Compared the exhibits in analysis {record.number}", person="The software", at=last
    )


def other_analysis(record: AnalysisRecord) -> OtherAnalysis:
    own = summarise(record.db, record.analysis)
    ratios = (
        labelled_ratios(record.db, record.analysis, "Likelihood ratio")
        if record.analysis.has_results
        else []
    )
    outcome = "\n".join(ratios or [own.outcome]) + "."
    outcome += "" if own.cllr is None else f" Cllr {number(own.cllr, 3)}."
    return OtherAnalysis(
        number=own.number,
        started=Step(action="Started", person=own.started_by, at=own.started_at),
        method=own.method,
        outcome=f"{outcome}\n{outdated_in_words(own.outdated)}".strip(),
    )
