"""Everything that a case report says, as stored results and people's own words."""

from voicecase.engine.audio.segments import Segment
from voicecase.engine.evidence.verbal import VerbalScale
from voicecase.engine.settings import Frozen
from voicecase.pipeline.recording import Side
from voicecase.pipeline.results import Comparison, ValidationResult
from voicecase.reports.validation import ValidationContext
from voicecase.reports.wording import Step


class ExhibitFacts(Frozen):
    name: str
    side: Side
    sha256: str
    channel: int | None
    regions: tuple[Segment, ...] | None
    details: tuple[tuple[str, str], ...] = ()


class Outcome(Frozen):
    """A comparison's result, or why it was refused."""

    questioned: tuple[str, ...]
    known: tuple[str, ...]
    comparison: Comparison | None
    refusal: str = ""


class Basis(Frozen):
    """An accepted analysis on which the report rests."""

    number: int
    validation: ValidationResult
    context: ValidationContext
    validation_identifier: str
    outcomes: tuple[Outcome, ...]
    cautions: tuple[str, ...] = ()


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
    same_speaker: str
    different_speakers: str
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
