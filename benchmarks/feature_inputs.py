"""The sizes at which features.py times each feature, and real speech cut to them."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from data import SPEECH

from voicecase.formats.tables.manifest import ManifestRow, read_manifest
from voicecase.formats.tables.reading import write_csv

RATE_HZ = 16000
REGION_EVERY_S = 3


class Size(NamedTuple):
    speakers: int
    questioned_s: int
    known_s: int
    """The lengths of each speaker's two recordings, and of the two exhibits that are compared."""
    recording_s: int
    """Of the one file that is inspected, uploaded, marked and simulated."""
    trial_speakers: int

    def __str__(self) -> str:
        minutes = self.speakers * (self.questioned_s + self.known_s) / 60
        return (
            f"{self.speakers} speakers with {minutes:.0f} minutes of audio, "
            f"a recording of {self.recording_s} s, and {self.trial_speakers**2:,} trials"
        )


USUAL = Size(30, 15, 15, 60, 100)
SIZES = {"small": Size(30, 12, 12, 10, 30), "large": Size(90, 50, 50, 600, 317)}
FULL_LENGTH = Size(24, 46, 126, 0, 0)


class Inputs:
    """Each file is made when it is first asked for."""

    def __init__(self, size: Size, folder: Path) -> None:
        self.size, self.folder = size, folder
        (folder / "population").mkdir(parents=True)
        sessions = defaultdict(list)
        for row in read_manifest(SPEECH / "recordings.csv"):
            if float(row.attributes["seconds"]) >= size.known_s:
                sessions[row.speaker].append(row)
        self._suspect, *others = [rows[:2] for rows in sessions.values() if len(rows) > 1]
        self._pairs = others[: size.speakers]
        if len(self._pairs) < size.speakers:
            raise SystemExit(f"Only {len(others)} speakers have two sessions of {size.known_s} s.")

    def _cut(self, pair: list[ManifestRow], folder: Path) -> list[Path]:
        paths = [folder / f"{row.path.stem}.wav" for row in pair]
        lengths_s = (self.size.questioned_s, self.size.known_s)
        for row, path, length_s in zip(pair, paths, lengths_s, strict=True):
            soundfile.write(path, *soundfile.read(row.path, frames=length_s * RATE_HZ))
        return paths

    @cached_property
    def exhibits(self) -> list[Path]:
        """Questioned, then known."""
        return self._cut(self._suspect, self.folder)

    @cached_property
    def manifests(self) -> list[Path]:
        """Of the whole population, two thirds of it for training, and the rest for testing."""
        audio = self.folder / "population"
        with ThreadPoolExecutor() as pool:
            files = list(pool.map(lambda pair: self._cut(pair, audio), self._pairs))
        sides = ("questioned", "known") if self.size.questioned_s < self.size.known_s else ("", "")
        rows = [
            [path.name, row.speaker, row.session, side]
            for pair, paths in zip(self._pairs, files, strict=True)
            for row, path, side in zip(pair, paths, sides, strict=True)
        ]
        outside, split = (
            [[f"population/{name}", *rest] for name, *rest in rows],
            2 * (2 * len(files) // 3),
        )
        tables = {
            audio / "manifest.csv": rows,
            self.folder / "train.csv": outside[:split],
            self.folder / "test.csv": outside[split:],
        }
        for path, cells in tables.items():
            path.write_bytes(write_csv(["file", "speaker", "session", "condition"], cells))
        return list(tables)

    @cached_property
    def recording(self) -> Path:
        path, samples = self.folder / "recording.wav", soundfile.read(self._suspect[0].path)[0]
        soundfile.write(path, np.resize(samples, self.size.recording_s * RATE_HZ), RATE_HZ)
        return path

    @property
    def regions(self) -> list[dict[str, int]]:
        starts_s = range(0, self.size.recording_s - REGION_EVERY_S, REGION_EVERY_S)
        return [{"start_s": start_s, "end_s": start_s + REGION_EVERY_S - 1} for start_s in starts_s]

    @cached_property
    def trials(self) -> Path:
        path, speakers = self.folder / "trials.csv", range(self.size.trial_speakers)
        draw = np.random.default_rng(0).normal
        rows: list[list[str | float]] = [
            [f"s{q}", f"s{k}", draw(1.2 if q == k else -1.2)] for q in speakers for k in speakers
        ]
        path.write_bytes(write_csv(["questioned_speaker", "known_speaker", "log10_lr"], rows))
        return path
