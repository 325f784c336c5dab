"""The report and the figures of one of an analysis's validations."""

import re

from voicecase.app.analyses.changes import outdated_in_words
from voicecase.app.analyses.records import AnalysisRecord
from voicecase.app.analyses.tables import ValidationUse
from voicecase.app.laboratory.service import imprint
from voicecase.app.validations.views import validation_figures
from voicecase.reports.document import Document, section, warning
from voicecase.reports.evaluation import tippett
from voicecase.reports.figures import Figure
from voicecase.reports.validation import validation_document

CASE_TIPPETT = "case-tippett"


def analysis_document(record: AnalysisRecord, use: ValidationUse) -> Document:
    """A draft, because only the copy that is issued with a case report has been reviewed."""
    identifier = f"V-{use.validation_id.hex[:12].upper()}"
    stamp = imprint(record.db, identifier, draft=True, synthetic=record.case.synthetic)
    document = validation_document(record.result(use), record.context(use), stamp)
    if not record.outdated:
        return document
    first, *rest = document.sections
    marked = section(first.title, warning(outdated_in_words(record.outdated)), *first.blocks)
    return document.model_copy(update={"sections": (marked, *rest)})


def case_tippett(record: AnalysisRecord, use: ValidationUse) -> Figure:
    """With the case's LRs once there are any."""
    marks = record.sheet.marks(record.rows_under(use))
    figure = tippett(use.validation.result.evaluation, marks)
    return figure.model_copy(update={"name": CASE_TIPPETT}) if marks else figure


def figures_for(record: AnalysisRecord, use: ValidationUse, name: str) -> list[Figure]:
    """The validation's, or those of the comparison whose number is in that name."""
    found = re.fullmatch(r"(?:pieces|tippett)-(\d+)(?:-\d+)?", name)
    if found and 0 < int(found[1]) <= len(record.sheet.rows):
        return record.sheet.figures(record.sheet.rows[int(found[1]) - 1])
    return [*validation_figures(record.result(use)), case_tippett(record, use)]
