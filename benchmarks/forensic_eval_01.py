"""The forensic_eval_01 evaluation (Morrison and Enzinger 2016), for anyone who holds its data.

Usage: python benchmarks/forensic_eval_01.py TRAIN_FOLDER TEST_FOLDER OUT [VALIDATE_OPTION ...]

Files are named like 0001(1)_fax.wav. Those of the style `fax` are in the questioned condition, and
the rest in the known. Every questioned test recording meets every known one but those of its own
session. Calibration is cross-validated on the test speakers.
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path

from commands import VOICECASE

from voicecase.formats.name_patterns import PRESETS, may_be_audio, parse_pattern
from voicecase.formats.tables.reading import write_csv

PUBLISHED = {"train": {"questioned": 191, "known": 232}, "test": {"questioned": 61, "known": 162}}


def manifest(folder: Path, role: str, out: Path) -> Path:
    pattern, rows = parse_pattern(PRESETS["forensic_eval_01"]), []
    for path in sorted(folder.resolve().rglob("*")):
        if path.is_file() and may_be_audio(path.name) and (values := pattern.read(path.name)):
            rows.append([str(path), *values, "questioned" if values[2] == "fax" else "known"])
    if (found := dict(Counter(row[-1] for row in rows))) != PUBLISHED[role]:
        print(f"Warning: {role} has {found}, not the published {PUBLISHED[role]}.", file=sys.stderr)
    (out / f"{role}.csv").write_bytes(write_csv(["file", *pattern.columns, "condition"], rows))
    return out / f"{role}.csv"


def main(train: Path, test: Path, out: Path, options: list[str]) -> int:
    out.mkdir(parents=True, exist_ok=True)
    sets = ["--train", manifest(train, "train", out), "--test", manifest(test, "test", out)]
    return subprocess.call([*VOICECASE, "validate", *map(str, sets), "--out", str(out), *options])


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:]))
