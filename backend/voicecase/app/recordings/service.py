"""Stored audio by its SHA-256. Callers check access, and write the audit events."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import numpy as np
from fastapi import Request, Response
from filelock import FileLock

from voicecase.app.core.site import Site
from voicecase.app.recordings.copies import INSPECTION_FILE, VERSION, ChannelCopy, write_copy
from voicecase.app.recordings.playing import wav_response
from voicecase.engine.audio import speech
from voicecase.engine.audio.quality import Quality, QualityMeter
from voicecase.engine.audio.segments import Segment, merged
from voicecase.engine.audio.speech import FRAME_S, speech_segments
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.errors import Refusal
from voicecase.formats.audio import info
from voicecase.formats.audio.reading import require_channel
from voicecase.pipeline.cache import Cache
from voicecase.pipeline.speech.inspection import Inspection

_TRIES = 3
_MARGIN_S = 0.1
_BRIDGED_S = 0.3
_SHORTEST_S = 0.15
_BLOCK_FRAMES = 3000


def prepare(
    site: Site,
    sha256: str,
    name: str | None = None,
    on_share: Callable[[float], None] = lambda _: None,
) -> Inspection:
    """Survey a stored file and make its listening copy, unless that is done already."""
    with _opened(site, sha256, INSPECTION_FILE, name, on_share) as file:
        return Inspection.model_validate_json(file.read())


def channel_copy(site: Site, sha256: str, channel: int | None) -> ChannelCopy:
    inspection = prepare(site, sha256, "The recording")
    channel = (inspection.only_channel or 1) if channel is None else channel
    require_channel("The recording", inspection.channels, channel)
    return ChannelCopy(site.files.path(sha256), partial(_opened, site, sha256), inspection, channel)


def playback(site: Site, sha256: str, channel: int | None, request: Request) -> Response:
    """One channel as WAV, which every browser plays whatever the original's format."""
    return wav_response(channel_copy(site, sha256, channel), request.headers.get("range"))


def excerpt(site: Site, sha256: str, channel: int | None, start_s: float, end_s: float) -> Waveform:
    """A stretch to show or play, at once. The caller bounds its length."""
    copy = channel_copy(site, sha256, channel)
    start, stop = (round(time_s * copy.sample_rate_hz) for time_s in (start_s, end_s))
    return Waveform(copy.samples(max(0, start), min(stop, copy.frames)), copy.sample_rate_hz)


def proposed_regions(copy: ChannelCopy) -> tuple[Segment, ...]:
    """Detected speech as a person would mark it: whole phrases, with a little room at each end."""
    runs = speech_segments(copy.speech())
    phrases = merged(Segment(start_s, end_s + _BRIDGED_S) for start_s, end_s, _ in runs)
    return tuple(
        Segment(
            round(max(0.0, start_s - _MARGIN_S), 2),
            min(copy.inspection.duration_s, round(end_s - _BRIDGED_S + _MARGIN_S, 2)),
        )
        for start_s, end_s, _ in phrases
        if end_s - _BRIDGED_S - start_s >= _SHORTEST_S
    )


def marked_quality(copy: ChannelCopy, regions: Sequence[Segment]) -> Quality:
    """The quality of `regions` joined end to end, with speech as detected in the whole channel."""
    active = copy.speech()
    marked = np.zeros(len(active), bool)
    for start_s, end_s, _ in regions:
        marked[round(start_s / FRAME_S) : round(end_s / FRAME_S)] = True
    frames, step = np.flatnonzero(marked), FRAME_S * copy.sample_rate_hz
    meter = QualityMeter(copy.sample_rate_hz)
    for first in range(0, len(frames), _BLOCK_FRAMES):
        block = frames[first : first + _BLOCK_FRAMES]
        runs = np.split(block, np.flatnonzero(np.diff(block) > 1) + 1)
        parts = [copy.samples(int(run[0] * step), ceil((run[-1] + 1) * step)) for run in runs]
        meter.add(np.concatenate(parts)[: round(len(block) * step)])
    return meter.quality(active[frames])


def _opened(
    site: Site,
    sha256: str,
    part: str,
    name: str | None = "The recording",
    on_share: Callable[[float], None] = lambda _: None,
) -> BinaryIO:
    """One file of the listening copy. Once it is open, trimming the cache cannot take it away."""
    folder = Cache(site.cache_folder).listening(
        sha256, f"{VERSION}-{speech.VERSION}-{info.VERSION}"
    )
    with suppress(FileNotFoundError):
        return _used(folder / part)
    with FileLock(site.scratch_folder / f"listening.{sha256[:3]}"):
        for _ in range(_TRIES):
            with suppress(FileNotFoundError):
                return _used(folder / part)
            with suppress(FileNotFoundError):  # the cache was cleared meanwhile
                return _made(site, sha256, folder, part, name, on_share)
    raise Refusal("The server's cache keeps being cleared. Ask the lab admin to raise its limit.")


def _made(
    site: Site,
    sha256: str,
    folder: Path,
    part: str,
    name: str | None,
    on_share: Callable[[float], None],
) -> BinaryIO:
    """It is made under the recording's hash, so that what a crash leaves is erased with that."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f"{sha256}.", dir=folder.parent) as unfinished:
        write_copy(site.files.path(sha256), Path(unfinished), name, on_share)
        folder.mkdir(exist_ok=True)
        for path in Path(unfinished).iterdir():
            path.replace(folder / path.name)
    file = _used(folder / part)
    if not site.files.location(sha256).exists():  # it was erased meanwhile
        Cache(site.cache_folder).forget({sha256})
    return file


def _used(path: Path) -> BinaryIO:
    os.utime(path)
    return path.open("rb")
