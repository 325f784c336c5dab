"""What a study is asked to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from voicecase.engine.conditions.chain import NEEDS_EXHIBITS, Condition
from voicecase.engine.errors import Refusal
from voicecase.engine.settings import Frozen, describe_errors
from voicecase.engine.systems.registry import SystemSettings
from voicecase.pipeline.design import default_match
from voicecase.pipeline.recording import SIDES, Recording, Side

MAX_GRID_ROWS = 100
MAX_REPEATS = 20
MAX_POINTS = 12

Kind: TypeAlias = Literal["mismatch", "sessions", "enough-data"]
Repeats: TypeAlias = Annotated[int, Field(ge=1, le=MAX_REPEATS)]
Seconds: TypeAlias = Annotated[float, Field(gt=0, le=3600)]
SpeakerCounts: TypeAlias = Annotated[
    tuple[Annotated[int, Field(ge=1, le=10**6)], ...], Field(max_length=MAX_POINTS)
]


class Source(Frozen):
    """Which recordings serve on one side, and how they are heard."""

    value: str = ""
    """Of the study's attribute. Empty takes any."""
    condition: Condition | None = None

    @model_validator(mode="after")
    def _stated(self) -> Self:
        if self.condition and self.condition.inferred:
            raise Refusal(NEEDS_EXHIBITS)
        return self


class Sources(Frozen):
    """Where each side's speech comes from."""

    questioned: Source = Source()
    known: Source = Source()

    def on(self, side: Side) -> Source:
        return self.questioned if side == "questioned" else self.known

    @property
    def values(self) -> dict[Side, str]:
        return {side: self.on(side).value for side in SIDES}

    @property
    def conditions(self) -> dict[Side, Condition]:
        return {side: each for side in SIDES if (each := self.on(side).condition)}


class _Shared(Frozen):
    systems: tuple[SystemSettings, ...] = Field(min_length=1)
    """Several are fused."""
    attribute: str = "style"
    case: Sources = Sources()
    """The circumstances of the cases that the laboratory has in mind."""
    match: tuple[str, ...] = ()
    seconds: dict[Side, Seconds] = Field(default_factory=dict)
    """What to cut each side's test speech to."""


class MismatchSettings(_Shared):
    """The settings of a mismatch study."""

    kind: Literal["mismatch"] = "mismatch"
    other: Sources
    """The circumstances of the data that is unlike the case."""
    grid: tuple[dict[str, Any], ...] = Field((), max_length=MAX_GRID_ROWS)
    """Each row changes some settings of the one system."""
    seeds: Repeats = 1


class SessionsSettings(_Shared):
    """The settings of a sessions study."""

    kind: Literal["sessions"] = "sessions"


class SufficiencySettings(_Shared):
    """A curve without points of its own halves what there is, up to three times."""

    kind: Literal["enough-data"] = "enough-data"
    training_speakers: SpeakerCounts = ()
    calibration_speakers: SpeakerCounts = ()
    speech: tuple[Seconds, ...] = Field((), max_length=MAX_POINTS)
    draws: Repeats = 3
    seeds: Repeats = 2


StudySettings: TypeAlias = Annotated[
    MismatchSettings | SessionsSettings | SufficiencySettings, Field(discriminator="kind")
]
_ADAPTER: TypeAdapter[StudySettings] = TypeAdapter(StudySettings)


def parse_settings(values: Mapping[str, Any]) -> StudySettings:
    """A study's settings from plain values, or a refusal that names the fault."""
    try:
        return _ADAPTER.validate_python(values)
    except ValidationError as error:
        raise Refusal(f"{describe_errors(error)}.".replace(f"{values['kind']}.", "")) from None


@dataclass(frozen=True)
class Study:
    """Settings, and the recordings to run them on."""

    settings: StudySettings
    train: Sequence[Recording]
    test: Sequence[Recording]
    development: Sequence[Recording] = ()
    """Where a study needs these and has none, they are taken from the training speakers."""
    assets: Mapping[str, Path] = field(default_factory=dict)

    def paired(self, match: Sequence[str] | None) -> Self:
        """With trials matched on these attributes, or by default on sex and language."""
        if match is None:
            # Sides that are chosen by an attribute may differ in it.
            match = [n for n in default_match(self.test, ()) if n != self.settings.attribute]
        return replace(self, settings=self.settings.model_copy(update={"match": tuple(match)}))
