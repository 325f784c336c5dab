"""Everything that a case report says, as stored results and people's own words."""

from collections.abc import Iterator
from datetime import date, datetime

from voicecase.engine.evidence.verbal import VerbalScale
from voicecase.engine.settings import Frozen
from voicecase.engine.validation.results import Evaluation
from voicecase.pipeline.recording import MarkedAudio
from voicecase.pipeline.results import Comparison, ValidationResult
from voicecase.reports.own_text import OwnSection
from voicecase.reports.validation import ValidationContext
from voicecase.reports.wording import Step


class ExhibitFacts(MarkedAudio):
    """One speaker in one exhibit."""

    reference: str = ""
    speaker: str = ""
    control: bool = False
    unused: bool = False
    file: str = ""
    """Its length, format and faults."""
    description: str = ""
    marking: str = ""
    """Who marked it, and how."""


class Outcome(Frozen):
    """A comparison's result, or why it has none."""

    questioned: tuple[str, ...]
    known: tuple[str, ...]
    comparison: Comparison | None
    refusal: str = ""
    speaker: str = ""
    """Whom the known recordings are of. Empty where there is no suspect."""
    reference: str = ""
    validations: tuple[int, ...] = (1,)
    expected: float | None = None
    """How many ratios as high are expected by chance."""
    parts: tuple["Outcome", ...] = ()
    """What it pools."""


class Support(Frozen):
    """An accepted validation."""

    number: int = 1
    result: ValidationResult
    context: ValidationContext
    identifier: str
    marks: tuple[tuple[str, float], ...] = ()
    """The case's log10 LRs under it, named."""


class Basis(Frozen):
    """An analysis on which the report rests."""

    number: int
    validations: tuple[Support, ...]
    outcomes: tuple[Outcome, ...]
    cautions: tuple[str, ...] = ()
    search: str = ""

    def evaluation(self, outcome: Outcome) -> Evaluation | None:
        """Of the validation that gave it a ratio. A pooled one has only its parts'."""
        if outcome.parts or not outcome.comparison:
            return None
        return next(
            v.result.evaluation for v in self.validations if v.number in outcome.validations
        )


class OtherAnalysis(Frozen):
    number: int
    started: Step
    method: str
    outcome: str


class Amendment(Frozen):
    replaces: str
    reason: str


class Commission(Frozen):
    """Who asked for what, and who answers for the report."""

    author: str
    qualifications: str = ""
    customer: str = ""
    request: str = ""
    received_on: date | None = None
    examined: tuple[datetime, datetime] | None = None


class StandingText(Frozen):
    """A version of one of the laboratory's templates."""

    title: str = ""
    opening: tuple[OwnSection, ...] = ()
    closing: tuple[OwnSection, ...] = ()


class CaseFacts(Frozen):
    reference: str
    title: str
    commission: Commission
    propositions: tuple[tuple[str, str], ...]
    """Each pair has the same-speaker proposition first."""
    suspects: bool = True
    relevant_population: str
    exhibits: tuple[ExhibitFacts, ...]
    bases: tuple[Basis, ...]
    """Without any, the report says that no evaluation was possible."""
    no_evaluation_reason: str = ""
    judgement: str = ""
    """Why the population and the conditions represent the case."""
    others: tuple[OtherAnalysis, ...] = ()
    in_other_cases: int = 0
    background: str = ""
    remarks: str = ""
    own_sections: tuple[OwnSection, ...] = ()
    standing_text: StandingText = StandingText()
    amendment: Amendment | None = None
    scale: VerbalScale
    history: tuple[Step, ...] = ()
    key_fingerprint: str = ""
    """Of the key with which the laboratory signs bundles."""

    def comparisons(self) -> Iterator[Comparison]:
        """All that it reports."""
        return (o.comparison for basis in self.bases for o in basis.outcomes if o.comparison)
