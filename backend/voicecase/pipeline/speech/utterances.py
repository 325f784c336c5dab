"""An utterance: one recording as it is heard on one side, after any simulated condition."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from voicecase.engine.arrays import Arrays
from voicecase.engine.audio import speech
from voicecase.engine.audio.segments import Segment, inside, merged, on_joined_timeline
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.channels.channel import Channel
from voicecase.engine.conditions.chain import Condition
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.base import Speech
from voicecase.formats.audio import probe, read_audio
from voicecase.formats.files import recent_sha256
from voicecase.pipeline.cache import Shelf, key_of
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.speech import simulate

if TYPE_CHECKING:  # slow to import
    from voicecase.engine.channels.seat import Seat

MAX_MARKED_S = 3600
PAST_LIMIT = "Only its first hour of marked audio was used. Mark less, to choose another part."
_MAX_RATE_HZ = 16000  # no system listens higher
_CONTEXT_S = 0.4
_HALVED_FROM_S = 40


@dataclass(frozen=True, eq=False)
class SimulatedChannel:
    """One way through an inferred condition."""

    channel: Channel
    equipment: int
    """Utterances with the same number share the very room and devices."""
    noise: Waveform | None
    seat: "Seat | None"
    origin: str
    """Stands for what the channel, the noise and the seat were inferred from."""
    sha256s: tuple[str, ...]
    """The case's files among that."""
    half: int | None = None
    """Which half of a long recording is heard."""
    enough_s: float | None = None
    """How much speech is needed, so that no more is simulated."""


