"""Does simulated speech stand in for speech that was really in the case's conditions?

Three systems are tested on the benchmark's own test files. One is trained and calibrated on the
benchmark's files, one only on our simulation of their conditions, and one only on clean speech.
Each trial is calibrated without its own speakers.

Usage: python benchmarks/simulated_training.py BENCH [--system NAME] [--cache DIR] [--speakers N]
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from data import SPEECH

from voicecase.engine.audio.quality import measure_quality
from voicecase.engine.calibration.model import calibrate
from voicecase.engine.conditions import chain
from voicecase.engine.systems.base import calibration_of
from voicecase.engine.validation.metrics import cllr
from voicecase.engine.validation.trials import SpeakerPairs, Trials
from voicecase.formats.audio import read_audio
from voicecase.formats.files import file_sha256
from voicecase.pipeline.design import Design
from voicecase.pipeline.inputs import load_systems, manifest_recordings
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.validation.protocol import Protocol
from voicecase.pipeline.validation.scoring import Scored, lay_out, score
from voicecase.pipeline.workspace import Workspace

TARGET = 0.05


def level_and_snr(train: list[Recording], side: Side) -> tuple[chain.LevelStep, float]:
    """Measured as for an exhibit, on some of the benchmark's training files."""
    files = [each.path for each in train if each.side == side][:21]
    qualities = [measure_quality(read_audio(path)) for path in files]
    level_dbfs, snr_db = np.median(np.array([(q.level_dbfs, q.snr_db) for q in qualities]), axis=0)
    return chain.LevelStep(level_dbfs=level_dbfs), snr_db


def simulating(clean: Design, train: list[Recording]) -> Design:
    """The two chains as the benchmark's README describes them."""
    paths = [SPEECH / "noise" / name for name in ("babble.flac", "room.flac")]
    babble, room = (chain.Sound(sha256=file_sha256(path), name=path.name) for path in paths)
    (call_level, call_snr_db), (room_level, room_snr_db) = (level_and_snr(train, s) for s in SIDES)
    questioned = (
        chain.DurationStep(duration_s=46, of="audio"),
        chain.ResampleStep(sample_rate_hz=8000),
        chain.BandpassStep(low_hz=300, high_hz=3400),
        chain.LevelStep(),
        chain.CodecStep(codec="alaw"),
        chain.CodecStep(codec="g723.1"),
        call_level,
        chain.NoiseStep(snr_db=call_snr_db, files=(babble,), low_hz=300, high_hz=3400),
    )
    known = (
        chain.ResampleStep(sample_rate_hz=32_000),
        chain.ResponseStep(files=(room,)),
        chain.LevelStep(),
        chain.CodecStep(codec="mp2", bit_rate_kbps=128),
        chain.ResampleStep(sample_rate_hz=8000),
        room_level,
        chain.NoiseStep(snr_db=room_snr_db, source="ventilation"),
    )
    return replace(
        clean,
        conditions={
            "questioned": chain.Condition(name="call", steps=questioned),
            "known": chain.Condition(name="interview", steps=known),
        },
        assets={**clean.assets, babble.sha256: paths[0], room.sha256: paths[1]},
    )


def cllr_on(test: Protocol, bench: Design, own: Scored, workspace: Workspace) -> float:
    """Score the benchmark's trials with a system, and calibrate them on that system's own."""
    measurer, utterances = lay_out(bench, workspace)[0].for_test, test.utterances
    with workspace.running() as run:
        matrices = [
            t.score(utterances["questioned"], utterances["known"], measurer, run)
            for t in own.trained
        ]
    scores = np.column_stack([test.trial_scores(matrix) for matrix in matrices])
    asked = np.sort([test.pairs.questioned_speaker, test.pairs.known_speaker], axis=0)
    held = np.array([own.protocol.pairs.questioned_speaker, own.protocol.pairs.known_speaker])
    log10_lr = np.zeros(len(scores))
    for pair in np.unique(asked, axis=1).T:
        others, these = ~np.isin(held, pair).any(axis=0), (pair == asked.T).all(axis=1)
        fit = calibrate(
            own.scores.values[others],
            SpeakerPairs(*held[:, others]),
            calibration_of(bench.systems),
        )
        log10_lr[these] = fit.log10_lr(scores[these])
    return cllr(Trials(test.pairs.questioned_speaker, test.pairs.known_speaker, log10_lr))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path)
    parser.add_argument("--system", default="ivector")
    parser.add_argument("--cache", type=Path, help="keeps the simulations for another run")
    parser.add_argument("--speakers", type=int, help="a quick try, on so many speakers of each set")
    options = parser.parse_args()

    def subset(name: str) -> list[Recording]:
        recordings = manifest_recordings(options.bench / f"{name}.csv")
        kept = dict(Counter(each.speaker for each in recordings).most_common(options.speakers))
        return [each for each in recordings if each.speaker in kept]

    def originals(degraded: list[Recording]) -> list[Recording]:
        speakers = {each.speaker for each in degraded}
        return [each for each in speech if each.speaker in speakers]

    train, test = subset("train"), subset("test")
    speech = manifest_recordings(SPEECH / "recordings.csv")
    systems, assets = load_systems([options.system])
    bench = Design(train, test, systems, match=["sex"], assets=assets)
    clean = replace(bench, train=originals(train), test=originals(test))
    designs = {"benchmark": bench, "simulated": simulating(clean, train), "clean": clean}

    workspace, protocol, results = Workspace(options.cache), None, {}
    for name, design in designs.items():
        scored = score(design, workspace)
        protocol = protocol or scored.protocol
        results[name] = cllr_on(protocol, bench, scored, workspace)
        print(f"Trained and calibrated on {name} speech: Cllr {results[name]:.3f}", flush=True)
    difference = results["simulated"] - results["benchmark"]
    print(f"Simulated less benchmark: {difference:+.3f} (target within {TARGET})")


if __name__ == "__main__":
    main()
