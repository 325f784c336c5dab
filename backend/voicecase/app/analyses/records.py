"""An analysis as a page, report or bundle shows it."""

from functools import cached_property

from sqlalchemy.orm import Session

from voicecase.app.analyses.changes import changes_since, described_now, markings_now
from voicecase.app.analyses.schemas import Acceptance
from voicecase.app.analyses.tables import Analysis, ValidationUse
from voicecase.app.cases.tables import Case
from voicecase.app.comparisons.service import comparisons_of
from voicecase.app.comparisons.sheet import Sheet
from voicecase.app.comparisons.tables import StoredComparison
from voicecase.app.exhibits.tables import Marking
from voicecase.app.methods.views import EXAMPLES, citation, history_of
from voicecase.app.validations.disclosure import Disclosure
from voicecase.pipeline.results import ValidationResult
from voicecase.reports.validation import ValidationContext
from voicecase.reports.wording import Step, isolated


class AnalysisRecord:
    """Unless it is `named`, the population's speakers and recordings go under pseudonyms."""

    def __init__(self, db: Session, analysis: Analysis, *, named: bool = False) -> None:
        self.db, self.analysis, self.number = db, analysis, analysis.number
        self.case, self._named = db.get_one(Case, analysis.case_id), named

    @cached_property
    def shown(self) -> Disclosure:
        method = self.analysis.method
        plan = method.plan if method else self.analysis.inputs.plan
        return Disclosure(self.analysis.setup, plan, named=self._named)

    @cached_property
    def markings(self) -> list[Marking]:
        return markings_now(self.db, self.analysis)

    @cached_property
    def sheet(self) -> Sheet:
        inputs = self.analysis.inputs
        return Sheet(
            comparisons_of(self.db, self.analysis.id),
            described_now(inputs, self.markings),
            [each.exhibit.reference for each in self.markings],
            inputs.relevant_population,
            inputs.suspects,
        )

    @cached_property
    def outdated(self) -> list[str]:
        """What has changed in the case since. No report should rest on an outdated analysis."""
        return changes_since(self.db, self.case, self.analysis)

    @property
    def origin(self) -> str:
        """What any conditions were inferred from."""
        return EXAMPLES if self.analysis.method else "exhibits"

    def load_results(self) -> None:
        """All at once, for whoever will read many."""
        if self.sheet.rows:
            comparisons_of(self.db, self.analysis.id, results=True)

    def rows_under(self, use: ValidationUse) -> list[StoredComparison]:
        return [row for row in self.sheet.rows if row.validation_id == use.validation_id]

    def result(self, use: ValidationUse) -> ValidationResult:
        """With the fit of this analysis's exhibits."""
        result = use.validation.result
        if use.fits is not None:
            result = result.model_copy(update={"fits": use.fits})
        return self.shown.result(result)

    def context(self, use: ValidationUse) -> ValidationContext:
        analysis, method = self.analysis, self.analysis.method
        history = history_of(method) if method else []
        history.append(
            Step(
                action="Started the analysis",
                person=analysis.started_by.name,
                at=analysis.created_at,
            )
        )
        if accepted := acceptance_of(use):
            history.append(
                Step(action="Accepted the validation", person=accepted.by, at=accepted.at)
            )
        subject = f"Case {isolated(self.case.reference)}, analysis {self.number}"
        population = isolated(analysis.inputs.relevant_population)
        return ValidationContext(
            subject=subject + (f", validation {use.number}" if analysis.uses[1:] or method else ""),
            population=analysis.setup.settings.population,
            selection=(
                f"The relevant population is {population}.",
                *([f"Method: {citation(method)}"] if method else []),
                *self.shown.selection,
            ),
            history=tuple(history),
            acceptance_reason=use.acceptance_reason,
            origin=self.origin,
        )


def acceptance_of(use: ValidationUse) -> Acceptance | None:
    if not (use.accepted_by and use.accepted_at):
        return None
    by, reason = use.accepted_by, use.acceptance_reason
    return Acceptance(by=by.name, by_id=by.id, at=use.accepted_at, reason=reason)