@dataclass(frozen=True, eq=False)
class Utterance:
    """A recording, a side, and what is simulated on it there."""

    recording: Recording
    side: Side | None
    condition: Condition | None = None
    simulated: SimulatedChannel | None = None

    @cached_property
    def source(self) -> str:
        """Stands for the audio before any condition."""
        regions = self.recording.regions
        return key_of(self.recording.sha256, self.recording.channel, regions and merged(regions))

    @cached_property
    def key(self) -> str:
        """Stands for everything that its speech depends on."""
        way: object = self.side
        if simulated := self.simulated:
            heard = simulated.half, simulated.enough_s, bool(simulated.seat)
            way = simulated.channel, simulated.equipment, simulated.origin, heard
        simulation = self.condition and (self.condition.steps, way, simulate.VERSION)
        return key_of(self.source, simulation, speech.VERSION, self.recording.decoding)

    @property
    def sha256s(self) -> list[str]:
        """Every file that can be heard in it."""
        sounds = self.condition.sounds if self.condition else ()
        others = self.simulated.sha256s if self.simulated else [sound.sha256 for sound in sounds]
        return [self.recording.sha256, *others]

    def speech(
        self,
        assets: Mapping[str, Path],
        shelf: Shelf | None = None,
        original: Callable[[], Waveform] | None = None,
    ) -> Speech:
        """Simulated audio is kept on the shelf, if there is one.

        `original` gives `self.original()`, for a caller who decodes once for several utterances.
        """
        original, start_s = original or self.original, 0.0

        def degraded() -> Arrays:
            start_s, result = self._simulated(original(), assets)
            result = result.resampled(min(result.sample_rate_hz, _MAX_RATE_HZ))
            pcm = np.rint(result.samples.clip(-1, 1) * 32767).astype(np.int16)
            return {"pcm": pcm, "place": np.array([result.sample_rate_hz, start_s])}

        if self.condition:
            stored = shelf.remember(self.key, degraded) if shelf else degraded()
            rate_hz, start_s = stored["place"].tolist()
            waveform = Waveform((stored["pcm"] / 32767).astype(np.float32), int(rate_hz))
        else:
            waveform = self.read(_MAX_RATE_HZ)
        return self._speech_in(waveform, start_s)

    def original(self) -> Waveform:
        """What its condition starts from."""
        return self.read(None if self.condition and self.condition.stated else _MAX_RATE_HZ)

    def is_past_limit(self, waveform: Waveform) -> bool:
        """Whether there is more marked audio than that, which was read of it."""
        if waveform.duration_s < MAX_MARKED_S - 1:
            return False
        if self._stretches is None:
            return probe(self.recording.path).duration_s > MAX_MARKED_S + 1
        return sum(each.duration_s for each in self._stretches) > MAX_MARKED_S + 1

    def in_file(self, time_s: float) -> float:
        """Where a moment of its speech is in the file."""
        for start_s, end_s, _ in self._stretches or ():
            if time_s <= end_s - start_s or end_s == (self._stretches or ())[-1].end_s:
                return round(start_s + time_s, 2)
            time_s -= end_s - start_s
        return round(time_s, 2)

    def _simulated(self, waveform: Waveform, assets: Mapping[str, Path]) -> tuple[float, Waveform]:
        """The part that is simulated, and when it starts."""
        assert self.condition
        simulated, stated = self.simulated, self.condition.stated
        seed = int(key_of(self.source, simulated.equipment if simulated else self.side), 16) % 2**63
        if simulated is None:
            return 0, simulate.simulate(waveform, self.condition, assets, seed)
        from voicecase.engine.channels.rendering import rendered  # slow to import

        start_s, end_s = 0.0, waveform.duration_s
        if simulated.half is not None and end_s >= _HALVED_FROM_S:
            middle_s = float(end_s // 2)
            start_s, end_s = (middle_s, end_s) if simulated.half else (0, middle_s)
        length_s = 1.35 * simulated.enough_s + 2 if simulated.enough_s else end_s
        while True:
            part = waveform.between(start_s, min(start_s + length_s, end_s))
            part = simulate.simulate(part, stated, assets, seed) if stated else part
            part = rendered(
                part, simulated.channel, simulated.equipment, seed, simulated.noise, simulated.seat
            )
            if start_s + length_s >= end_s:
                return start_s, part
            held_s = self._speech_in(part, start_s).active.sum() * speech.FRAME_S
            if held_s >= (simulated.enough_s or 0) + 0.2:
                return start_s, part
            length_s *= min(1.15 * (simulated.enough_s or 0) / (held_s + 0.1) + 0.1, 4)

    def _speech_in(self, waveform: Waveform, start_s: float) -> Speech:
        """The waveform starts that far into the joined stretches."""
        active, tokens = speech.detect_speech(waveform), tuple(sorted(self.recording.tokens))
        formants = None if self.condition else self.recording.formants
        if self._stretches is not None:
            formants = formants and formants.joined(self._stretches)
            regions = merged(self.recording.regions or ())
            first = round(start_s / speech.FRAME_S)
            marked = np.zeros(first + len(active), bool)
            for from_s, to_s, _ in on_joined_timeline(regions, self._stretches):
                marked[round(from_s / speech.FRAME_S) : round(to_s / speech.FRAME_S)] = True
            active &= marked[first:]
            tokens = on_joined_timeline(inside(tokens, regions), self._stretches)
        tokens = on_joined_timeline(tokens, [Segment(start_s, start_s + waveform.duration_s)])
        return Speech(waveform, active, tokens, formants, start_s)

    @cached_property
    def _stretches(self) -> tuple[Segment, ...] | None:
        """The marked regions with a little of what surrounds them.

        That part is never measured as speech. It lets speech detection hear the pauses, so that it
        treats a marked exhibit as it treats a whole population recording.
        """
        if self.recording.regions is None:
            return None
        last_s = max((region.end_s for region in self.recording.regions), default=0)
        return merged(
            Segment(max(0, start_s - _CONTEXT_S), min(end_s + _CONTEXT_S, last_s))
            for start_s, end_s, _ in self.recording.regions
        )

    def read(self, max_rate_hz: int | None, max_duration_s: float = MAX_MARKED_S) -> Waveform:
        """The audio before any condition."""
        recording = self.recording
        self._require_intact()
        return read_audio(
            recording.path,
            channel=recording.channel,
            regions=self._stretches,
            name=recording.name,
            max_rate_hz=max_rate_hz,
            max_duration_s=max_duration_s,
            version=recording.decoding,
        )

    def _require_intact(self) -> None:
        """What is computed from it is cached under its hash, and would outlast a repair."""
        path, sha256 = self.recording.path, self.recording.sha256
        if path.is_file() and recent_sha256(path) != sha256:
            raise Refusal(
                f"{self.recording.name} is damaged, or has changed: its SHA-256 is no longer "
                f"{sha256}. Put it back from a backup. In a laboratory, `voicecase verify` and "
                "`voicecase restore --mend` do that."
            )


def utterances_of(
    recordings: Sequence[Recording], conditions: Mapping[Side, Condition], *, for_training: bool
) -> list[Utterance]:
    """The recordings on their sides, in an order that does not depend on the order given.

    A recording without a side serves on both. It trains once, unless a side is simulated.
    """
    utterances = []
    for recording in recordings:
        if recording.side is None and for_training and not conditions:
            utterances.append(Utterance(recording, None))
        else:
            sides = (recording.side,) if recording.side else SIDES
            utterances += [Utterance(recording, side, conditions.get(side)) for side in sides]
    return sorted(utterances, key=_order)


def _order(utterance: Utterance) -> tuple[str, ...]:
    recording = utterance.recording
    return (
        recording.speaker,
        recording.session,
        utterance.side or "",
        utterance.source,
        recording.name,
    )


def by_fold(train: Sequence[Utterance]) -> list[list[Utterance]]:
    """What trains each fold's system. Without a rotation there is one, which all of it trains."""
    folds = 1 + max((each.recording.fold or 0 for each in train), default=0)
    return [[each for each in train if each.recording.fold != fold] for fold in range(folds)]
