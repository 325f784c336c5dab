"""Running a command for its wall time and peak memory, and judging its trials."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from data import SHARED

VOICECASE = (sys.executable, "-m", "voicecase")


class Cost(NamedTuple):
    seconds: float
    peak_gb: float
    """Of the largest single process."""


def timed(*command: object) -> Cost:
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            log.seek(0)
            raise SystemExit(log.read().decode()[-2000:])
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e9)


def validate(train: Path, test: Path, out: Path, *options: object) -> Cost:
    """The whole command, report included, with an empty cache."""
    manifests = ("--train", train, "--test", test, "--match", "sex")
    return timed(*VOICECASE, "validate", *manifests, "--out", out, "--no-cache", *options)


def judged(test: Path, out: Path) -> dict[str, Any]:
    """The independent scorer's figures."""
    scorer = [sys.executable, SHARED / "bench/score.py", test, out / "trials.csv"]
    return json.loads(subprocess.check_output([str(word) for word in scorer]))
