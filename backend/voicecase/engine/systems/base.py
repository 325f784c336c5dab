"""The interface of a system: measure one recording, train on many, represent one, score pairs."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, Self, TypeAlias

import numpy as np
from pydantic import Field
from typing_extensions import TypeVar

from voicecase.engine.arrays import Arrays, Floats, Mask, Texts
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.speech import FRAME_S
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.calibration.settings import CalibrationSettings, for_fusion
from voicecase.engine.features.formant_table import FormantTable
from voicecase.engine.models.parameters import Parameters
from voicecase.engine.run import Run
from voicecase.engine.settings import Frozen

Unit: TypeAlias = Literal["seconds", "tokens"]

Model = TypeVar("Model", bound=Parameters, default=Any)
_SLIVER = 0.001  # of a piece, which rounding may leave over
_SURROUNDING = 6  # frames
LEAST_SPEECH_S = 2.0


@dataclass(frozen=True)
class Speech:
    """One speaker's marked audio, joined end to end, after any simulated condition."""

    waveform: Waveform
    active: Mask
    """The 10 ms frames that are marked and hold speech. The rest may be somebody else's."""
    tokens: tuple[Segment, ...] = ()
    """Labelled phones in time order, on the waveform's timeline."""
    formants: FormantTable | None = None
    """The user's own measurements, on the same timeline."""
    start_s: float = 0
    """Where it starts in the marked audio, of which a simulation may take a later part."""

    def between(self, start_s: float, end_s: float) -> "Speech":
        tokens = tuple(
            Segment(token.start_s - start_s, token.end_s - start_s, token.label)
            for token in self.tokens
            if start_s <= token.start_s and token.end_s <= end_s
        )
        active = self.active[round(start_s / FRAME_S) : round(end_s / FRAME_S)]
        formants = self.formants and self.formants.joined([Segment(start_s, end_s)])
        return Speech(
            self.waveform.between(start_s, end_s), active, tokens, formants, self.start_s + start_s
        )

    def only(self, frames: Mask) -> "Speech":
        """Those speech frames end to end, each run with a little of what surrounds it."""
        waveform = self.waveform.resampled(min(16000, self.waveform.sample_rate_hz // 100 * 100))
        step = round(waveform.sample_rate_hz * FRAME_S)
        frames = frames[: len(waveform.samples) // step]
        kept = np.flatnonzero(np.convolve(frames, np.ones(2 * _SURROUNDING + 1), "same"))
        samples = waveform.samples[: len(frames) * step].reshape(-1, step)[kept].ravel()
        return Speech(Waveform(samples, waveform.sample_rate_hz), frames[kept])


@dataclass(frozen=True)
class TrainingSet:
    """Measurements, read on demand, and who and what each one is."""

    measurements: Sequence[Arrays]
    speakers: Texts
    sessions: Texts
    sides: Texts
    """`questioned`, `known`, or empty for a recording that serves on both sides."""


class System(Frozen, ABC, Generic[Model]):
    """A system's settings, with its four steps as methods. Training gives a `Model`.

    A module of this package registers a subclass by naming it `SYSTEM`.
    """

    name: ClassVar[str]
    model_type: ClassVar[type[Parameters]]
    description: ClassVar[str]
    """A sentence or two for reports and for the choice of system."""
    version: ClassVar[int] = 1
    """Raised whenever measuring or training changes, which retires cached work. What a model
    scores with given settings never changes: a new way of scoring is a new setting."""
    unit: ClassVar[Unit] = "seconds"
    enough_training_s: ClassVar[float | None] = None
    """Of one recording, where simulating more of it would add nothing."""

    label: str = Field("", pattern=r"^[\w-]{0,40}$", exclude=True)
    """Tells the systems of a fusion apart. By default it is the name. No score depends on it."""
    calibration: CalibrationSettings = CalibrationSettings()

    def model_post_init(self, _: object) -> None:
        self.__dict__["label"] = self.label or self.name

    def assets(self) -> tuple[str, ...]:
        """The SHA-256 of each file that the system needs, such as a pretrained network."""
        return ()

    def with_assets(self, contents: Mapping[str, bytes]) -> Self:
        """The system, ready to measure with the contents of those files."""
        return self

    def for_bandwidth(self, bandwidth_hz: float) -> Self:
        """The system for exhibits that all reach this high, which is 8 kHz at most."""
        return self

    def minimum_amount(self) -> float:
        """The least that a recording must hold to be measured at all."""
        return LEAST_SPEECH_S

    def amount(self, speech: Speech) -> float:
        """How much of what this system uses the speech holds, in `unit`."""
        return round(int(speech.active.sum()) * FRAME_S, 2)

    def amount_hint(self) -> str:
        """A sentence on what counts towards the amount, for a message that there is too little."""
        return ""

    def cut(self, speech: Speech, amount: float) -> Speech:
        """The start of the speech, up to where it holds that amount."""
        frames, wanted = np.flatnonzero(speech.active), round(amount / FRAME_S)
        if len(frames) <= wanted:
            return speech
        return speech.between(0, float(frames[wanted]) * FRAME_S)

    def onsets_s(self, speech: Speech, amount: float) -> Floats:
        """Each time from which the speech still holds that amount, or else just its start."""
        frames = np.flatnonzero(speech.active)
        return frames[: max(1, len(frames) - round(amount / FRAME_S) + 1)] * FRAME_S

    def piece_count(self, speech: Speech, amount: float) -> int:
        """How many pieces of that amount cover the speech."""
        whole = amount if self.unit == "seconds" else int(amount)
        return math.ceil(self.amount(speech) / whole - _SLIVER)

    def pieces(self, speech: Speech, amount: float, count: int) -> list[tuple[float, Speech]]:
        """Pieces of that amount, evenly spread from the start to the end, and when each starts."""
        onsets_s = self.onsets_s(speech, amount)
        starts_s = onsets_s[np.linspace(0, len(onsets_s) - 1, count).round().astype(int)].tolist()
        end_s = speech.waveform.duration_s
        later = [(s, self.cut(speech.between(s, end_s), amount)) for s in starts_s[1:]]
        return [(0.0, self.cut(speech, amount)), *later]

    def measuring_settings(self) -> object:
        """The settings that `measure` depends on. Systems that agree in them share its cache."""
        return self.model_dump(exclude={"calibration"})

    def extractor(self, model: Model) -> Arrays:
        """The part of the model that `represent` depends on, which keys its cache."""
        return model.arrays()

    @abstractmethod
    def measure(self, speech: Speech, *, for_training: bool) -> Arrays: ...

    @abstractmethod
    def train(self, training: TrainingSet, run: Run) -> Model:
        """Fit the model, or raise a Refusal that says what data or settings would do."""

    @abstractmethod
    def represent(self, model: Model, measurements: Sequence[Arrays], run: Run) -> list[Arrays]:
        """Represent each recording by itself: no result may depend on the others."""

    @abstractmethod
    def score(
        self, model: Model, questioned: Sequence[Arrays], known: Sequence[Arrays], run: Run
    ) -> Floats:
        """Score all pairs: (questioned, known). Higher speaks for one speaker."""

    def strangeness(self, model: Model, recordings: Sequence[Arrays], side: int) -> Floats | None:
        """How far each representation lies from the training data's, if the system can tell.

        A row for each recording: overall, then in the directions that best tell voices apart, then
        any other positive measures that a channel moves. `side` is 0 for questioned, 1 for known.
        """
        return None

    def choices(self, model: Model) -> dict[str, str]:
        """What training chose from the data, in words for the report."""
        return {}


def calibration_of(systems: Sequence[System]) -> CalibrationSettings:
    """The settings by which their scores are calibrated together."""
    return for_fusion(system.calibration for system in systems)
