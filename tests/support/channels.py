"""Rooms and calls for exhibits, made without the product's own family of channels."""

import csv

import numpy as np
import soundfile
from scipy import signal


def in_a_room(samples, seat=0, noise_seed=0, decay_s=0.55, snr_db=22):
    """At 16 kHz, with as much echo as direct sound, and a low hiss."""
    time_s = np.arange(round(decay_s * 16000)) / 16000
    response = np.random.default_rng(seat).laplace(size=len(time_s)) * 1000 ** (-time_s / decay_s)
    response[:60] = 0
    response *= 1.3 / np.linalg.norm(response)
    response[0] = 1
    heard = signal.oaconvolve(samples, response)[: len(samples)]
    white = np.random.default_rng(noise_seed).standard_normal(len(samples))
    noise = signal.lfilter([1], [1, -0.8], white)
    return 0.05 * (heard / heard.std() + noise / noise.std() * 10 ** (-snr_db / 20))


def speakers_of(shared, sex, subset):
    """Each speaker's recordings."""
    found = {}
    with (shared / "speech/recordings.csv").open() as table:
        for row in csv.DictReader(table):
            if (row["sex"], row["subset"]) == (sex, subset):
                found.setdefault(row["speaker"], []).append(row)
    return list(found.values())


def opening(shared, row, seconds):
    return soundfile.read(shared / "speech" / row["file"], frames=16000 * seconds)[0]


def population_of_men(shared, folder, seconds=20):
    """The manifest of every training man who has two sessions of that length."""
    folder.mkdir(parents=True, exist_ok=True)
    lines = ["file,speaker,session,sex"]
    for own in speakers_of(shared, "M", "train"):
        long = [row for row in own if float(row["seconds"]) >= seconds][:2]
        for row in long if len(long) > 1 else ():
            name = f"{row['speaker']}-{row['session']}.wav"
            soundfile.write(folder / name, opening(shared, row, seconds), 16000)
            lines.append(f"{name},{row['speaker']},{row['session']},M")
    (folder / "men.csv").write_text("\n".join(lines))
    return folder / "men.csv"


def room_exhibit(shared, row, path, seconds=20, seat=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    heard = in_a_room(opening(shared, row, seconds), seat, int(row["session"]))
    soundfile.write(path, heard, 16000)
    return path
