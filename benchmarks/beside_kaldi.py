"""Kaldi and our systems on the benchmark, one straight after the other: the table in the docs.

Usage: python benchmarks/beside_kaldi.py BENCH [SYSTEM ...]

Kaldi must be on PATH. The systems are thesis, ivector and neural unless some are named.
"""

import sys
import tempfile
from pathlib import Path

from commands import Cost, judged, timed, validate
from data import SHARED


def main(bench: Path, systems: list[str]) -> None:
    train, test = bench / "train.csv", bench / "test.csv"

    def show(name: str, out: Path, cost: Cost) -> None:
        figures = judged(test, out)
        names = ("cllr", "cllr_min", "cllr_as_reported")
        cllrs = " | ".join(f"{figures[key]:.3f}" if key in figures else "–" for key in names)
        speed = f"{cost.seconds:.1f} | {kaldi.seconds / cost.seconds:.1f} | {cost.peak_gb:.2f}"
        print(f"| {name} | {cllrs} | {speed} |", flush=True)

    print("| System | Cllr | Cllr min | Cllr as reported | Seconds | Times Kaldi | Peak GB |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "kaldi")
        kaldi = timed(SHARED / "bench/kaldi_peer.sh", train, test, out, "thesis")
        show("Kaldi, the thesis's sizes", out, kaldi)
        for system in systems or ["thesis", "ivector", "neural"]:
            out = Path(scratch, system)
            model = ("--model", SHARED / "models/campplus.onnx") if system == "neural" else ()
            show(f"`{system}`", out, validate(train, test, out, "--system", system, *model))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
