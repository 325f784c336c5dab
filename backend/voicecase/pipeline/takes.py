"""A take: one recording as it is heard on one side, after any simulated condition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from voicecase.engine.arrays import Arrays
from voicecase.engine.audio import speech
from voicecase.engine.audio.segments import Segment, inside, merged, on_joined_timeline
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions.chain import Condition
from voicecase.engine.systems.base import Speech
from voicecase.formats.audio import read_audio
from voicecase.pipeline import simulate
from voicecase.pipeline.cache import Shelf, key_of
from voicecase.pipeline.recording import SIDES, Recording, Side

MAX_MARKED_S = 3600
"""Only the first hour of a recording's marked audio is used."""
_MAX_RATE_HZ = 16000  # no system listens higher
_CONTEXT_S = 0.4


@dataclass(frozen=True, eq=False)
class Take:
    recording: Recording
    side: Side | None
    condition: Condition | None = None

    @cached_property
    def source(self) -> str:
        """Stands for the audio before any condition."""
        return key_of(self.recording.sha256, self.recording.channel, self.recording.regions)

    @cached_property
    def key(self) -> str:
        """Stands for everything that its speech depends on."""
        simulation = self.condition and (self.condition.steps, self.side, simulate.VERSION)
        return key_of(self.source, simulation, speech.VERSION)

    def speech(self, assets: Mapping[str, Path], shelf: Shelf | None = None) -> Speech:
        """Simulated audio is kept on the shelf, if there is one."""

        def degraded() -> Arrays:
            assert self.condition
            seed = int(key_of(self.source, self.side), 16) % 2**63
            result = simulate.simulate(self.read(None), self.condition, assets, seed)
            result = result.resampled(min(result.sample_rate_hz, _MAX_RATE_HZ))
            pcm = np.rint(result.samples.clip(-1, 1) * 32767).astype(np.int16)
            return {"pcm": pcm, "sample_rate_hz": np.array(result.sample_rate_hz)}

        if self.condition:
            stored = shelf.remember(self.key, degraded) if shelf else degraded()
            waveform = Waveform(
                (stored["pcm"] / 32767).astype(np.float32), int(stored["sample_rate_hz"])
            )
        else:
            waveform = self.read(_MAX_RATE_HZ)
        active, tokens = speech.detect_speech(waveform), tuple(sorted(self.recording.tokens))
        formants = None if self.condition else self.recording.formants
        if self._stretches is not None:
            formants = formants and formants.joined(self._stretches)
            regions = merged(self.recording.regions or ())
            marked = np.zeros_like(active)
            for start_s, end_s, _ in on_joined_timeline(regions, self._stretches):
                marked[round(start_s / speech.FRAME_S) : round(end_s / speech.FRAME_S)] = True
            active &= marked
            tokens = on_joined_timeline(inside(tokens, regions), self._stretches)
        tokens = tuple(token for token in tokens if token.end_s <= waveform.duration_s)
        return Speech(waveform, active, tokens, formants)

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
        return read_audio(
            recording.path,
            channel=recording.channel,
            regions=self._stretches,
            name=recording.name,
            max_rate_hz=max_rate_hz,
            max_duration_s=max_duration_s,
        )


def takes_of(
    recordings: Sequence[Recording], conditions: Mapping[Side, Condition], *, for_training: bool
) -> list[Take]:
    """The recordings on their sides, in an order that does not depend on the order given.

    A recording without a side serves on both. It trains once, unless a side is simulated.
    """
    takes = []
    for recording in recordings:
        if recording.side is None and for_training and not conditions:
            takes.append(Take(recording, None))
        else:
            sides = (recording.side,) if recording.side else SIDES
            takes += [Take(recording, side, conditions.get(side)) for side in sides]
    return sorted(takes, key=_order)


def _order(take: Take) -> tuple[str, ...]:
    recording = take.recording
    return recording.speaker, recording.session, take.side or "", take.source, recording.name
