"""Finding copies of the same audio, after trimming, splicing, re-encoding or a change of level.

A fingerprint lists spectral peaks (after Wang 2003): in each of a few bands, the time and frequency
of the loudest point of each syllable. Only peaks that stand well clear of the background count.
Three successive peaks of a band make a key that does not depend on where the audio starts. Sorting
all keys brings together the recordings that share some at one time offset, and only those are
compared peak by peak. In a copy the loud peaks recur throughout. Under a shared noise or after a
shared announcement they do not.

A peak is one integer: (frame << 8) | (frequency bin << 1) | whether it is among the louder ones.
A room moves peaks, so a fingerprint has `contours` too.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from voicecase.engine.arrays import Floats, Ints, Mask
from voicecase.engine.audio.contours import (
    BANDS,
    EDGES,
    POOLED,
    Contours,
    contours_of,
    find_replays,
)
from voicecase.engine.audio.waveform import Waveform

VERSION = 1
"""Fingerprints of different versions cannot be compared."""
SAMPLE_RATE_HZ = 4000
"""Audio at any rate will do. Nothing above half of this one is used."""

_WINDOW, _HOP = 256, 64
_BLOCK = 2048
_PIECE_S = 300
_BAND_EDGES = (22, 48, 80, 116)  # 340 to 1800 Hz: what every telephone passes
_PEAK_REACH = 8  # frames on either side
_ABOVE_FLOOR_DB = 15.0
_BELOW_LOUD_DB = 22.0
_LOUD_SHARE = 0.5

_NEIGHBOURS = 24  # bounds the work on a key that many recordings share
_MAX_OFFSETS = 200
_MIN_PEAKS = 16
_MIN_SHARE = 0.6
_MIN_OVERLAP, _AMPLE_OVERLAP_PEAKS = 0.7, 60
_STRETCH, _SPLICE_STRETCH = 4, 8  # loud peaks in a row
_MAX_DIFFERING = 0.06


class Fingerprint(NamedTuple):
    """What identifies a recording's audio: its spectral peaks and its bands' contours."""

    peaks: Ints = np.zeros(0, np.int32)
    """About six for each second of speech, in order of time."""
    contours: Contours = np.zeros((0, BANDS), np.int8)

    @classmethod
    def from_bytes(cls, peaks: bytes, contours: bytes) -> "Fingerprint":
        return cls(np.frombuffer(peaks, "<i4"), np.frombuffer(contours, np.int8).reshape(-1, BANDS))

    def to_bytes(self) -> tuple[bytes, bytes]:
        return self.peaks.astype("<i4").tobytes(), self.contours.tobytes()

    def start(self, duration_s: float) -> "Fingerprint":
        frames = round(duration_s * SAMPLE_RATE_HZ / _HOP)
        peaks = self.peaks[: np.searchsorted(self.peaks, frames << 8)]
        return Fingerprint(peaks, self.contours[: frames // POOLED])


def fingerprint(waveform: Waveform) -> Fingerprint:
    """Of a whole waveform. One shorter than a window has an empty fingerprint."""
    samples = soxr.resample(waveform.samples, waveform.sample_rate_hz, SAMPLE_RATE_HZ, "LQ")
    if len(samples) < _WINDOW:
        return Fingerprint()
    levels_db, bins, energies = _loudest_bins(samples)
    peaks = [_band_peaks(*band) for band in zip(levels_db, bins, strict=True)]
    return Fingerprint(np.sort(np.concatenate(peaks)).astype(np.int32), contours_of(energies))


class Fingerprinter:
    """The fingerprint of audio that arrives in blocks, which is never all held at once."""

    def __init__(self) -> None:
        self._blocks: list[Waveform] = []
        self._pieces = [Fingerprint()]
        self._start_s = 0.0

    def add(self, block: Waveform) -> None:
        self._blocks.append(block)
        if sum(each.duration_s for each in self._blocks) >= _PIECE_S:
            self._take_piece()

    def finish(self) -> Fingerprint:
        if self._blocks:
            self._take_piece()
        return Fingerprint(*map(np.concatenate, zip(*self._pieces, strict=True)))

    def _take_piece(self) -> None:
        samples = np.concatenate([block.samples for block in self._blocks])
        piece = Waveform(samples, self._blocks[0].sample_rate_hz)
        peaks, contours = fingerprint(piece)
        first = round(self._start_s * SAMPLE_RATE_HZ / _HOP)
        gap = max(0, first // POOLED - sum(len(each.contours) for each in self._pieces))
        self._pieces.append(Fingerprint(peaks + (first << 8), np.pad(contours, ((gap, 0), (0, 0)))))
        self._start_s += piece.duration_s
        self._blocks = []


def _loudest_bins(samples: Floats) -> tuple[Floats, Ints, Floats]:
    """The level and number of each band's loudest bin: (bands, frames). And band energies."""
    from scipy.fft import rfft

    frames = sliding_window_view(samples, _WINDOW)[::_HOP]
    window = np.hanning(_WINDOW).astype(np.float32)
    levels = np.empty((len(_BAND_EDGES) - 1, len(frames)), np.float32)
    bins = np.empty(levels.shape, np.int32)
    energies = np.empty((len(frames), BANDS), np.float32)
    for start in range(0, len(frames), _BLOCK):
        block = slice(start, start + _BLOCK)
        spectra = np.abs(rfft(frames[block] * window))
        energies[block] = np.add.reduceat(spectra[:, : EDGES[-1]] ** 2, EDGES[:-1], axis=1)
        for band, (low, high) in enumerate(pairwise(_BAND_EDGES)):
            bins[band, block] = loudest = low + spectra[:, low:high].argmax(axis=1)
            levels[band, block] = spectra[np.arange(len(spectra)), loudest]
    return 20 * np.log10(levels + 1e-9), bins, energies


