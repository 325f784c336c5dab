"""Trying a network on speech before it is trusted: three made-up voices, twice each."""

import hashlib

import numpy as np

from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.errors import Refusal
from voicecase.engine.models.projection import length_normalised
from voicecase.engine.systems.base import Speech
from voicecase.engine.systems.network import RATE_HZ, load_network
from voicecase.engine.systems.neural import Neural

_VOICES = ((95, 0.92), (150, 1.04), (240, 1.2))
"""The pitch, and how far the formants are scaled."""
_VOWELS = np.array(
    [[730, 1090, 2440], [270, 2290, 3010], [300, 870, 2240], [530, 1840, 2480], [570, 840, 2410]]
)
_SYLLABLE = RATE_HZ // 4


def auditioned(content: bytes) -> dict[str, str]:
    """The neural system's settings for a model, or a refusal of it."""
    network, sha256 = load_network(content), hashlib.sha256(content).hexdigest()
    settings = {
        "model_sha256": sha256,
        "front_end": network.front_end(),
        "output": network.embedding_output(),
    }
    system, rng = (
        Neural.model_validate(settings).with_assets({sha256: content}),
        np.random.default_rng(0),
    )
    heard = [_speech(*voice, rng) for voice in _VOICES for _ in range(2)]
    vectors = np.vstack([system.measure(each, for_training=False)["embeddings"] for each in heard])
    vectors = vectors.astype(float)
    if np.allclose(vectors.sum(axis=1), 1) or np.allclose(
        np.logaddexp.reduce(vectors, 1), 0, 0, 1e-3
    ):
        raise Refusal("This model gives the probabilities of classes, and not a speaker embedding.")
    unit = length_normalised(vectors)
    likeness = unit[::2] @ unit[1::2].T
    if not np.all(np.diag(likeness) > likeness.mean(axis=1) + 1e-4):
        raise Refusal("This model cannot tell three very different test voices apart.")
    return settings


def _speech(pitch_hz: float, scale: float, rng: np.random.Generator) -> Speech:
    hz, syllables = np.fft.rfftfreq(_SYLLABLE, 1 / RATE_HZ), []
    for vowel in rng.permutation(np.tile(_VOWELS, (2, 1))):
        first_hz, last_hz = pitch_hz * rng.uniform(0.9, 1.1, 2)
        cycles = np.cumsum(np.linspace(first_hz, last_hz, _SYLLABLE) / RATE_HZ)
        source = np.diff(cycles // 1, prepend=0) + 0.01 * rng.standard_normal(_SYLLABLE)
        formants = scale * np.r_[vowel, 3500, 4500, 5500, 6500][:, None]
        tract = np.prod(1 / (1 - (hz / formants) ** 2 + 0.08j * hz / formants), axis=0)
        sound = np.fft.irfft(np.fft.rfft(source) * tract / (1 + hz / 200))
        syllables.append(sound / sound.std() * np.hanning(_SYLLABLE) ** 0.5)
    samples = 0.05 * np.concatenate(syllables).astype(np.float32)
    return Speech(Waveform(samples, RATE_HZ), np.ones(len(samples) * 100 // RATE_HZ, bool), ())
