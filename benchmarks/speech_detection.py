"""Speech detection against the phone labels: the share of 10 ms frames on which they agree.

Usage: python benchmarks/speech_detection.py BENCH
"""

import csv
import sys
from pathlib import Path

import numpy as np
from data import SPEECH

from voicecase.engine.audio.speech import FRAME_S, detect_speech
from voicecase.formats.annotations import read_annotation
from voicecase.formats.audio import read_audio


def agreement(audio: Path, phones: Path) -> tuple[int, int]:
    detected = detect_speech(read_audio(audio))
    labelled = np.zeros_like(detected)
    for start_s, end_s, _ in read_annotation(phones)["phones"]:
        labelled[round(start_s / FRAME_S) : round(end_s / FRAME_S)] = True
    return int((detected == labelled).sum()), len(detected)


def main(bench: Path) -> None:
    with (SPEECH / "recordings.csv").open() as table:
        names = [Path(row["file"]).stem for row in csv.DictReader(table)]
    names = [name for name in names if (SPEECH / f"phones/{name}.TextGrid").exists()]
    patterns = {
        "clean (target 90%)": str(SPEECH / "audio/{}.opus"),
        "questioned": str(bench / "audio/{}-questioned.wav"),
        "known": str(bench / "audio/{}-known.wav"),
    }
    for condition, pattern in patterns.items():
        counts = [
            agreement(Path(pattern.format(n)), SPEECH / f"phones/{n}.TextGrid") for n in names
        ]
        agreed, frames = np.sum(counts, axis=0)
        print(f"{condition}: {agreed / frames:.1%} of {frames:,} frames in {len(names)} recordings")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