def _band_peaks(levels_db: Floats, bins: Ints) -> Ints:
    padded = np.pad(levels_db, _PEAK_REACH, constant_values=np.inf)
    is_peak = np.ones(len(levels_db), bool)
    for step in range(1, _PEAK_REACH + 1):
        is_peak &= levels_db > padded[_PEAK_REACH - step :][: len(levels_db)]
        is_peak &= levels_db >= padded[_PEAK_REACH + step :][: len(levels_db)]
    frames = np.flatnonzero(is_peak)
    if not len(frames):
        return frames
    floor_db = np.percentile(levels_db, 10)
    loud_db = np.percentile(levels_db[frames], 95)
    frames = frames[levels_db[frames] > max(floor_db + _ABOVE_FLOOR_DB, loud_db - _BELOW_LOUD_DB)]
    if not len(frames):
        return frames
    is_loud = levels_db[frames] >= np.quantile(levels_db[frames], 1 - _LOUD_SHARE)
    return frames << 8 | bins[frames] << 1 | is_loud


def find_copies(fingerprints: Sequence[Fingerprint]) -> list[tuple[int, int]]:
    """The pairs (i, j), i < j, that hold the same audio for about five seconds of speech or more.

    Of dozens of copies of one recording, each is paired with some of the others, not with all.
    """
    if len(fingerprints) < 2:
        return []
    peaks, contours = zip(*fingerprints, strict=True)
    return sorted({*_with_the_same_peaks(peaks), *find_replays(contours)})


def _with_the_same_peaks(fingerprints: Sequence[Ints]) -> list[tuple[int, int]]:
    votes = np.concatenate([_votes(fingerprints, *band) for band in pairwise(_BAND_EDGES)])
    votes.sort()
    # A vote is supported by another for the same pair at nearly the same offset.
    close = np.diff(votes) <= 2
    votes = votes[np.append(close, False) | np.append(False, close)] if len(votes) else votes
    pairs, starts = np.unique(votes >> 24, return_index=True)
    copies = []
    for pair, own in zip(pairs.tolist(), np.split(votes, starts)[1:], strict=True):
        i, j = divmod(pair, len(fingerprints))
        offsets = (own & 0xFFFFFF) - (1 << 23)
        if _likeness(fingerprints[i], fingerprints[j], offsets) >= _MIN_SHARE:
            copies.append((i, j))
    return copies


