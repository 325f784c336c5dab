"""An analysis's validation report and figures."""

from sqlalchemy.orm import Session

from voicecase.app.analyses.records import AnalysisRecord
from voicecase.app.cases.tables import Case
from voicecase.app.core.errors import Conflict
from voicecase.app.laboratory.service import imprint
from voicecase.pipeline.results import ValidationResult
from voicecase.reports.document import Document
from voicecase.reports.evaluation import evaluation_figures
from voicecase.reports.figures import Figure
from voicecase.reports.fit import fit_figure
from voicecase.reports.pieces import pieces_figure
from voicecase.reports.validation import ValidationContext, validation_document
from voicecase.reports.wording import Step, isolated

CASE_TIPPETT = "case-tippett"


def validation_identifier(record: AnalysisRecord) -> str:
    return f"V-{record.id.hex[:12].upper()}"


def validation_context(case: Case, record: AnalysisRecord) -> ValidationContext:
    history = [Step(action="Started the analysis", person=record.started_by, at=record.started_at)]
    if accepted := record.acceptance:
        history.append(Step(action="Accepted the validation", person=accepted.by, at=accepted.at))
    return ValidationContext(
        subject=f"Case {isolated(case.reference)}, analysis {record.number}",
        population=record.population,
        selection=(
            f"The relevant population is {isolated(record.propositions.relevant_population)}.",
            *record.selection,
        ),
        history=tuple(history),
        acceptance_reason=accepted.reason if accepted else "",
    )


def analysis_document(db: Session, case: Case, record: AnalysisRecord) -> Document:
    """A draft, because only the copy that is issued with a case report has been reviewed."""
    stamp = imprint(db, validation_identifier(record), draft=True, synthetic=case.synthetic)
    return validation_document(_validation(record), validation_context(case, record), stamp)


def figures_of(record: AnalysisRecord) -> dict[str, Figure]:
    """The report's figures, and the Tippett plot with the case's LRs once there are any."""
    evaluation = _validation(record).evaluation
    figures = {figure.name: figure for figure in evaluation_figures(evaluation)}
    several = len(record.comparisons) > 1
    ratios = [
        (each.questioned[0] if several else "This case", each.result.log10_lr)
        for each in record.comparisons
        if each.result
    ]
    if ratios:
        marked = evaluation_figures(evaluation, ratios)[0]
        figures[CASE_TIPPETT] = marked.model_copy(update={"name": CASE_TIPPETT})
    pieces = (
        each.result and pieces_figure(each.result, pieces_name(place))
        for place, each in enumerate(record.comparisons)
    )
    more = [fit_figure(_validation(record).fits or ()), *pieces]
    return figures | {figure.name: figure for figure in more if figure}


def pieces_name(place: int) -> str:
    return f"pieces-{place + 1}"


def _validation(record: AnalysisRecord) -> ValidationResult:
    if record.validation is None:
        raise Conflict(f"Analysis {record.number} has no finished validation.")
    return record.validation
