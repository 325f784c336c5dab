"""A recording condition: the chain of steps that makes clean speech sound like an exhibit.

These are descriptions only. `apply.py` carries them out. A `spread` makes a value vary from
recording to recording, evenly within that distance on either side.
"""

from collections.abc import Sequence
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, model_validator

from voicecase.engine.conditions.codec_table import CODECS, CodecName
from voicecase.engine.conditions.materials import Material
from voicecase.engine.settings import Frozen

MAX_STEPS = 24
MAX_SOUNDS = 16
CLEARANCE_M = 0.05
"""The least distance between the speaker, the microphone and each surface."""
NEEDS_EXHIBITS = (
    "An inferred condition is inferred from exhibits, and there are none here. Give the exhibits, "
    "or choose a condition whose steps are all stated."
)

Metres: TypeAlias = Annotated[float, Field(ge=0, le=100)]
Point: TypeAlias = Annotated[tuple[Metres, ...], Field(min_length=3, max_length=3)]
Frequency: TypeAlias = Annotated[float, Field(ge=10, le=48_000)]
Spread: TypeAlias = Annotated[float, Field(ge=0, le=30)]
SoundKind: TypeAlias = Literal["noise", "response"]


class Sound(Frozen):
    """An audio file that a step uses. Its hash finds it, and its name is for people."""

    sha256: str = Field(pattern="^[0-9a-f]{64}$")
    name: str = Field(min_length=1, max_length=300)


class Band(Frozen):
    """Edges of a pass band, each 3 dB down. A missing edge leaves that end open."""

    low_hz: Frequency | None = None
    high_hz: Frequency | None = None

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.low_hz and self.high_hz and self.low_hz >= self.high_hz:
            raise ValueError("the band's lower edge must be below its upper edge")
        return self


class ResampleStep(Frozen):
    """Changes the sampling rate."""

    kind: Literal["resample"] = "resample"
    sample_rate_hz: int = Field(ge=4000, le=96_000)


class BandpassStep(Band):
    """Keeps one band of frequencies."""

    kind: Literal["bandpass"] = "bandpass"
    order: int = Field(default=4, ge=1, le=12)
    """Of the Butterworth filter at each edge, which falls by 6 dB an octave for each."""

    @model_validator(mode="after")
    def _has_edge(self) -> Self:
        if not (self.low_hz or self.high_hz):
            raise ValueError("a band-pass filter needs a lower edge, an upper edge or both")
        return self


class CodecStep(Frozen):
    """Encodes the sound and decodes it again."""

    kind: Literal["codec"] = "codec"
    codec: CodecName
    bit_rate_kbps: float | None = None
    """For one channel. None is the codec's usual rate."""

    @model_validator(mode="after")
    def _offered(self) -> Self:
        codec = CODECS[self.codec]
        if self.bit_rate_kbps is not None and self.bit_rate_kbps not in codec.bit_rates_kbps:
            offered = ", ".join(f"{rate:g}" for rate in codec.bit_rates_kbps)
            raise ValueError(f"{codec.title} runs at {offered} kbit/s, not {self.bit_rate_kbps:g}")
        return self

    @property
    def kbps(self) -> float:
        return self.bit_rate_kbps or CODECS[self.codec].usual_kbps


class RoomStep(Frozen):
    """A box-shaped room. Sizes and positions are length, width and height from one corner."""

    kind: Literal["room"] = "room"
    size_m: Point = (4.0, 3.0, 2.5)
    speaker_m: Point = (1.4, 1.3, 1.2)
    microphone_m: Point = (2.3, 1.6, 0.8)
    walls: Material = "plasterboard"
    floor: Material = "thin_carpet"
    ceiling: Material = "acoustic_tiles"
    size_spread: float = Field(default=0, ge=0, le=0.5)
    """As a proportion of each dimension."""
    position_spread_m: float = Field(default=0, ge=0, le=5)
    """Of the speaker's place on the floor."""

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if min(self.size_m) < 1:
            raise ValueError("a room must measure at least 1 m each way")
        for who, point in (("speaker", self.speaker_m), ("microphone", self.microphone_m)):
            for place, size in zip(point, self.size_m, strict=True):
                if not CLEARANCE_M <= place <= size - CLEARANCE_M:
                    raise ValueError(f"the {who} must be inside the room, 5 cm from any surface")
        apart = sum((a - b) ** 2 for a, b in zip(self.speaker_m, self.microphone_m, strict=True))
        if apart < CLEARANCE_M**2:
            raise ValueError("the speaker and the microphone must be at least 5 cm apart")
        return self