def _keys(peaks: Ints, low: int, high: int) -> tuple[Ints, Ints]:
    """The key of each three successive peaks in a band, and the frame of the first."""
    bins = peaks >> 1 & 127
    inside = (bins >= low) & (bins < high)
    frames, bins = peaks[inside] >> 8, bins[inside] - low
    gaps = np.minimum(np.diff(frames) >> 1, 63)
    return bins[:-2] << 24 | bins[1:-1] << 18 | bins[2:] << 12 | gaps[:-1] << 6 | gaps[1:], frames[
        :-2
    ]


def _votes(fingerprints: Sequence[Ints], low: int, high: int) -> Ints:
    """For each key that two recordings share: (their pair << 24) | their offset in frames."""
    found = [_keys(peaks, low, high) for peaks in fingerprints]
    keys, frames = (np.concatenate(arrays) for arrays in zip(*found, strict=True))
    owners = np.repeat(np.arange(len(found), dtype=np.int32), [len(each) for each, _ in found])
    order = np.argsort(keys, kind="stable")
    keys, frames, owners = keys[order], frames[order], owners[order]
    votes = []
    first = np.flatnonzero(keys[1:] == keys[:-1])
    for distance in range(1, _NEIGHBOURS + 1):
        first = first[first + distance < len(keys)]
        first = first[keys[first] == keys[first + distance]]
        a = first[owners[first] != owners[first + distance]]
        pair = owners[a].astype(np.int64) * len(found) + owners[a + distance]
        votes.append(pair << 24 | (frames[a + distance] - frames[a] + (1 << 23)))
    return np.concatenate(votes)


def _likeness(first: Ints, second: Ints, offsets: Ints) -> float:
    """The share of loud peaks that recur: where the two overlap, or over all pieces of a splice."""
    if len(second) < len(first):
        first, second, offsets = second, first, -offsets[::-1]
    loud = first & 1 == 1
    groups = np.split(offsets, np.flatnonzero(np.diff(offsets) > 2) + 1)
    spliced = np.zeros(len(first), bool)
    least_overlap = min(_MIN_OVERLAP * loud.sum(), _AMPLE_OVERLAP_PEAKS)
    best = 0.0
    for group in sorted(groups, key=len, reverse=True)[:_MAX_OFFSETS]:
        offset = int(group[len(group) // 2])
        recurs, overlaps = _recurring(first, second, offset)
        if recurs.sum() >= _MIN_PEAKS and overlaps.sum() >= least_overlap:
            back, back_overlaps = _recurring(second, first, -offset)
            sides = recurs[overlaps], back[back_overlaps]
            best = max(best, min(_share(side, _STRETCH) for side in sides))
        if best >= _MIN_SHARE:
            return best
        spliced |= _piece(recurs)
    if spliced.sum() < 3 * _MIN_PEAKS:
        return best
    return max(best, _share(spliced[loud], _SPLICE_STRETCH))


def _share(recurs: Mask, stretch: int) -> float:
    """The share that recur, or none if whole stretches differ: other speech over the same noise."""
    if len(recurs) < stretch:
        return 0.0
    differs = np.convolve(recurs, np.ones(stretch), "valid") == 0
    return 0.0 if differs.mean() > _MAX_DIFFERING else float(recurs.mean())


def _recurring(peaks: Ints, other: Ints, offset: int) -> tuple[Mask, Mask]:
    """Which peaks recur in the other, and which are loud ones within its span."""
    frames = (peaks >> 8) + offset
    places = frames << 7 | peaks >> 1 & 127
    others = other >> 1
    recurs = np.zeros(len(peaks), bool)
    for shift in (-1, 0, 1):
        lowest = places + (shift << 7) - 1
        recurs |= np.searchsorted(others, lowest) < np.searchsorted(others, lowest + 3)
    return recurs, (peaks & 1 == 1) & (frames >= other[0] >> 8) & (frames <= other[-1] >> 8)


def _piece(recurs: Mask) -> Mask:
    """The peaks that recur along with most of their neighbours, if they form one whole piece."""
    in_runs = recurs & (np.convolve(recurs, np.ones(7))[3:-3] >= 4)
    places = np.flatnonzero(in_runs)
    is_whole = len(places) > 0 and _share(recurs[places[0] : places[-1] + 1], _STRETCH) > 0
    return in_runs & is_whole
