"""Exact leave-speakers-out calibration, on drawn scores.

Usage: python benchmarks/calibration.py
"""

import time

import numpy as np

from voicecase.engine.calibration.cross_validation import cross_validated_log10_lr
from voicecase.engine.calibration.settings import CalibrationSettings, Method
from voicecase.engine.validation.trials import SpeakerPairs
from voicecase.pipeline.workspace import Workspace

CASES: tuple[tuple[int, int, Method, str], ...] = (
    (60, 1, "logistic", "1 s"),
    (300, 1, "logistic", "60 s"),
    (60, 3, "logistic", "none"),
    (40, 1, "bi-gaussianized", "none"),
    (100, 1, "bi-gaussianized", "none"),
    (60, 3, "bi-gaussianized", "none"),
)

for speakers, systems, method, target in CASES:
    names = np.repeat(np.arange(speakers).astype("U3"), 3)
    pairs = SpeakerPairs(np.repeat(names, len(names)), np.tile(names, len(names)))
    scores = np.random.default_rng(0).normal(
        3.0 * pairs.same[:, None], 1, (len(names) ** 2, systems)
    )
    with Workspace().running() as run:
        start = time.perf_counter()
        cross_validated_log10_lr(scores, pairs, CalibrationSettings(method=method), run)
    print(
        f"{speakers} speakers with 3 recordings each, {len(scores):,} trials, {systems} system(s): "
        f"{method}, {time.perf_counter() - start:.2f} s (target {target})"
    )
