"""One pass over a file of any length: its format, its faults, and each channel's quality."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import soxr

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.channels import ChannelComparison
from voicecase.engine.audio.quality import Quality, QualityMeter
from voicecase.engine.audio.speech import DETECTION_RATE_HZ, FRAME_S, frame_levels, speech_frames
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.settings import Frozen
from voicecase.formats.audio import AudioInfo, open_audio
from voicecase.formats.audio.info import Block

_DETECTION_FRAME = round(FRAME_S * DETECTION_RATE_HZ)


class Stretch(Frozen):
    """A span of a file."""

    start_s: float
    end_s: float


class Inspection(Frozen):
    """What reading a whole file found."""

    duration_s: float
    sample_rate_hz: int
    channels: int
    codec: str
    warnings: tuple[str, ...]
    damage: tuple[Stretch, ...]
    only_channel: int | None
    """The channel to use if the others add nothing. None means that somebody must choose."""
    quality: tuple[Quality, ...]
    """One for each channel."""


def inspect_file(
    path: Path,
    *,
    name: str | None = None,
    listener: Callable[[int, Waveform], None] | None = None,
) -> Inspection:
    """`listener` is given each channel's number and audio, block by block, at 8 kHz."""
    with open_audio(path, name=name) as stream:
        inspector = Inspector(stream.sample_rate_hz, stream.channels, listener)
        for block in stream.blocks():
            inspector.add(block)
        return inspector.finish(stream.info())[0]


class Inspector:
    """An inspection for a caller who reads the blocks, and has other uses for them."""

    def __init__(
        self,
        sample_rate_hz: int,
        channels: int,
        listener: Callable[[int, Waveform], None] | None = None,
    ) -> None:
        self._comparison = ChannelComparison(channels)
        self._meters = [QualityMeter(sample_rate_hz) for _ in range(channels)]
        self._detectors = [_Detector(sample_rate_hz) for _ in range(channels)]
        self._listener = listener

    def add(self, block: Block) -> None:
        block = np.ascontiguousarray(block)
        self._comparison.add(block)
        for meter, samples in zip(self._meters, block, strict=True):
            meter.add(samples)
        self._detect(block, last=False)

    def finish(self, info: AudioInfo) -> tuple[Inspection, list[Mask]]:
        """The inspection, and the speech frames of each channel."""
        self._detect(np.zeros((info.channels, 0), np.float32), last=True)
        active = [speech_frames(np.concatenate(each.levels)) for each in self._detectors]
        result = Inspection(
            duration_s=info.duration_s,
            sample_rate_hz=info.sample_rate_hz,
            channels=info.channels,
            codec=info.codec,
            warnings=info.warnings,
            damage=tuple(Stretch(start_s=start, end_s=end) for start, end in info.damage),
            only_channel=self._comparison.only_channel(),
            quality=tuple(map(QualityMeter.quality, self._meters, active)),
        )
        return result, active

    def _detect(self, block: Block, *, last: bool) -> None:
        for channel, (detector, samples) in enumerate(zip(self._detectors, block, strict=True), 1):
            heard = detector.add(samples, last=last)
            if self._listener and len(heard.samples):
                self._listener(channel, heard)


class _Detector:
    """The frame levels of one channel. Its resampler and frames carry on from block to block."""

    def __init__(self, sample_rate_hz: int) -> None:
        self._resampler = (
            None
            if sample_rate_hz == DETECTION_RATE_HZ
            else soxr.ResampleStream(sample_rate_hz, DETECTION_RATE_HZ, 1)
        )
        self._rest = np.zeros(0, np.float32)
        self.levels: list[Floats] = []

    def add(self, samples: Block, *, last: bool) -> Waveform:
        if self._resampler is not None:
            samples = self._resampler.resample_chunk(samples, last=last)
        pending = np.concatenate([self._rest, samples])
        whole = len(pending) // _DETECTION_FRAME * _DETECTION_FRAME
        if whole or not self.levels:
            self.levels.append(frame_levels(Waveform(pending[:whole], DETECTION_RATE_HZ)))
        self._rest = pending[whole:]
        return Waveform(samples, DETECTION_RATE_HZ)
