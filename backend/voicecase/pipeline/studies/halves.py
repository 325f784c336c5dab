"""Halving recordings: the first half serves as questioned, and the second as known."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from voicecase.engine.arrays import Arrays
from voicecase.engine.audio.segments import Segment, merged
from voicecase.engine.run import Run
from voicecase.formats.audio import probe
from voicecase.pipeline.cache import Cache
from voicecase.pipeline.recording import SIDES, Recording
from voicecase.pipeline.speech.utterances import Utterance


def two_sessions_each(utterances: Sequence[Utterance]) -> list[Utterance]:
    """One utterance a side from each of two sessions, for the speakers who have that.

    Recordings with labelled tokens come first, and then the order is by name.
    """
    speakers: dict[str, dict[str, dict[str | None, Utterance]]] = defaultdict(dict)
    for utterance in sorted(utterances, key=lambda utterance: not utterance.recording.tokens):
        sides = speakers[utterance.recording.speaker].setdefault(utterance.recording.session, {})
        sides.setdefault(utterance.side, utterance)
    kept: set[Utterance] = set()
    for sessions in speakers.values():
        whole = [sides for sides in sessions.values() if len(sides) == len(SIDES)]
        if len(whole) > 1:
            kept.update(*(sides.values() for sides in whole[:2]))
    return [utterance for utterance in utterances if utterance in kept]


def halved(utterances: Sequence[Utterance], cache: Cache, run: Run) -> list[Utterance]:
    """A session's two sides are cut at one time, since two files may hold the same speech."""
    files = {utterance.source: utterance.recording for utterance in utterances}
    found = run.map(lambda each: _marked(each, cache), list(files.values()), "Halving recordings")
    marked = dict(zip(files, found, strict=True))
    cuts: dict[tuple[str, str], float] = {}
    for utterance in utterances:
        session = utterance.recording.speaker, utterance.recording.session
        cuts[session] = min(cuts.get(session, np.inf), _middle_s(marked[utterance.source]))

    def half(utterance: Utterance) -> Utterance:
        cut_s = cuts[utterance.recording.speaker, utterance.recording.session]
        start_s, end_s = (0, cut_s) if utterance.side == "questioned" else (cut_s, np.inf)
        regions = merged(
            Segment(max(start_s, region.start_s), min(end_s, region.end_s))
            for region in marked[utterance.source]
        )
        which = "first" if utterance.side == "questioned" else "second"
        name = f"{utterance.recording.name} ({which} half)"
        return replace(
            utterance, recording=replace(utterance.recording, name=name, regions=regions)
        )

    return [half(utterance) for utterance in utterances]


def _marked(recording: Recording, cache: Cache) -> tuple[Segment, ...]:
    def measure() -> Arrays:
        return {"duration_s": np.array(probe(recording.path, name=recording.name).duration_s)}

    if recording.regions is not None:
        return merged(recording.regions)
    stored = cache.of_recording(recording.sha256).remember("duration", measure)
    return (Segment(0, float(stored["duration_s"])),)


def _middle_s(regions: Sequence[Segment]) -> float:
    left_s = sum(region.duration_s for region in regions) / 2
    for region in regions:
        if left_s <= region.duration_s:
            return round(region.start_s + left_s, 2)
        left_s -= region.duration_s
    return 0
