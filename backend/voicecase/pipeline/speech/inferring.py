"""Inferring a condition from exhibits, against the population that it is to be simulated on."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.audio import speech
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.channels import inference
from voicecase.engine.channels.evidence import Evidence
from voicecase.engine.channels.inference import CLIP_S, CLIPS, LEAST_SPEECH_FRAMES, Range
from voicecase.engine.channels.seat import FineSpectrum, Seat
from voicecase.engine.channels.summary import Summary
from voicecase.engine.conditions.chain import NEEDS_EXHIBITS, CodecStep, Condition
from voicecase.engine.conditions.codec_table import CODECS
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.formats.audio import probe
from voicecase.pipeline.cache import Cache, key_of
from voicecase.pipeline.design import Design
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.speech import simulate
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.workspace import Workspace

_EVIDENCE_S = 300
_LEAST_CLIPS = 8
_BY_TITLE = {codec.title: name for name, codec in CODECS.items()}
"""Files report their codecs under the same titles."""


@dataclass(frozen=True)
class Inferred:
    """The range of channels that one side's exhibits could have gone through."""

    range: Range
    noises: Sequence[Waveform | None]
    seats: Sequence[Seat]
    """Both by `Drawn.exhibit`."""
    key: str
    """Stands for everything that it was inferred from."""
    sha256s: tuple[str, ...]
    """The case's files, with which everything that is simulated from it must be erased."""
    bandwidths_hz: Floats
    """Of the exhibits."""

    @property
    def summary(self) -> Summary:
        return Summary.of([each.channel for each in self.range.likely])


def suited(design: Design, inferred: Mapping[Side, Inferred]) -> Design:
    """With its systems listening as high as all the exhibits reach, where that is simulated."""
    if len(inferred) < len(SIDES):
        return design
    bandwidth_hz = float(min(8000, *(each.bandwidths_hz.min() for each in inferred.values())))
    return replace(design, systems=[each.for_bandwidth(bandwidth_hz) for each in design.systems])


def infer_conditions(design: Design, workspace: Workspace) -> dict[Side, Inferred]:
    """Of the sides whose condition is inferred. Only training speakers are listened to."""
    with workspace.running() as run:
        return {
            side: infer_condition(
                condition,
                design.like.get(side, ()),
                [each for each in design.train if each.side in (None, side)] or design.train,
                design.assets,
                workspace.cache,
                run,
                f"Inferring the {side} condition",
            )
            for side, condition in design.conditions.items()
            if condition.inferred
        }


def infer_condition(
    condition: Condition,
    exhibits: Sequence[Recording],
    population: Sequence[Recording],
    assets: Mapping[str, Path],
    cache: Cache,
    run: Run,
    stage: str = "Inferring the condition",
) -> Inferred:
    """The range that a condition's inferred step comes to for these exhibits."""
    known = condition.inferred
    if not (known and exhibits):
        raise Refusal(NEEDS_EXHIBITS)
    heard, clips = _by_source(exhibits), _clip_utterances(population)
    sources = [[utterance.source for utterance in utterances] for utterances in (heard, clips)]
    key = key_of(sources, condition.steps, inference.VERSION, speech.VERSION, simulate.VERSION)
    own = {*(each.sha256 for each in exhibits), *(sound.sha256 for sound in condition.sounds)}

    def compute() -> Arrays:
        evidence = _of_one_rate(list(run.map(_evidence, heard)))
        rate_hz = evidence[0].sample_rate_hz
        if known.files:
            noise = simulate.read_sound(condition, known.files[0], assets, rate_hz)
            evidence = [replace(each, noise=noise) for each in evidence]
        read = run.map(lambda utterance: _clip(utterance, condition, assets, rate_hz), clips)
        if len(spoken := [clip for clip in read if clip]) < _LEAST_CLIPS:
            raise Refusal(
                f"Inferring a condition takes at least {_LEAST_CLIPS} population recordings with "
                f"speech in their first {CLIP_S} s, and there are {len(spoken)}. Add recordings, "
                "or mark their speech."
            )
        found = inference.infer(evidence, known, spoken, run, stage)
        noises = {f"noise {n}": each.noise.samples for n, each in enumerate(evidence) if each.noise}
        voices = list(run.map(lambda c: FineSpectrum.of(c, speech.detect_speech(c)), spoken))
        seats = [Seat.of(each.fine_spectrum, voices) for each in evidence]
        return noises | {
            "seat spectra": np.array([each.spectrum_db for each in seats]),
            "seat doubts": np.array([each.doubt for each in seats]),
            "range": np.frombuffer(found.model_dump_json().encode(), np.uint8),
            "bandwidths_hz": np.array([each.bandwidth_hz for each in evidence]),
        }

    shelf = cache.of_recordings([*own, *(utterance.recording.sha256 for utterance in clips)])
    stored = shelf.remember(key, compute)
    found = Range.model_validate(json.loads(stored["range"].tobytes()))
    rate_hz = found.likely[0].channel.sample_rate_hz
    names = (f"noise {number}" for number in range(len(heard)))
    noises = [Waveform(stored[name], rate_hz) if name in stored else None for name in names]
    seats = list(map(Seat, stored["seat spectra"], stored["seat doubts"]))
    return Inferred(found, noises, seats, key, tuple(sorted(own)), stored["bandwidths_hz"])


