"""The default system on other training sets than the benchmark's, and on its test set as it is.

few        40 of the speakers with several sessions (target: Cllr under 0.45)
unpaired   one recording per speaker and condition, never of one session in both
shuffled   other row order, seed and threads (target: the same log10 LRs within 0.001)
tenfold    ten resampled copies of every speaker (target: at most 12 times as long, within 4 GB)

Usage: python benchmarks/training_sets.py BENCH [RUN ...]
"""

import csv
import os
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import soundfile
import soxr
from commands import judged, validate

Row = dict[str, str]


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def sessions_of(rows: list[Row]) -> dict[str, list[str]]:
    sessions = defaultdict(set)
    for row in rows:
        sessions[row["speaker"]].add(row["session"])
    return {speaker: sorted(own) for speaker, own in sessions.items()}


def few(rows: list[Row], scratch: Path) -> list[Row]:
    chosen = [speaker for speaker, own in sessions_of(rows).items() if len(own) > 1][:40]
    return [row for row in rows if row["speaker"] in chosen]


def unpaired(rows: list[Row], scratch: Path) -> list[Row]:
    kept: set[tuple[str, ...]] = set()
    for number, (speaker, own) in enumerate(sessions_of(rows).items()):
        sides = ("questioned", "known") if number % 2 else ("known", "questioned")
        kept |= {(speaker, session, side) for session, side in zip(own, sides, strict=False)}
    return [row for row in rows if (row["speaker"], row["session"], row["condition"]) in kept]


def shuffled(rows: list[Row], scratch: Path) -> list[Row]:
    return random.Random(0).sample(rows, len(rows))


def tenfold(rows: list[Row], scratch: Path) -> list[Row]:
    copies = []
    for number, row in enumerate(rows):
        samples, rate_hz = soundfile.read(row["file"], dtype="float32")
        for percent in (95, 96, 97, 98, 99, 101, 102, 103, 104):
            path = scratch / f"{number}-{percent}.wav"
            soundfile.write(path, soxr.resample(samples, percent, 100, "LQ"), rate_hz)
            copies.append(row | {"file": str(path), "speaker": f"{row['speaker']}-{percent}"})
    return rows + copies


RUNS = {run.__name__: run for run in (few, unpaired, shuffled, tenfold)}


def main(bench: Path, names: list[str]) -> None:
    test, cores = bench / "test.csv", os.sched_getaffinity(0)
    rows = [row | {"file": str(bench / row["file"])} for row in read(bench / "train.csv")]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        whole = validate(bench / "train.csv", test, scratch / "whole")
        print(f"whole: {judged(test, scratch / 'whole')}, {whole.seconds:.1f} s", flush=True)
        for name in names or RUNS:
            with (scratch / "train.csv").open("w") as file:
                writer = csv.DictWriter(file, rows[0])
                writer.writeheader()
                writer.writerows(RUNS[name](rows, scratch))
            os.sched_setaffinity(0, {min(cores)} if name == "shuffled" else cores)
            cost = validate(scratch / "train.csv", test, scratch / name, "--seed", 7)
            pairs = zip(*(read(scratch / n / "trials.csv") for n in ("whole", name)), strict=True)
            moved = max(abs(float(a["log10_lr"]) - float(b["log10_lr"])) for a, b in pairs)
            print(
                f"{name}: {judged(test, scratch / name)}, {cost.seconds:.1f} s "
                f"({cost.seconds / whole.seconds:.1f} times the whole), {cost.peak_gb:.2f} GB, "
                f"log10 LRs moved by at most {moved:.2g}",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
