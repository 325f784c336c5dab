"""Everything that a case report says, as stored results and people's own words."""

from voicecase.engine.evidence.verbal import VerbalScale
from voicecase.engine.settings import Frozen
from voicecase.pipeline.recording import MarkedAudio
from voicecase.pipeline.results import Comparison, ValidationResult
from voicecase.reports.validation import ValidationContext
from voicecase.reports.wording import Step


class ExhibitFacts(MarkedAudio):
    details: tuple[tuple[str, str], ...] = ()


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


class OtherAnalysis(Frozen):
    number: int
    started: Step
    method: str
    outcome: str


class Amendment(Frozen):
    replaces: str
    reason: str


class CaseFacts(Frozen):
    reference: str
    title: str
    propositions: tuple[tuple[str, str], ...]
    """Each pair has the same-speaker proposition first."""
    suspects: bool = True
    relevant_population: str
    exhibits: tuple[ExhibitFacts, ...]
    bases: tuple[Basis, ...]
    """Without any, the report says that no evaluation was possible."""
    no_evaluation_reason: str = ""
    others: tuple[OtherAnalysis, ...] = ()
    in_other_cases: int = 0
    background: str = ""
    remarks: str = ""
    amendment: Amendment | None = None
    scale: VerbalScale
    history: tuple[Step, ...] = ()