class ResponseStep(Frozen):
    """A measured impulse response. Of several, each recording gets one."""

    kind: Literal["response"] = "response"
    files: tuple[Sound, ...] = Field(min_length=1, max_length=MAX_SOUNDS)


class LevelStep(Frozen):
    """Sets the level of the speech."""

    kind: Literal["level"] = "level"
    level_dbfs: float = Field(default=-26, ge=-70, le=0)
    spread_db: Spread = 0


NoiseSource: TypeAlias = Literal["files", "white", "pink", "ventilation"]


class NoiseStep(Band):
    """Background noise. Of several files, each recording gets one, from a place of its own."""

    kind: Literal["noise"] = "noise"
    snr_db: float = Field(ge=-10, le=80)
    spread_db: Spread = 0
    basis: Literal["measured", "added"] = "measured"
    """The SNR is that of the result, measured as an exhibit's is, or of speech to added noise."""
    source: NoiseSource = "files"
    files: tuple[Sound, ...] = Field(default=(), max_length=MAX_SOUNDS)

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.source == "files") != bool(self.files):
            raise ValueError("noise needs either files or a source: white, pink or ventilation")
        return self


class DurationStep(Frozen):
    """Keeps the start of a recording."""

    kind: Literal["duration"] = "duration"
    duration_s: float = Field(ge=1, le=86_400)
    of: Literal["speech", "audio"] = "speech"
    """Whether the seconds are those of detected speech, or include the pauses."""


Presence: TypeAlias = Literal["unknown", "present", "absent"]
Seconds: TypeAlias = Annotated[float, Field(ge=0.1, le=3)]


class InferredStep(Frozen):
    """Whatever else the exhibits went through, as a range that is inferred from them.

    Its fields are what the practitioner knows, which narrows that range.
    """

    kind: Literal["inferred"] = "inferred"
    room: Presence = "unknown"
    shortest_reverberation_s: Seconds = 0.15
    longest_reverberation_s: Seconds = 1.3
    gain_control: Presence = "unknown"
    noise_suppression: Presence = "unknown"
    earlier_codec: CodecName | Literal["unknown", "absent"] = "unknown"
    """One that came before the file's own."""
    files: tuple[Sound, ...] = Field(default=(), max_length=1)
    """The background noise, to use in place of the exhibits' quietest moments."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.shortest_reverberation_s > self.longest_reverberation_s:
            raise ValueError("the shortest reverberation time cannot be above the longest")
        return self


Step: TypeAlias = Annotated[
    ResampleStep
    | BandpassStep
    | CodecStep
    | RoomStep
    | ResponseStep
    | LevelStep
    | NoiseStep
    | DurationStep
    | InferredStep,
    Field(discriminator="kind"),
]


def kind_of(step: ResponseStep | NoiseStep | InferredStep) -> SoundKind:
    """What a step's files are."""
    return "response" if step.kind == "response" else "noise"


def require_inferred_last(steps: Sequence[Step]) -> None:
    """Raise a ValueError if any step follows an inferred one."""
    if any(step.kind == "inferred" for step in steps[:-1]):
        raise ValueError("the inferred step stands for all the rest, so it must come last")


class Condition(Frozen):
    """A named chain of steps, applied in order."""

    name: str = Field(min_length=1, max_length=200)
    steps: tuple[Step, ...] = Field(min_length=1, max_length=MAX_STEPS)

    @model_validator(mode="after")
    def _inferred_last(self) -> Self:
        require_inferred_last(self.steps)
        return self

    @property
    def inferred(self) -> InferredStep | None:
        last = self.steps[-1]
        return last if isinstance(last, InferredStep) else None

    @property
    def stated(self) -> "Condition | None":
        """The steps that are not inferred."""
        steps = self.steps[:-1] if self.inferred else self.steps
        return Condition(name=self.name, steps=steps) if steps else None

    @property
    def sounds(self) -> tuple[Sound, ...]:
        """Every audio file that the steps use, once."""
        return tuple(dict.fromkeys(sound for sound, _ in self.sound_uses))

    @property
    def sound_uses(self) -> list[tuple[Sound, SoundKind]]:
        return [
            (sound, kind_of(step))
            for step in self.steps
            if isinstance(step, ResponseStep | NoiseStep | InferredStep)
            for sound in step.files
        ]
