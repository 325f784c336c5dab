"""What studies store. None of it holds a trained system, so no study can serve a case."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from voicecase.engine.settings import Frozen
from voicecase.engine.systems.base import Unit
from voicecase.engine.validation.results import Evaluation, Interval
from voicecase.pipeline.results import Counts, Exclusion, Input
from voicecase.pipeline.studies.settings import StudySettings

DesignName: TypeAlias = Literal["matched", "mismatched", "mixed"]
DESIGNS: tuple[DesignName, ...] = ("matched", "mismatched", "mixed")
Cause: TypeAlias = Literal["both", "training", "calibration"]
CONTRASTS: dict[Cause, tuple[DesignName, DesignName]] = {
    "both": ("matched", "mismatched"),
    "training": ("matched", "mixed"),
    "calibration": ("mixed", "mismatched"),
}
"""What is unlike the case in the second design, and like it in the first."""
Resource: TypeAlias = Literal["training_speakers", "calibration_speakers", "speech"]


class Difference(Frozen):
    """How much a metric rose, with its interval from a paired bootstrap over speakers."""

    value: float
    interval: Interval

    @property
    def real(self) -> bool:
        return self.interval[0] > 0 or self.interval[1] < 0


class DesignOutcome(Frozen):
    """How one design did with one row of settings."""

    cllr: float
    """On the test speakers: the mean over seeds."""
    cllr_by_seed: tuple[float, ...]
    development_cllr: float | None
    misleading_same: int
    misleading_different: int
    """Both with the first seed."""


class GridRow(Frozen):
    """One row of settings, under each design."""

    number: int
    changes: dict[str, Any]
    refusal: str | None = None
    rank: int | None = None
    """On the development speakers."""
    designs: dict[DesignName, DesignOutcome] = Field(default_factory=dict)


class MismatchFindings(Frozen):
    """What the mismatch study found."""

    kind: Literal["mismatch"] = "mismatch"
    rows: tuple[GridRow, ...]
    chosen: int
    """The number of the row that ranks first, which all that follows is about."""
    differences: dict[Cause, Difference]
    """In Cllr. The three intervals hold together at 95%."""
    training_sd: dict[Cause, float]
    """The part of each difference's standard error that comes from the training speakers."""
    evaluations: dict[DesignName, Evaluation]
    lowest_same: dict[DesignName, dict[str, float]]
    """Each speaker's lowest same-speaker log10 LR."""
    other_counts: Counts
    """Of the training and calibration data that is unlike the case."""


class SessionOutcome(Frozen):
    """One system's results within sessions and between them."""

    system: str
    """A system's name, or `fusion`."""
    half: tuple[float, Unit] | None
    """What each half was cut to."""
    between: Evaluation
    within: Evaluation
    differences: dict[str, Difference]
    """Between less within, by metric. For each metric, all systems' hold together at 95%."""


class SessionsFindings(Frozen):
    """What the sessions study found."""

    kind: Literal["sessions"] = "sessions"
    outcomes: tuple[SessionOutcome, ...]


class CurvePoint(Frozen):
    """Cllr with one size of a resource."""

    size: float
    refusal: str | None = None
    runs: tuple[tuple[float, ...], ...] = ()
    """Cllr, by draw of speakers and then by seed."""
    cllr: float | None = None
    over_draws: Interval | None = None
    """The lowest and highest Cllr of a draw, averaged over its seeds."""
    over_seeds: Interval | None = None
    """The lowest and highest Cllr of a seed, averaged over the draws."""
    loss: Difference | None = None
    """Against the last point, which has everything."""


class LearningCurve(Frozen):
    """Cllr as one resource grows."""

    resource: Resource
    unit: Literal["speakers"] | Unit
    points: tuple[CurvePoint, ...]
    halfway: int | None
    """The place of the point nearest to half of everything, by which the curve is judged."""


class SufficiencyFindings(Frozen):
    """What the study of enough data found."""

    kind: Literal["enough-data"] = "enough-data"
    curves: tuple[LearningCurve, ...]
    evaluation: Evaluation
    """With everything, and the first seed."""


Findings: TypeAlias = Annotated[
    MismatchFindings | SessionsFindings | SufficiencyFindings, Field(discriminator="kind")
]


class StudyCounts(Counts):
    """A validation's counts, and the study's own."""

    development_speakers: int
    trainings: int


class StudyPreview(Frozen):
    """What a study would do, known before any audio is read."""

    counts: StudyCounts | None = None
    warnings: tuple[str, ...] = ()
    refusal: str | None = None


class StudyResult(Frozen):
    """A finished study, and what it was made from."""

    format: Literal[1] = 1
    settings: StudySettings
    findings: Findings
    counts: StudyCounts
    warnings: tuple[str, ...]
    exclusions: tuple[Exclusion, ...]
    inputs: tuple[Input, ...]
    versions: dict[str, str]
