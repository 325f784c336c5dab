from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from voicecase.app.http.schemas import Input, Name, Output
from voicecase.engine.audio.quality import Quality
from voicecase.engine.conditions.chain import (
    MAX_STEPS,
    Condition,
    SoundKind,
    Step,
    require_inferred_last,
)
from voicecase.engine.conditions.codec_table import CodecName
from voicecase.engine.conditions.materials import Material
from voicecase.engine.faults import fault_in_words, field_in_words
from voicecase.reports.document import Fact
from voicecase.reports.figures import Figure


def _numbered(steps: object, validate: ValidatorFunctionWrapHandler) -> object:
    """Name a faulty step as the editor numbers it."""
    try:
        checked = validate(steps)
    except ValidationError as error:
        first = error.errors()[0]
        where = [f"step {p + 1}" if isinstance(p, int) else p for p in first["loc"][:1]]
        where += [field_in_words(part)[:40] for part in first["loc"][1:3]]
        cause = fault_in_words(first)
        raise ValueError(f"{', '.join(where)}: {cause}".removeprefix(": ")) from None
    require_inferred_last(checked)
    return checked


Steps = Annotated[list[Step], Field(min_length=1, max_length=MAX_STEPS), WrapValidator(_numbered)]


class ConditionIn(Input):
    name: Name
    steps: Steps

    def condition(self) -> Condition:
        return Condition(name=self.name, steps=tuple(self.steps))


class ConditionEdit(ConditionIn):
    revision: int = Field(ge=1, le=10**9)
    """The one that its editor started from."""


class ConditionOut(Output):
    id: UUID
    name: str
    scope: Literal["preset", "laboratory", "case"]
    steps: list[Step]
    sentences: list[str]
    reasons: list[str]
    revision: int
    made_by: str | None
    can_edit: bool


class SoundOut(Output):
    id: UUID
    kind: SoundKind
    name: str
    sha256: str
    duration_s: float
    scope: Literal["laboratory", "case"]
    can_edit: bool


class CodecOut(Output):
    name: CodecName
    title: str
    bit_rates_kbps: list[float]
    usual_kbps: float


class StepOptions(Output):
    codecs: list[CodecOut]
    materials: list[Material]


class SampleRequest(Input):
    steps: Steps
    population_id: UUID
    exhibit_id: UUID | None = None
    number: int = Field(default=0, ge=0, le=10**9)
    """Each number gives another of the population's recordings."""


class Excerpt(Output):
    role: Literal["exhibit", "simulated", "clean"]
    name: str
    quality: Quality
    wav: str
    """In Base64. Nothing of a sample is stored."""


class SampleOut(Output):
    excerpts: list[Excerpt]
    spectra: Figure
    differences: list[str]
    inferred: list[Fact]
    """The range that an inferred step came to. The sample is one channel of it."""
