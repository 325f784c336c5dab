"""From a recording to its speakers' turns. A pure turn matters more than a complete one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicecase.engine.audio.segments import Segment, merged
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.diarisation.clustering import cluster
from voicecase.engine.diarisation.embedding import embeddings_of
from voicecase.engine.diarisation.segmentation import Segmenter
from voicecase.engine.run import Run
from voicecase.engine.systems.neural import Neural

_LEAST_MARGIN = 0.08
_LONGEST_PAUSE_S = 0.5


@dataclass(frozen=True)
class Turns:
    """Who speaks when, and what was left out."""

    turns: tuple[Segment, ...]
    """In order, labelled speaker1, speaker2 and so on. No two overlap."""
    overlaps: tuple[Segment, ...]
    doubtful: tuple[Segment, ...]
    """Speech that is nearly as like one speaker as another."""


def find_turns(
    waveform: Waveform, segmenter: Segmenter, network: Neural, run: Run, count: int | None = None
) -> Turns:
    """`count` is the number of speakers, if that is known."""
    alone, overlaps = segmenter.stretches(waveform, run)
    if not alone:
        return Turns((), tuple(overlaps), ())
    durations_s = np.array([each.duration_s for each in alone])
    found = cluster(embeddings_of(waveform, alone, network, run), durations_s, count)
    labels: dict[int, str] = {}
    given, doubtful = [], []
    for stretch, speaker, margin in zip(alone, *found, strict=True):
        if margin < _LEAST_MARGIN:
            doubtful.append(stretch)
        else:
            given.append(
                stretch._replace(label=labels.setdefault(speaker, f"speaker{len(labels) + 1}"))
            )
    return Turns(joined(given, [*overlaps, *doubtful]), tuple(overlaps), merged(doubtful))


def joined(given: Sequence[Segment], left_out: Sequence[Segment]) -> tuple[Segment, ...]:
    """A speaker's stretches become one turn across a short pause, but never across other speech."""
    turns: list[Segment] = []
    for each in sorted([*given, *left_out]):
        last = turns[-1] if turns else None
        if last and last.label == each.label and each.start_s - last.end_s <= _LONGEST_PAUSE_S:
            turns[-1] = last._replace(end_s=each.end_s)
        else:
            turns.append(each)
    return tuple(each for each in turns if each.label)
