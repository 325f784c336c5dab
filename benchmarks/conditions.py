"""Speed of each preset on one core, and how near its level and SNR come to what it asks for.

Usage: python benchmarks/conditions.py
"""

import time

import numpy as np
from data import SPEECH
from threadpoolctl import threadpool_limits

from voicecase.engine.audio.quality import measure_quality
from voicecase.engine.conditions.chain import LevelStep, NoiseStep
from voicecase.engine.conditions.presets import PRESETS
from voicecase.formats.audio import read_audio
from voicecase.formats.tables.manifest import read_manifest
from voicecase.pipeline.speech.simulate import simulate

RECORDINGS = 12


def main() -> None:
    rows = read_manifest(SPEECH / "recordings.csv")
    chosen = rows[:: len(rows) // RECORDINGS][:RECORDINGS]
    clean = [read_audio(row.path, sample_rate_hz=16_000) for row in chosen]
    audio_s = sum(each.duration_s for each in clean)
    print(f"{len(clean)} recordings, {audio_s:.0f} s of speech at 16 kHz")
    for name, preset in PRESETS.items():
        level_dbfs = [step.level_dbfs for step in preset.steps if isinstance(step, LevelStep)][-1]
        snr_db = [step.snr_db for step in preset.steps if isinstance(step, NoiseStep)][-1]
        simulate(clean[0].between(0, 1), preset, {}, 0)  # imports
        start_s = time.perf_counter()
        results = [simulate(each, preset, {}, seed) for seed, each in enumerate(clean)]
        speed = audio_s / (time.perf_counter() - start_s)
        measured = np.array(
            [(q.level_dbfs, q.snr_db) for q in map(measure_quality, results)], float
        )
        level_error, snr_error = np.abs(measured - (level_dbfs, snr_db)).max(axis=0)
        print(
            f"{name:<10} {speed:4.0f} times real time (target 50 or more); worst errors "
            f"{level_error:.1f} dB in level and {snr_error:.1f} dB in SNR (target 1 or less)"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
