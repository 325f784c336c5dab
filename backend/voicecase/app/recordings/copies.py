"""Listening copies: any accepted format decoded once, so that every stretch of it opens at once.

A copy is a folder in the cache. For each channel it holds the samples (unless the original is plain
PCM), their extremes in each 10 ms frame, and which frames hold speech. Results never rest on it:
the pipeline reads the original.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from math import inf
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voicecase.engine.arrays import Mask
from voicecase.engine.audio.speech import FRAME_S
from voicecase.formats.audio import open_audio
from voicecase.formats.audio.info import Block
from voicecase.formats.audio.riff import WavLayout, wav_layout
from voicecase.formats.audio.stream import PlainStream
from voicecase.formats.audio.writing import pcm16
from voicecase.pipeline.survey import Survey, Surveyor

VERSION = 1
SURVEY_FILE = "survey.json"


def write_copy(
    original: Path, folder: Path, name: str | None, on_share: Callable[[float], None]
) -> None:
    with open_audio(original, name=name) as stream, ExitStack() as stack:
        rate_hz, numbers = stream.sample_rate_hz, range(1, stream.channels + 1)
        kinds = ("peaks",) if isinstance(stream, PlainStream) else ("peaks", "pcm")
        files = {
            (number, kind): stack.enter_context((folder / f"{number}.{kind}").open("wb"))
            for number in numbers
            for kind in kinds
        }
        surveyor, frames = Surveyor(rate_hz, stream.channels), 0
        for block in map(np.ascontiguousarray, stream.blocks()):
            surveyor.add(block)
            starts = np.arange(0, block.shape[1] - 0.5, rate_hz * FRAME_S).astype(int)
            for (number, kind), file in files.items():
                samples = block[number - 1]
                file.write(pcm16(extremes(samples, starts) if kind == "peaks" else samples))
            frames += block.shape[1]
            on_share(min(1.0, frames / rate_hz / (stream.expected_s or inf)))
        survey, active = surveyor.finish(stream.info())
    for number, speech in zip(numbers, active, strict=True):
        speech.tofile(folder / f"{number}.speech")
    (folder / SURVEY_FILE).write_text(survey.model_dump_json(), "utf-8")


def extremes(samples: Block, starts: NDArray[np.int64]) -> Block:
    """The lowest and highest sample from each start to the next, as (starts, 2)."""
    lowest, highest = np.minimum.reduceat(samples, starts), np.maximum.reduceat(samples, starts)
    return np.stack([lowest, highest], axis=1)


@dataclass(frozen=True)
class ChannelCopy:
    """One channel of a listening copy."""

    original: Path
    folder: Path
    survey: Survey
    channel: int

    @property
    def sample_rate_hz(self) -> int:
        return self.survey.sample_rate_hz

    @property
    def frames(self) -> int:
        return round(self.survey.duration_s * self.sample_rate_hz)

    def speech(self) -> Mask:
        return np.fromfile(self._file("speech"), np.bool_)

    def peaks(self, first: int, count: int) -> NDArray[np.int16]:
        """The extremes of some 10 ms frames, as (frames, 2); fewer at the end of the recording."""
        with self._file("peaks").open("rb") as file:
            data = os.pread(file.fileno(), 4 * count, 4 * first)
        return np.frombuffer(data, "<i2").reshape(-1, 2)

    def samples(self, start: int, stop: int) -> Block:
        return self.windows([start], max(0, stop - start))[0]

    def windows(self, starts: Sequence[int], length: int) -> Block:
        """The samples from each start, as (starts, length). Outside the recording they are 0."""
        result = np.zeros((len(starts), length), np.float32)
        with self._opened() as (descriptor, layout, row):
            step = layout.header.block_frames
            for window, start in zip(result, starts, strict=True):
                stop = min(start + length, layout.frames)
                for first in range(max(0, start), stop, step):
                    found = layout.read(descriptor, first, min(stop, first + step))[row]
                    window[first - start : first - start + len(found)] = found
        return result

    def _file(self, kind: str) -> Path:
        return self.folder / f"{self.channel}.{kind}"

    @contextmanager
    def _opened(self) -> Iterator[tuple[int, WavLayout, int]]:
        with self.original.open("rb") as file:
            layout = wav_layout(file.fileno())
            if layout is not None and layout.is_plain:
                yield file.fileno(), layout, self.channel - 1
                return
        with self._file("pcm").open("rb") as file:
            yield file.fileno(), WavLayout.bare_mono(self.sample_rate_hz, self.frames), 0
