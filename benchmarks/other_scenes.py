"""Mock exhibits through rooms, noises, codecs and gain controls that the inference does not know.

Usage: python benchmarks/other_scenes.py SCENES [SUBSET]

It writes six scenes in the layout of the test data's bench/make_scenes.py. None of their parts is
in `engine/channels`.
"""

import importlib
import io
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import av
import numpy as np
import pyroomacoustics as pra
import soundfile
import soxr
from data import SHARED, SPEECH
from numpy.typing import NDArray
from scipy import signal

Samples = NDArray[np.float64]
Effect = Callable[[Samples, int], Samples]


def unit(samples: Samples) -> Samples:
    return samples / samples.std()


def measured_room(samples: Samples, rate: int) -> Samples:
    response, own_rate = soundfile.read(SPEECH / "noise/room.flac", always_2d=True)
    return signal.oaconvolve(samples, soxr.resample(response[:, 0], own_rate, rate))[: len(samples)]


def corridor(samples: Samples, rate: int) -> Samples:
    return signal.oaconvolve(samples, _l_shaped(rate))[: len(samples)]


@cache
def _l_shaped(rate: int) -> Samples:
    corners = np.array([[0, 0], [6, 0], [6, 2.2], [2.6, 2.2], [2.6, 5], [0, 5]]).T
    room = pra.Room.from_corners(corners, fs=rate, max_order=8, materials=pra.Material(0.25))
    room.extrude(2.6, materials=pra.Material(0.35))
    room.add_source([1.1, 1.4, 1.5])
    room.add_microphone([2.4, 0.9, 1.0])
    room.compute_rir()
    return signal.sosfilt(signal.butter(2, 90, "highpass", fs=rate, output="sos"), room.rir[0][0])


