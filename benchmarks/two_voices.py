"""How often is a second voice caught, and how often is one heard where there is none?

Usage: python benchmarks/two_voices.py SCENES [NAME ...] [--neural]

It uses the systems that mock_cases.py has left in SCENES. Each test recording goes through
a scene's two channels twice: alone, and with a quarter of its turns from another speaker of its
sex, in turns of 1 to 12 s.
"""

import argparse
import importlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import soxr
from data import SHARED, SPEECH
from mock_cases import Row, table
from numpy.typing import NDArray

from voicecase.engine.audio.speech import detect_speech
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.validation.archive import load_system
from voicecase.pipeline.workspace import Workspace

sys.path.append(str(SHARED / "bench"))
scenes, talk = map(importlib.import_module, ("make_scenes", "make_conversations"))


def spoken(shares: list[tuple[Row, float]], seconds: int, seed: int) -> NDArray[np.float64]:
    """Turns in a random order, with pauses between them."""
    chance, turns = np.random.default_rng(seed), []
    for row, share in shares:
        left = int(0.9 * share * seconds * talk.RATE)
        for turn in talk.turns(SPEECH / row["file"], chance):
            if left > talk.RATE // 10:
                turns.append(np.pad(turn[:left], (0, int(chance.uniform(0.1, 0.7) * talk.RATE))))
            left -= len(turn)
    return np.concatenate([turns[n] for n in chance.permutation(len(turns))])


def cases(rows: list[Row], seconds: int) -> Iterator[NDArray[np.float64]]:
    """Each recording alone, and then with a second speaker."""
    for seed, row in enumerate(rows):
        alike = [r for r in rows if r["sex"] == row["sex"] and r["speaker"] != row["speaker"]]
        other = alike[np.random.default_rng(seed).integers(len(alike))]
        yield scenes.read(SPEECH / row["file"], talk.RATE)[: seconds * talk.RATE]
        yield spoken([(row, 0.75), (other, 0.25)], seconds, seed)


def rates(check: Any, channel: Any, rows: list[Row], seconds: int) -> str:
    def flagged(samples: NDArray[np.float64]) -> bool:
        heard = soxr.resample(samples, talk.RATE, channel.rate)
        heard = channel.record(heard, np.random.default_rng(len(samples)))
        waveform = Waveform(heard.astype(np.float32), channel.rate)
        return bool(check.other_voice(Speech(waveform, detect_speech(waveform)), Run(1)))

    with Workspace().running() as run:
        found = list(run.map(flagged, list(cases(rows, seconds))))
    return f"{np.mean(found[1::2]):.1%} | {np.mean(found[::2]):.1%}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path)
    parser.add_argument("names", nargs="*", default=list(scenes.SCENES))
    parser.add_argument("--neural", action="store_true")
    given = parser.parse_args()
    tested = [row for row in table(SPEECH / "recordings.csv") if row["subset"] == "test"]
    print("| Scene | 30 s: caught | False alarms | 60 s: caught | False alarms |")
    for name in given.names:
        folder = given.scenes / name / f"{'neural' if given.neural else 'ivector'}-0"
        checks = load_system(folder / "system.zip", trusted=True).models.voices
        both = zip(SIDES, scenes.SCENES[name], strict=True)
        cells = (rates(checks[s], channel, tested, scenes.SECONDS[s]) for s, channel in both)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
