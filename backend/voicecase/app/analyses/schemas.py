"""Analyses as the API takes and gives them."""

from datetime import datetime
from typing import Literal, TypeAlias
from uuid import UUID

from pydantic import Field

from voicecase.app.analyses.tables import Status
from voicecase.app.cases.schemas import Propositions
from voicecase.app.http.schemas import Input, Name, Note, Output
from voicecase.app.populations.filters import Filter
from voicecase.engine.evidence.sharing import Sharing
from voicecase.engine.systems.phonetic import Labels
from voicecase.pipeline.recording import Side
from voicecase.pipeline.results import Counts, Verdict
from voicecase.reports.document import Fact
from voicecase.reports.figures import Figure

MOST_EXHIBITS_A_SIDE = 20

ConditionChoice: TypeAlias = UUID | Literal["as-recorded"] | None
"""None infers the condition from the exhibits."""


class AnalysisPlan(Input):
    questioned: list[UUID] = Field(min_length=1, max_length=MOST_EXHIBITS_A_SIDE)
    known: list[UUID] = Field(min_length=1, max_length=MOST_EXHIBITS_A_SIDE)
    """Several are combined."""
    pooled: bool = False
    """Take the questioned recordings as one speaker's and give one LR, instead of one each."""
    pooling_grounds: Note = ""

    population_id: UUID
    filter: Filter = Filter()
    questioned_style: Note | None = None
    """Empty for any style. By default the exhibits' own, if the population has it."""
    known_style: Note | None = None
    test_filter: Filter | None = None
    """Picks the test speakers, and leaves the rest to train. Otherwise the split is automatic."""
    training_population_id: UUID | None = None
    """Train on this, and keep the whole selection for calibration and testing."""
    training_filter: Filter = Filter()
    match: list[Name] | None = Field(None, max_length=10)
    """Attributes in which a trial's recordings must agree. By default sex and language."""

    questioned_condition_id: ConditionChoice = None
    known_condition_id: ConditionChoice = None
    sharing: Sharing = "unknown"
    """Whether the two sides' exhibits are known to share a line, device or room."""
    systems: list[Name] | None = Field(None, min_length=1, max_length=10)
    """Several are fused. By default neural where a model is installed, and otherwise ivector."""
    token_labels: dict[Name, Labels] = Field({}, max_length=10)
    """For a phonetic system, by name, the labels of its tokens where they are not the defaults."""


class AnalysisPreview(Output):
    counts: Counts | None
    styles: dict[Side, str]
    match: list[str]
    """What the plan's defaults came to."""
    warnings: list[str]
    refusal: str | None
    """Why the analysis cannot start, if it cannot."""


class AcceptanceRequest(Input):
    reason: Note = ""


class Acceptance(Output):
    by: str
    by_id: UUID
    at: datetime
    reason: str


class AnalysisSummary(Output):
    id: UUID
    number: int
    status: Status
    started_by: str
    started_at: datetime
    method: str
    cllr: float | None
    outcome: str
    """Where it stands, or its LRs, in a few words."""
    superseded: bool
    """Version 0.1.0 validated it, so its result should be computed again."""


class Related(Output):
    """Every analysis of some recordings. Of other cases, nothing but the count is told."""

    in_this_case: list[AnalysisSummary]
    in_other_cases: int


class AnalysedExhibit(Output):
    exhibit_id: UUID
    name: str
    side: Side
    marking_version: int
    channel: int | None


class Measure(Output):
    label: str
    value: str
    meaning: str


class FitView(Output):
    fitting: list[str]
    misfits: list[str]
    figure: Figure | None
    sharing: str
    inferred: dict[Side, list[Fact]]
    """For the sides whose condition was inferred, the range that it came to."""


class ValidationView(Output):
    verdict: Verdict
    cllr: str
    cllr_interval: str
    meaning: str
    measures: list[Measure]
    trials: str
    warnings: list[str]
    exclusions: int
    tippett: Figure | None
    fit: FitView | None


class RatioView(Output):
    log10_lr: float
    log10_lr_unbounded: float
    lr: str
    lr_unbounded: str
    bounds: str
    statement: str
    equivalent: str
    notes: list[str]
    differences: list[str]
    pieces: Figure | None


class ComparisonView(Output):
    questioned: list[str]
    known: list[str]
    ratio: RatioView | None
    refusal: str | None


class LookalikeView(Output):
    name: str
    speaker: str
    audible: bool


class AnalysisView(AnalysisSummary):
    job_id: UUID | None
    failure: str | None
    plan: AnalysisPlan
    propositions: Propositions
    exhibits: list[AnalysedExhibit]
    population: str
    selection: list[str]
    conditions: dict[Side, str]
    systems: list[str]
    cautions: list[str]
    outdated: list[str]
    recompute: str | None
    """Why its result should be computed again, if it should."""
    withdrawn_speakers: int
    validation: ValidationView | None
    obstacles: list[str]
    lookalikes: list[LookalikeView]
    acceptance: Acceptance | None
    comparisons: list[ComparisonView]
    related: Related