def comb_hall(samples: Samples, rate: int) -> Samples:
    """Recirculating delays, which die away in half a second."""
    response = np.zeros(rate * 6 // 10)
    for delay_s in (0.0233, 0.0291, 0.0367, 0.0419, 0.0473):
        repeats = np.arange(1, int(0.59 / delay_s))
        response[(repeats * delay_s * rate).astype(int)] += 10 ** (-6 * repeats * delay_s)
    for delay in (rate // 190, rate // 590):
        taps = np.r_[-0.7, np.zeros(delay - 1), 1]
        response = signal.lfilter(taps, taps[::-1], response)
    response /= np.linalg.norm(response)
    response[0] = 1
    return signal.oaconvolve(samples, response)[: len(samples)]


def traffic(count: int, rate: int, rng: np.random.Generator) -> Samples:
    time_s = np.arange(count) / rate
    passing = sum(
        1 / (1 + (time_s - at) ** 2) for at in rng.uniform(0, time_s[-1], count // rate // 6 + 1)
    )
    rumble, tyres = (signal.lfilter([1], [1, -p], rng.standard_normal(count)) for p in (0.98, 0.6))
    return unit(rumble) + unit(tyres) * (0.3 + passing)


def music(count: int, rate: int, rng: np.random.Generator) -> Samples:
    time_s = np.arange(rate // 3) / rate
    partials = np.arange(1, 7)[:, None]
    notes = [
        (np.sin(2 * np.pi * 196 * 2 ** (step / 12) * partials * time_s) / partials).sum(axis=0)
        for step in (0, 2, 4, 7, 9, 12, 14, 16)
    ] * np.exp(-5 * time_s)
    tune = notes[rng.integers(len(notes), size=(count // len(time_s) + 1, 2))].sum(axis=1).ravel()
    return unit(tune[:count]) + 0.3 * rng.standard_normal(count)


def fan(count: int, rate: int, rng: np.random.Generator) -> Samples:
    turns = np.cumsum(137 + 2 * np.sin(np.arange(count) / rate + rng.uniform(0, 6))) / rate
    rush = signal.lfilter([1], [1, -1.2, 0.5], rng.standard_normal(count))
    whine = sum(np.sin(2 * np.pi * n * turns) / n for n in (1, 3, 8))
    return unit(rush) * (1 + 0.4 * np.sin(2 * np.pi * turns / 7)) + whine


def stepped_gain(samples: Samples, rate: int) -> Samples:
    """Every 50 ms the gain drops by up to 6 dB, or creeps up."""
    blocks, gain_db = [], 0.0
    for block in np.array_split(unit(samples), len(samples) * 20 // rate):
        excess_db = 20 * np.log10(np.abs(block).max() + 1e-9) + gain_db - 9
        gain_db = gain_db - min(excess_db, 6) if excess_db > 0 else min(gain_db + 0.7, 15)
        blocks.append(block * 10 ** (gain_db / 20))
    return np.concatenate(blocks)


def two_band_compressor(samples: Samples, rate: int) -> Samples:
    low = signal.sosfiltfilt(signal.butter(2, 900, fs=rate, output="sos"), samples)
    bands = []
    for band in (low, samples - low):
        level = signal.lfilter([12 / rate], [1, 12 / rate - 1], np.abs(unit(band)))
        bands.append(band / np.maximum(level, 0.2) ** 0.6)
    return bands[0] + bands[1]


def coded(samples: Samples, rate: int, codec: str) -> Samples:
    container, bit_rate = {
        "real_144": ("rm", 8000),
        "nellymoser": ("flv", 16000),
        "adpcm_ima_wav": ("wav", 32000),
        "wmav2": ("asf", 32000),
    }[codec]
    pcm, file = (unit(samples) * 1600).clip(-32000, 32000).astype(np.int16), io.BytesIO()
    with av.open(file, "w", format=container) as output:
        stream = output.add_stream(codec, rate, layout="mono", bit_rate=bit_rate)
        assert isinstance(stream, av.AudioStream)
        frame = av.AudioFrame.from_ndarray(pcm[None], "s16", "mono")
        frame.sample_rate, frame.pts = rate, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    with av.open(io.BytesIO(file.getvalue()), "r") as source:
        return np.concatenate([f.to_ndarray()[0] for f in source.decode(audio=0)]).astype(float)


@dataclass(frozen=True)
class Setup:
    rate: int
    resonance_hz: float
    """Of the microphone."""
    noise: Callable[[int, int, np.random.Generator], Samples]
    snr_db: float
    room: Effect | None = None
    gain_control: Effect | None = None
    codec: str | None = None

    @property
    def subtype(self) -> str:
        return "ULAW" if self.rate == 8000 else "PCM_16"

    def record(self, samples: Samples, rng: np.random.Generator) -> Samples:
        rate = self.rate
        samples = unit(self.room(samples, rate) if self.room else samples)
        samples += unit(self.noise(len(samples), rate, rng)) * 10 ** (-self.snr_db / 20)
        samples += 1.2 * signal.lfilter(*signal.iirpeak(self.resonance_hz, 1.5, fs=rate), samples)
        if rate == 8000:
            band = signal.ellip(4, 0.7, 45, (280, 3450), "bandpass", fs=rate, output="sos")
            samples = signal.sosfilt(band, samples)
        samples = self.gain_control(samples, rate) if self.gain_control else samples
        return 0.05 * unit(coded(samples, rate, self.codec) if self.codec else samples)


STREET = Setup(8000, 1800, traffic, 18, gain_control=stepped_gain, codec="real_144")
OFFICE = Setup(8000, 700, fan, 22, gain_control=two_band_compressor, codec="adpcm_ima_wav")
CAFE = Setup(8000, 2600, music, 21, codec="nellymoser")
BOOTH = Setup(16000, 3200, fan, 21, measured_room, stepped_gain)
CORRIDOR = Setup(16000, 1200, traffic, 22, corridor, codec="wmav2")
HALL = Setup(16000, 500, music, 24, comb_hall, two_band_compressor)
SCENES = {
    "other-same-phone": (STREET, STREET),
    "other-two-phones": (OFFICE, CAFE),
    "other-same-room": (BOOTH, BOOTH),
    "other-same-corridor": (CORRIDOR, CORRIDOR),
    "other-two-rooms": (CORRIDOR, HALL),
    "other-call-and-room": (STREET, CORRIDOR),
}

if __name__ == "__main__":
    sys.path.append(str(SHARED / "bench"))
    subset = sys.argv[2] if sys.argv[2:] else "test"
    importlib.import_module("make_scenes").main(Path(sys.argv[1]), SPEECH, subset, SCENES)