def _by_source(recordings: Sequence[Recording]) -> list[Utterance]:
    utterances = {
        utterance.source: utterance for utterance in (Utterance(each, None) for each in recordings)
    }
    return [utterances[source] for source in sorted(utterances)]


def _clip_utterances(population: Sequence[Recording]) -> list[Utterance]:
    """One recording of each speaker before a second of any."""
    utterances, counts = _by_source(population), dict[str, int]()
    turns = {}
    for utterance in utterances:
        turns[utterance] = counts[utterance.recording.speaker] = (
            counts.get(utterance.recording.speaker, 0) + 1
        )
    return sorted(utterances, key=turns.__getitem__)[:CLIPS]


def _clip(
    utterance: Utterance, condition: Condition, assets: Mapping[str, Path], rate_hz: int
) -> Waveform | None:
    clip = utterance.read(16000, CLIP_S)
    if stated := condition.stated:
        clip = simulate.simulate(clip, stated, assets, int(utterance.source, 16) % 2**63)
    clip = clip.resampled(rate_hz)
    return clip if speech.detect_speech(clip).sum() >= LEAST_SPEECH_FRAMES else None


def _evidence(utterance: Utterance) -> Evidence:
    whole = utterance.speech({})
    start_s = max(0, int(whole.active.argmax()) * speech.FRAME_S - 2)
    heard = whole.between(start_s, start_s + _EVIDENCE_S)
    if heard.active.sum() < LEAST_SPEECH_FRAMES:
        raise Refusal(
            f"{utterance.recording.name} has too little speech to infer its conditions from. It "
            f"needs {LEAST_SPEECH_FRAMES * speech.FRAME_S:g} s. Check its channel and its marking."
        )
    return Evidence.of(heard.waveform, heard.active, _own_codec(utterance.recording))


def _own_codec(recording: Recording) -> CodecStep | None:
    info = probe(recording.path, name=recording.name)
    name = _BY_TITLE.get(info.codec)
    if name is None:
        return None
    kbps = recording.path.stat().st_size * 8 / 1000 / info.duration_s / info.channels
    nearest = min(CODECS[name].bit_rates_kbps, key=lambda offered: abs(offered - kbps))
    return CodecStep(codec=name, bit_rate_kbps=nearest)


def _of_one_rate(evidence: Sequence[Evidence]) -> list[Evidence]:
    """No one validation speaks for narrow-band and wide-band exhibits alike.

    The commoner kind decides, and the test of fit then refuses the others.
    """
    rates = sorted(each.sample_rate_hz for each in evidence)
    return [each for each in evidence if each.sample_rate_hz == rates[(len(rates) - 1) // 2]]
