"""The interface of a system: measure one recording, train on many, represent one, score pairs."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self, TypeAlias

import numpy as np

from voicecase.engine.arrays import Arrays, Floats, Mask, Texts
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.speech import FRAME_S
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.calibration.settings import CalibrationSettings
from voicecase.engine.features.formant_table import FormantTable
from voicecase.engine.run import Run
from voicecase.engine.settings import Frozen

Unit: TypeAlias = Literal["seconds", "tokens"]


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

    def between(self, start_s: float, end_s: float) -> "Speech":
        tokens = tuple(
            Segment(token.start_s - start_s, token.end_s - start_s, token.label)
            for token in self.tokens
            if start_s <= token.start_s and token.end_s <= end_s
        )
        active = self.active[round(start_s / FRAME_S) : round(end_s / FRAME_S)]
        formants = self.formants and self.formants.joined([Segment(start_s, end_s)])
        return Speech(self.waveform.between(start_s, end_s), active, tokens, formants)


@dataclass(frozen=True)
class Training:
    """Measurements, read on demand, and who and what each one is."""

    measurements: Sequence[Arrays]
    speakers: Texts
    sessions: Texts
    sides: Texts
    """`questioned`, `known`, or empty for a recording that serves on both sides."""


class System(Frozen, ABC):
    """A system's settings, with its four steps as methods. Its model is a set of named arrays.

    A module of this package registers a subclass by naming it `SYSTEM`.
    """

    name: ClassVar[str]
    description: ClassVar[str]
    """A sentence or two for reports and for the choice of system."""
    version: ClassVar[int] = 1
    """Raised whenever results change, which retires cached work."""
    unit: ClassVar[Unit] = "seconds"

    calibration: CalibrationSettings = CalibrationSettings()

    def assets(self) -> tuple[str, ...]:
        """The SHA-256 of each file that the system needs, such as a pretrained network."""
        return ()

    def with_assets(self, contents: Mapping[str, bytes]) -> Self:
        """The system, ready to measure with the contents of those files."""
        return self

    def minimum_amount(self) -> float:
        """The least that a recording must hold to be measured at all."""
        return 2.0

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

    def measuring_settings(self) -> object:
        """The settings that `measure` depends on. Systems that agree in them share its cache."""
        return self.model_dump(exclude={"calibration"})

    def extractor(self, model: Arrays) -> Arrays:
        """The part of the model that `represent` depends on, which keys its cache."""
        return model

    @abstractmethod
    def measure(self, speech: Speech, *, for_training: bool) -> Arrays: ...

    @abstractmethod
    def train(self, training: Training, run: Run) -> Arrays:
        """Fit the model, or raise a Refusal that says what data or settings would do."""

    @abstractmethod
    def represent(self, model: Arrays, measurements: Sequence[Arrays], run: Run) -> list[Arrays]:
        """Represent each recording by itself: no result may depend on the others."""

    @abstractmethod
    def score(
        self, model: Arrays, questioned: Sequence[Arrays], known: Sequence[Arrays], run: Run
    ) -> Floats:
        """Score all pairs: (questioned, known). Higher speaks for one speaker."""

    def choices(self, model: Arrays) -> dict[str, str]:
        """What training chose from the data, in words for the report."""
        return {}
