"""The family of channels, as it is before anything is known of an exhibit.

Draws are columns of equal length, named as the fields of `Channel`.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from voicecase.engine.arrays import Floats
from voicecase.engine.channels.channel import NO_OVERLOAD_DB, NO_ROOM_DB, grid_hz
from voicecase.engine.conditions.chain import CodecStep, InferredStep
from voicecase.engine.conditions.codec_table import CodecName

Draws: TypeAlias = dict[str, NDArray[Any]]

_USUAL: dict[tuple[CodecName, float], tuple[float, float]] = {
    ("amr-nb", 4.75): (2, 0),
    ("amr-nb", 7.4): (1.5, 0),
    ("amr-nb", 12.2): (1.5, 0),
    ("gsm", 13): (1.5, 0),
    ("g723.1", 6.3): (1, 0),
    ("g726", 16): (0.7, 0),
    ("g726", 32): (0.7, 0),
    ("opus", 6): (0.7, 0),
    ("opus", 12): (0.7, 1),
    ("mp3", 8): (0.4, 0),
    ("mp3", 16): (0.4, 1),
    ("aac", 16): (0.3, 1),
    ("mp2", 32): (0, 1),
    ("g722", 64): (0, 0.5),
    ("alaw", 64): (0, 0),
    ("mulaw", 64): (0, 0),
}
"""Each earlier codec and bit rate, with its weight for narrow-band and for wide-band exhibits."""
_UNCODED = (4, 10)
EARLIER_CODECS = (None, *(CodecStep(codec=name, bit_rate_kbps=kbps) for name, kbps in _USUAL))


def draw(
    count: int, sample_rate_hz: int, snr_db: float, known: InferredStep, rng: np.random.Generator
) -> Draws:
    """`snr_db` is the exhibit's, as measured, which processing may have moved either way."""
    narrow = sample_rate_hz == 8000

    def sometimes(share: float, values: Floats, otherwise: float, state: str = "") -> Floats:
        share = {"present": 1, "absent": 0}.get(state, share)
        return np.where(rng.random(count) < share, values, otherwise)

    def even(low: float, high: float) -> Floats:
        return rng.uniform(low, high, count)

    def geometric(low: float, high: float) -> Floats:
        return np.exp(even(np.log(low), np.log(high)))

    suppression_db = sometimes(0.25, even(5, 22), 0, known.noise_suppression)
    strength = sometimes(0.85, even(0.2, 1), -1) * even(0.7, 1)
    compression = sometimes(0.4, strength, 0, known.gain_control)
    line_noise = rng.random(count) < 0.25
    moved_db = np.where(line_noise, 0, compression * even(0, 20) - suppression_db * even(0.5, 1))
    moved_db += sometimes(0.15, even(0, 25), 0)  # the population may have the noise already
    codecs = _codec_weights(narrow, known)
    return {
        "reverberation_s": geometric(known.shortest_reverberation_s, known.longest_reverberation_s),
        "direct_db": sometimes(0.45 if narrow else 0.8, even(-14, 16), NO_ROOM_DB, known.room),
        "early_share": even(0, 0.8) ** 2,
        "snr_db": np.maximum(snr_db + moved_db + rng.normal(0, 3, count), -3),
        "own_noise": rng.random(count) < (1 if known.files else 0.65),
        "unsteadiness": sometimes(0.5, even(0.1, 1), 0),
        "line_noise": line_noise,
        "suppression_db": suppression_db,
        "compression": compression,
        "recovery_s": geometric(0.03, 1.5),
        "headroom_db": sometimes(0.12, even(3, 14), NO_OVERLOAD_DB),
        "earlier_codec": rng.choice(len(codecs), count, p=codecs / codecs.sum()),
    }


def _codec_weights(narrow: bool, known: InferredStep) -> Floats:
    if known.earlier_codec == "unknown":
        return np.array([_UNCODED, *_USUAL.values()])[:, 0 if narrow else 1]
    names = [each.codec if each else "absent" for each in EARLIER_CODECS]
    return (np.array(names) == known.earlier_codec).astype(float)


def coordinates(draws: Draws) -> Floats:
    """The draws as points, about as far apart as they sound: (draws, dimensions)."""
    echo = 1 / (1 + 10 ** (draws["direct_db"] / 14))
    compression = draws["compression"]
    codecs = np.eye(len(EARLIER_CODECS))[draws["earlier_codec"]]
    codecs[:, 1:4] = codecs[:, 1:4] @ np.triu(np.ones((3, 3))) * 0.7  # one codec's three rates
    return np.column_stack(
        [
            3 * echo,
            1.8 * np.sqrt(echo) * np.log(draws["reverberation_s"] / 0.2),
            1.5 * echo * draws["early_share"],
            draws["snr_db"] / 8,
            0.5 * draws["own_noise"],
            draws["unsteadiness"] * ~draws["own_noise"],
            0.5 * draws["line_noise"],
            draws["suppression_db"] / 12,
            2 * np.maximum(compression, 0),
            np.minimum(compression, 0),
            0.7 * np.abs(compression) * np.log(draws["recovery_s"] / 0.5),
            np.maximum(15 - draws["headroom_db"], 0) / 8,
            0.6 * codecs[:, 1:],
        ]
    )


def responses_db(count: int, sample_rate_hz: int, rng: np.random.Generator) -> Floats:
    """Microphones with smooth colours, behind band edges of any steepness: (count, grid)."""
    hz = np.maximum(grid_hz(sample_rate_hz), 20)
    octaves = np.log2(np.maximum(hz, 100))
    nearness = np.exp(-0.5 * ((octaves[:, None] - np.linspace(6.5, 13, 14)) / 0.45) ** 2)
    colours = rng.normal(0, 3, (count, 14)) @ nearness.T + rng.normal(0, 2, (count, 1)) * octaves
    low_hz = np.exp(rng.uniform(np.log(25), np.log(450), (count, 1)))
    high_hz = rng.uniform(0.3, 0.6, (count, 1)) * sample_rate_hz
    low_order, high_order = rng.uniform(1, 6, (count, 1)), rng.uniform(2, 24, (count, 1))
    loss = (1 + (low_hz / hz) ** (2 * low_order)) * (1 + (hz / high_hz) ** (2 * high_order))
    return colours - np.minimum(10 * np.log10(loss), 45)
