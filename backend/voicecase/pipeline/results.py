"""What validations and comparisons store. Reports show these and compute nothing."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from pydantic import Field

from voicecase.engine.audio.segments import Segment
from voicecase.engine.calibration.model import Calibration
from voicecase.engine.channels.summary import Summary
from voicecase.engine.conditions.chain import Condition
from voicecase.engine.evidence.fit import Check
from voicecase.engine.evidence.sharing import Sharing
from voicecase.engine.settings import Frozen, absent
from voicecase.engine.systems.base import Unit
from voicecase.engine.systems.registry import SystemSettings
from voicecase.engine.validation.results import DistinctPairs, Evaluation, Interval
from voicecase.pipeline.recording import MarkedAudio, Recording, Side

Verdict: TypeAlias = Literal["acceptable", "needs_reason", "unusable"]

SUPERSEDED = (
    "This validation was made by voicecase 0.1.0, and any likelihood ratio from it should be "
    "computed again. That version tested the system only under its own simulation. Where both "
    "exhibits came through one line, device or room, or a voice was unlike the population's, it "
    "could give two different people a high ratio. It also used only the start of a long exhibit, "
    "and its caps and intervals were too generous."
)

CAPPED = "The ratio of"
"""How a comparison's note on its cap begins."""
IN_PIECES = "the amount that was validated, which cover all"
"""Part of its note on each exhibit that has several pieces."""

Role: TypeAlias = Literal["train", "development", "test"]


class Counts(Frozen):
    """How many speakers, recordings and trials a validation has."""

    train_speakers: int
    train_recordings: int
    test_speakers: int
    test_speakers_with_two_sessions: int
    questioned_recordings: int
    known_recordings: int
    same_trials: int
    different_trials: int
    distinct: DistinctPairs | None = Field(None, exclude_if=absent)
    """Version 0.1.0 did not count them."""
    folds: int | None = Field(None, exclude_if=absent)
    """How many systems the speakers rotate through. Each then trains all but one of them."""


class Exclusion(Frozen):
    """A recording, or a group of pairs, that was not used."""

    name: str
    reason: str


class Preview(Frozen):
    """What a design would do, known before any audio is read."""

    counts: Counts
    warnings: tuple[str, ...]
    refusal: str | None


class SystemResult(SystemSettings):
    """One of a validation's systems, as it was trained and tested."""

    description: str
    version: int
    choices: dict[str, str]
    """What training chose from the data."""
    unit: Unit
    cllr: float
    """Of this system by itself, which differs from the validation's only in a fusion."""
    amounts: dict[Side, float]
    """The median amount of speech in each side's test recordings."""


class SideResult(Frozen):
    """What one side's test recordings were like."""

    condition: Condition | None
    combined: int
    styles: tuple[str, ...]
    languages: tuple[str, ...]
    inferred: Summary | None = Field(None, exclude_if=absent)
    """What the condition's inferred step came to."""


class SecondVoice(Frozen):
    """Speech in one file of an exhibit that sounds like another person's."""

    name: str
    source: str
    """Stands for the file, its channel and its marked regions."""
    spans: tuple[Segment, ...]
    reason: str = ""
    """Why it is one person all the same, as somebody who listened has written."""


class Fit(Frozen):
    """How well a validation covers one exhibit."""

    name: str
    side: Side
    checks: tuple[Check, ...] = ()
    refusal: str | None
    """Why the exhibit gets no LR, if it gets none."""
    second_voices: tuple[SecondVoice, ...] | None = Field(None, exclude_if=absent)
    """None where it could not be checked."""


class SharingResult(Frozen):
    """Whether the exhibits went through one channel."""

    stated: Sharing
    found: Sharing | None
    """From the exhibits and what was stated. None where a shared channel was not simulated."""
    of_method: bool | None = Field(None, exclude_if=absent)
    """A method has no exhibits: `found` is what it was judged on, and each pair is tested later."""


class Input(Frozen):
    """A population recording that was used, and in which role."""

    name: str
    sha256: str
    role: Role
    speaker: str
    session: str


def inputs_of(roles: Mapping[Role, Sequence[Recording]]) -> tuple[Input, ...]:
    """Each recording once, in an order that does not depend on the one given."""
    rows = {(role, r.speaker, r.session, r.name, r.sha256) for role in roles for r in roles[role]}
    names = ("role", "speaker", "session", "name", "sha256")
    return tuple(Input.model_validate(dict(zip(names, row, strict=True))) for row in sorted(rows))


