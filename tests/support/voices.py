"""Synthetic voices for the rules of casework, which a machine without real speech must test too."""

from voicecase.demo.population import write_population
from voicecase.demo.voices import Voices
from voicecase.formats.audio import write_wav

VOICES = Voices(sample_rate_hz=8000, session_effect=0.4)
STYLE = "conversation"
SUSPECT, SECOND, THIRD = 110, 108, 112
"""Men who are in no population here, and whose pitch is an ordinary one."""
RECORDINGS = {
    "interview": (SUSPECT, 1),
    "call": (SUSPECT, 2),
    "second-call": (SUSPECT, 3),
    "stranger": (SECOND, 2),
}


def synthetic_population(folder, speakers=range(26), seconds=20, sessions=2):
    """A manifest of men and women, with each speaker's rows together."""
    manifest = folder / "manifest.csv"
    return write_population(
        manifest, VOICES, speakers, sessions=sessions, duration_s=seconds, threads=2
    )


def spoken(path, speaker, session, seconds=20):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_wav(path, VOICES.speak(speaker, session, STYLE, seconds).waveform)
    return path


def synthetic_recordings(folder):
    """Three sessions of a suspect, and one of someone else."""
    return {name: spoken(folder / f"{name}.wav", *own) for name, own in RECORDINGS.items()}
