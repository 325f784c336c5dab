"""Time to write a validation's PDF: first in a process, as `voicecase validate` does, and again.

Usage: python benchmarks/reports.py
"""

import time

import numpy as np

from voicecase.engine.validation.evaluate import evaluate
from voicecase.engine.validation.trials import Trials
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.results import Counts, ValidationResult

SPEAKERS, RECORDINGS = 60, 3


def drawn_result() -> ValidationResult:
    speakers = np.repeat(np.arange(SPEAKERS), RECORDINGS).astype(str)
    questioned, known = np.repeat(speakers, len(speakers)), np.tile(speakers, len(speakers))
    log10_lr = np.random.default_rng(0).normal(np.where(questioned == known, 1.2, -1.2))
    side = {"condition": None, "combined": 1, "styles": (), "languages": ()}
    return ValidationResult.model_validate(
        dict.fromkeys(("systems", "match", "exclusions", "warnings", "inputs"), ())
        | {
            "evaluation": evaluate(Trials(questioned, known, log10_lr)),
            "verdict": "acceptable",
            "counts": dict.fromkeys(Counts.model_fields.keys() - {"distinct"}, SPEAKERS),
            "calibration": {"weights": [1], "offset": 0, "kappa": 1, "balanced": True},
            "sides": dict.fromkeys(SIDES, side),
            "gap_days": None,
            "seed": 0,
            "versions": {},
        }
    )


def main() -> None:
    result = drawn_result()
    for label in ("first report, with its imports", "second report"):
        started = time.perf_counter()
        from voicecase.reports.validation import validation_pdf

        validation_pdf(result.model_copy(update={"seed": len(label)}))
        print(f"{label}: {time.perf_counter() - started:.2f} s (target: about 1 s)")


if __name__ == "__main__":
    main()