class ValidationResult(Frozen):
    """All that a validation showed, and what it was made from."""

    evaluation: Evaluation
    verdict: Verdict
    counts: Counts
    systems: tuple[SystemResult, ...]
    calibration: Calibration
    """Fitted on all trials, for the case's own score."""
    sides: dict[Side, SideResult]
    gap_days: Interval | None
    """The least and the most days between the recordings of a same-speaker trial, if dated."""
    match: tuple[str, ...]
    seed: int
    exclusions: tuple[Exclusion, ...]
    warnings: tuple[str, ...]
    inputs: tuple[Input, ...]
    versions: dict[str, str]
    fits: tuple[Fit, ...] | None = Field(None, exclude_if=absent)
    """Of the exhibits that it was made for. Version 0.1.0 had no test of fit."""
    pair_misfits: tuple[str, ...] | None = Field(None, exclude_if=absent)
    """Why pairs of those exhibits get no LR, though each fits by itself."""
    sharing: SharingResult | None = Field(None, exclude_if=absent)
    margin: float | None = Field(None, exclude_if=absent)
    """How far a log10 LR above 0 is held back."""
    shared_calibration: Calibration | None = Field(None, exclude_if=absent)
    """Fitted on trials that share a channel. `calibration` is then of those that do not."""
    doubted: tuple[Exclusion, ...] | None = Field(None, exclude_if=absent)
    """The population's recordings that may hold a second voice, and at what times."""

    @property
    def superseded(self) -> bool:
        return self.fits is None

    @property
    def misfits(self) -> list[str]:
        """Every refusal that is known before any voices are compared."""
        own = [each.refusal for each in self.fits or () if each.refusal]
        return [*own, *(self.pair_misfits or ())]


class AmountUsed(Frozen):
    """How much speech an exhibit holds for a system, and how much was scored."""

    system: str
    unit: Unit
    available: float
    used: float


class ExhibitUse(MarkedAudio):
    """What a comparison took of an exhibit, and of any further parts of its session."""

    amounts: tuple[AmountUsed, ...]
    further: tuple[MarkedAudio, ...] | None = Field(None, exclude_if=absent)
    second_voices: tuple[SecondVoice, ...] | None = Field(None, exclude_if=absent)
    """None where it could not be checked."""

    @property
    def title(self) -> str:
        """The names of its parts."""
        return " + ".join(part.name for part in (self, *(self.further or ())))


class PieceRatio(Frozen):
    """One piece of an exhibit against all of the other side, uncapped."""

    name: str
    side: Side
    start_s: float
    end_s: float
    log10_lr: float


class ControlRatio(Frozen):
    """Somebody else in an exhibit, put in its speaker's place. It is a test, and no evidence."""

    name: str
    side: Side
    speech_s: float | None = None
    """It may be less than was validated."""
    log10_lr: float | None = None
    refusal: str | None = None
    alarming: bool = False
    """Its ratio is like that of the exhibit's own speaker."""


class Comparison(Frozen):
    """A case's likelihood ratio, and what it rests on."""

    log10_lr: float
    """Capped at the validation's bounds."""
    log10_lr_unbounded: float
    bounds: Interval
    scores: dict[str, float]
    exhibits: tuple[ExhibitUse, ...]
    notes: tuple[str, ...]
    """What was cut, capped or combined."""
    differences: tuple[str, ...]
    """How the exhibits differ from the validation data in style, language and time gap."""
    system_sha256: str
    versions: dict[str, str]
    pieces: tuple[PieceRatio, ...] | None = Field(None, exclude_if=absent)
    sharing: Sharing | None = Field(None, exclude_if=absent)
    """Whether these exhibits were taken to share a channel, where that was allowed for."""
    controls: tuple[ControlRatio, ...] | None = Field(None, exclude_if=absent)

    @property
    def alarming(self) -> bool:
        """Whether a control got a ratio like this one."""
        return any(each.alarming for each in self.controls or ())

    def seconds_used(self, side: Side) -> float | None:
        """Of speech on a side. None where every system counts tokens."""
        timed = [
            max((amount.used for amount in use.amounts if amount.unit == "seconds"), default=0)
            for use in self.exhibits
            if use.side == side
        ]
        return sum(timed) or None


class Lookalike(Frozen):
    """A population recording that scores against the suspect as their own recordings would."""

    name: str
    sha256: str
    speaker: str
    log10_lr: float
    like: str = ""
    """The exhibit that it is like, where the case has several speakers."""
