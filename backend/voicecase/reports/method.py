"""A method's report: its scope, its validations in one table, and the fullest of them."""

from collections.abc import Sequence

from voicecase.pipeline.results import ValidationResult
from voicecase.reports.document import Document, Imprint, section, warning
from voicecase.reports.validation import ValidationContext, validation_document
from voicecase.reports.validation_wording import validations_table


def method_document(
    scope: str,
    standing: str,
    results: Sequence[ValidationResult],
    context: ValidationContext,
    imprint: Imprint,
) -> Document:
    """`standing` says why no case can use it, if none can. The first result has the most speech."""
    first = validation_document(results[0], context, imprint)
    opening = section(
        "Scope",
        warning(standing) if standing else None,
        scope,
        _USE,
        validations_table(enumerate(results, 1)),
        "What follows is of validation 1. Each of the others has a report of its own.",
    )
    return first.model_copy(
        update={"title": "Method report", "sections": (opening, *first.sections)}
    )


_USE = (
    "A pair of exhibits comes under the validation with the most speech that it holds, and only if "
    "both exhibits pass its test of fit. A validation that is of no use serves no case. The method "
    "holds no audio from any case."
)
