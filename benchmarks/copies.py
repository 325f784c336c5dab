"""How surely copies are found, how rarely other recordings pass for one, and at what cost.

Usage: python benchmarks/copies.py [BENCH]     (BENCH: the built benchmark, for its two conditions)
"""

import io
import resource
import sys
import time
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import soundfile
from data import SPEECH

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.fingerprint import Fingerprint, find_copies, fingerprint
from voicecase.engine.audio.waveform import Waveform
from voicecase.formats.audio import read_audio
from voicecase.formats.tables.manifest import ManifestRow, read_manifest

RATE_HZ = 8000
MANY = 20_000


def peaks_of(samples: Floats) -> Fingerprint:
    return fingerprint(Waveform(samples.astype(np.float32), RATE_HZ))


def first_minute(row: ManifestRow) -> Floats:
    return read_audio(row.path, sample_rate_hz=RATE_HZ).between(0, 60).samples.copy()


def through_gsm(samples: Floats) -> Floats:
    soundfile.write(file := io.BytesIO(), samples / 2, RATE_HZ, format="WAV", subtype="GSM610")
    file.seek(0)
    return soundfile.read(file, frames=len(samples))[0]


CHANGES: dict[str, Callable[[Floats], Floats]] = {
    "trimmed to 10 s, 20 dB quieter": lambda x: x[12_345:][: 10 * RATE_HZ] / 10,
    "trimmed by 1.5 s, GSM": lambda x: through_gsm(x[12_345:]),
    "trimmed to 10 s, GSM": lambda x: through_gsm(x[12_345:][: 10 * RATE_HZ]),
    "trimmed to 5 s, GSM": lambda x: through_gsm(x[12_345:][: 5 * RATE_HZ]),
    "spliced from 4 s pieces": lambda x: np.concatenate(
        [x[start:][:32_011] for start in range(1234, len(x), 48_000)]
    ),
}


def report(name: str, originals: Sequence[Fingerprint], copies: Sequence[Fingerprint]) -> None:
    pairs, count = find_copies([*originals, *copies]), len(originals)
    found = sum(j == i + count for i, j in pairs)
    print(f"{name}: {found} of {count} found, {len(pairs) - found} false alarms")


def at_scale(real: Sequence[Fingerprint]) -> None:
    """Two-minute recordings whose peaks are drawn at random from real ones, and 100 copies."""
    generator = np.random.default_rng(0)
    gaps = np.concatenate([np.diff(each.peaks >> 8) for each in real])
    bins = np.concatenate([each.peaks for each in real]) & 255
    count = round(2 * 60 * 62.5 / gaps.mean())
    many = [
        np.sort(generator.choice(gaps, count).cumsum() << 8 | generator.choice(bins, count))
        for _ in range(MANY - 100)
    ]
    many += [each[50:300] for each in many[:100]]
    start_s = time.perf_counter()
    pairs = find_copies([Fingerprint(each.astype(np.int32)) for each in many])
    found = sum(j == i + MANY - 100 for i, j in pairs)
    print(
        f"{MANY:,} drawn fingerprints: {found} of 100 found, {len(pairs) - found} false alarms, in "
        f"{time.perf_counter() - start_s:.1f} s; peak memory of this script "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB"
    )


def main(bench: str | None = None) -> None:
    rows = [r for r in read_manifest(SPEECH / "recordings.csv") if r.attributes["subset"] == "test"]
    clean = [first_minute(row) for row in rows]
    peaks_of(clean[0])  # imports
    start_s = time.process_time()
    originals = [peaks_of(each) for each in clean]
    minutes = sum(map(len, clean)) / RATE_HZ / 60
    print(f"{1000 * (time.process_time() - start_s) / minutes:.1f} ms of CPU a minute of audio")
    same = sum(one.speaker == other.speaker for one, other in combinations(rows, 2))
    print(
        f"{len(rows)} recordings, {same} pairs of one speaker: {len(find_copies(originals))} alarms"
    )
    for name, change in CHANGES.items():
        report(name, originals, [peaks_of(change(each)) for each in clean])

    babble = read_audio(SPEECH / "noise/babble.flac", channel=1, sample_rate_hz=RATE_HZ).samples
    for share, snr_db in ((1, 12), (1, 0), (4, 12), (4, 6), (4, 0)):
        noisy = []
        for place, each in enumerate(clean):
            speaks = (np.arange(len(each)) // (3 * RATE_HZ) + place) % share == 0
            gain = each.std() / babble.std() * 10 ** (-snr_db / 20)
            noisy.append(peaks_of(each * speaks + gain * np.resize(babble, len(each))))
        print(
            f"one noise bed at {snr_db} dB, speaking 1/{share} of the time: "
            f"{len(find_copies(noisy))} alarms in {len(rows) * (len(rows) - 1) // 2} pairs"
        )
    for side in ("questioned", "known") if bench else ():
        listed = read_manifest(Path(bench or "") / "test.csv")
        own = {(r.speaker, r.session): r for r in listed if r.condition == side}
        degraded = [first_minute(own[row.speaker, row.session]) for row in rows]
        noisy = [peaks_of(each) for each in degraded]
        report(f"clean against {side}", originals, noisy)
        report(
            f"{side}, trimmed by 1.5 s, GSM",
            noisy,
            [peaks_of(through_gsm(x[12_345:])) for x in degraded],
        )
    at_scale(originals)


if __name__ == "__main__":
    main(*sys.argv[1:])
