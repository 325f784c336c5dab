"""Stretches that each hold one voice, from a local segmentation network (Plaquet and Bredin 2023).

The network hears 10 s at a time. For each of its frames it gives the probabilities of silence, of
three voices alone, and of each two of them at once. Its voices are numbered anew in every window,
so they tell only where the voice changes, and which nearby stretches are of one voice.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from voicecase.engine.arrays import Floats, Mask
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.systems.network import RATE_HZ, open_session

_WINDOW = 10 * RATE_HZ
_HOP, _FIELD = 270, 991
"""The samples between the network's frames, and in one of them."""
_FRAMES, _CLASSES = 589, 7
_STEP = 295  # frames between windows
_ALONE, _TOGETHER = slice(1, 4), slice(4, 7)
_OVERLAP = 0.25
"""From this probability of two voices a frame is left out, since purity matters most."""
_LONGEST_S, _SHORTEST_S = 3.0, 0.2
_LEAST_LINKED, _FULLY_LINKED = 20, 60  # frames


class Stretches(NamedTuple):
    """A recording's speech."""

    alone: list[Segment]
    """In order. Each is thought to hold one voice."""
    overlaps: list[Segment]
    links: Floats
    """For two stretches in a window: their places, a weight, and the probability of one voice."""


class Segmenter:
    """The network, from its ONNX file's bytes."""

    def __init__(self, content: bytes) -> None:
        try:
            self._session = open_session(content)
            shape = self._probabilities(np.zeros(_WINDOW, np.float32)).shape
        except Exception:  # onnxruntime's errors share no narrower base
            shape = ()
        if shape != (_FRAMES, _CLASSES):
            raise Refusal(
                "This is not the segmentation network. Give onnx/model.onnx from "
                "onnx-community/pyannote-segmentation-3.0 on huggingface.co."
            )

    def stretches(self, waveform: Waveform, run: Run) -> Stretches:
        """Cut wherever any window hears a pause, an overlap or another voice."""
        samples = waveform.resampled(RATE_HZ).samples
        frames = max(0, (len(samples) - _FIELD) // _HOP + 1)
        starts = range(0, max(1, frames - _FRAMES + _STEP), _STEP)
        sums, changes = np.zeros((starts[-1] + _FRAMES, 3)), np.zeros(starts[-1] + _FRAMES, bool)
        weights = np.hanning(_FRAMES + 2)[1:-1, None]
        windows = [samples[start * _HOP :][:_WINDOW] for start in starts]
        heard = dict(
            zip(starts, run.map(self._probabilities, windows, "Finding the turns"), strict=True)
        )
        for start, own in heard.items():
            kinds = [own[:, 0], own[:, _ALONE].sum(axis=1), own[:, _TOGETHER].sum(axis=1)]
            sums[start : start + _FRAMES] += weights * np.column_stack(kinds)
            [spoken] = np.nonzero(kinds[1] > 0.5)
            voices = own[spoken, _ALONE].argmax(axis=1)
            changes[start + spoken[1:][np.diff(voices) != 0]] = True
        silence, _, together = (sums / sums.sum(axis=1, keepdims=True))[:frames].T
        alone = _runs((silence < 0.5) & (together < _OVERLAP), changes[:frames])
        alone = [
            part for each in alone if each.duration_s >= _SHORTEST_S for part in _divided(each)
        ]
        overlaps = _runs(together >= _OVERLAP, np.zeros(frames, bool))
        return Stretches(alone, overlaps, np.array(list(_links(alone, heard))).reshape(-1, 4))

    def _probabilities(self, samples: Floats) -> Floats:
        padded = np.pad(samples, (0, _WINDOW - len(samples)))[None, None]
        return np.exp(self._session.run(None, {self._session.get_inputs()[0].name: padded})[0][0])


def is_segmentation(content: bytes) -> bool:
    """Whether an ONNX file is that network."""
    with suppress(Refusal):
        return bool(Segmenter(content))
    return False


def _runs(active: Mask, cuts: Mask) -> list[Segment]:
    edges = np.flatnonzero(np.diff(active, prepend=False, append=False) | np.append(cuts, False))
    times_s = ((edges * _HOP + (_FIELD - _HOP) / 2) / RATE_HZ).round(3).tolist()
    return [Segment(*times_s[n : n + 2]) for n, edge in enumerate(edges[:-1]) if active[edge]]


def _divided(stretch: Segment) -> list[Segment]:
    count = math.ceil(stretch.duration_s / _LONGEST_S)
    return [
        Segment(*ends) for ends in pairwise(np.linspace(*stretch[:2], count + 1).round(3).tolist())
    ]


def _links(stretches: list[Segment], heard: dict[int, Floats]) -> Iterator[tuple[float, ...]]:
    times_s = np.array([each[:2] for each in stretches]).reshape(-1, 2)
    edges = np.rint((times_s * RATE_HZ - (_FIELD - _HOP) / 2) / _HOP).astype(int)
    for start, probabilities in heard.items():
        first, last = np.clip(edges - start, 0, _FRAMES).T
        own = []
        for place in np.flatnonzero(last - first >= _LEAST_LINKED).tolist():
            frames = probabilities[first[place] : last[place], _ALONE]
            own.append(
                (place, min(len(frames) / _FULLY_LINKED, 1), frames.sum(axis=0) / frames.sum())
            )
        for (one, weight, voices), (other, its_weight, its_voices) in combinations(own, 2):
            yield one, other, weight * its_weight, voices @ its_voices
