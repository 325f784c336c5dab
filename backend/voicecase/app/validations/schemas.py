"""What validations are made from, and how they are shown."""

from typing import Literal, TypeAlias
from uuid import UUID

from pydantic import Field

from voicecase.app.http.schemas import Input, Name, Note, Output
from voicecase.app.populations.filters import Filter
from voicecase.engine.conditions.chain import Condition
from voicecase.engine.conditions.presets import INFERRED
from voicecase.engine.evidence.sharing import Sharing
from voicecase.engine.settings import Frozen
from voicecase.engine.systems.phonetic import Labels
from voicecase.engine.systems.registry import SystemSettings
from voicecase.pipeline.recording import Side, Snapshot
from voicecase.pipeline.results import Counts, Verdict
from voicecase.reports.document import Fact
from voicecase.reports.figures import Figure

ConditionChoice: TypeAlias = UUID | Literal["as-recorded"] | None
"""None infers the condition."""


class SetupPlan(Input):
    """The choices that an analysis and a method have in common."""

    population_id: UUID | None = None
    filter: Filter = Filter()
    questioned_style: Note | None = None
    """Empty for any style. By default the exhibits' own, if the population has it."""
    known_style: Note | None = None
    test_filter: Filter | None = None
    """Picks the test speakers, and leaves the rest to train. Otherwise that is automatic."""
    rotate: bool = True
    """Where an automatic split would leave too few to test, rotate the speakers instead."""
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

    @property
    def filters(self) -> dict[str, Filter]:
        return {name: own for name, own in self if isinstance(own, Filter)}


class SetupPreview(Output):
    counts: Counts | None = None
    styles: dict[Side, str] = Field(default_factory=dict)
    match: list[str] = Field(default_factory=list)
    """What the plan's defaults came to."""
    warnings: list[str] = Field(default_factory=list)
    refusal: str | None = None
    """Why it cannot start, if it cannot."""


class SetupSettings(Frozen):
    """What a plan came to."""

    population: str
    selection: tuple[str, ...]
    match: tuple[str, ...]
    conditions: dict[Side, Condition]
    systems: tuple[SystemSettings, ...]
    sharing: Sharing

    def condition_name(self, side: Side, origin: str = "exhibits") -> str:
        condition = self.conditions.get(side)
        if condition == INFERRED:
            return f"inferred from the {origin}"
        return condition.name if condition else "as recorded"


class Aim(Frozen):
    """What one validation of a setup was asked for."""

    like: dict[Side, tuple[tuple[Snapshot, ...], ...]]
    """The sessions that any conditions were inferred from."""
    amounts: dict[Side, dict[str, float]]
    combined: dict[Side, int]


class ValidationSummary(Output):
    number: int
    amounts: dict[Side, str]
    sharing: str
    cllr: str
    cllr_interval: str
    bounds: str
    verdict: Verdict
    many_doubted: bool
    """So many population recordings may hold a second voice that acceptance needs a reason."""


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
