"""Accuracy of the gmm-ubm, formants and nasals systems, and of their fusion.

Usage: python benchmarks/phonetic.py [BENCH] [--cache FOLDER]

It runs on the clean recordings that have phone labels and, given the built benchmark's folder, on
their degraded copies. Trials are between sessions and matched on sex.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from data import SPEECH

from voicecase.engine.systems.registry import make_system
from voicecase.formats.tables.manifest_marks import read_tokens
from voicecase.pipeline.design import Design
from voicecase.pipeline.inputs import manifest_recordings
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.results import ValidationResult
from voicecase.pipeline.validate import validate
from voicecase.pipeline.workspace import Workspace

SYSTEMS = "gmm-ubm", "formants", "nasals"
FUSION_MARGIN = 0.02


def labelled(manifest: Path) -> list[Recording]:
    return [
        replace(each, tokens=read_tokens(phones))
        for each in manifest_recordings(manifest)
        if (phones := SPEECH / "phones" / f"{each.speaker}-{each.session}.TextGrid").exists()
    ]


def run(
    title: str, train: list[Recording], test: list[Recording], cache: Path | None
) -> ValidationResult:
    start_s = time.perf_counter()
    design = Design(train, test, [make_system(name) for name in SYSTEMS], match=["sex"])
    result = validate(design, Workspace(cache)).result
    print(f"{title}, in {time.perf_counter() - start_s:.0f} s: {result.counts}")
    for each in result.systems:
        print(f"  {each.name:9} Cllr {each.cllr:.3f}  {each.unit} {each.amounts}  {each.choices}")
    print(f"  {'fusion':9} Cllr {result.evaluation.metrics.cllr:.3f}")
    for exclusion in result.exclusions:
        print(f"  Left out: {exclusion.name}. {exclusion.reason}")
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path, nargs="?")
    parser.add_argument("--cache", type=Path)
    given = parser.parse_args()
    clean = labelled(SPEECH / "recordings.csv")
    train, test = ([r for r in clean if r.attributes["subset"] == s] for s in ("train", "test"))
    result = run("Clean", train, test, given.cache)
    costs = [each.cllr for each in result.systems]
    assert result.evaluation.metrics.cllr is not None
    gap = result.evaluation.metrics.cllr - min(costs)
    print(f"  Worst system {max(costs):.3f} (target under 1)")
    print(f"  Fusion less the best system {gap:+.3f} (target {FUSION_MARGIN:+} at most)")
    if given.bench:
        train, test = (labelled(given.bench / f"{subset}.csv") for subset in ("train", "test"))
        run("Degraded", train, test, given.cache)


if __name__ == "__main__":
    main()
