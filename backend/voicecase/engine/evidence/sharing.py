"""Whether two recordings went through one channel, and an LR that allows for it.

One line, device or seat in a room makes any two people alike. So scores are calibrated twice: on
trials whose recordings share a channel, and on trials whose recordings do not. With a degree of
sharing w, the log LR is (1 − w) · separate + w · shared. The recordings show w only as a range, and
the LR is the one nearest to 1 within it: cautious in both directions.

Two things show it. A seat in a room leaves the same ripple in both long-term spectra. And one
channel leaves traces and noise that differ no more than two voices make them.
"""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from voicecase.engine.arrays import Arrays, Floats, Ints, Texts
from voicecase.engine.evidence.spread import held_out, scatter, squared_distances, whitening

Sharing: TypeAlias = Literal["unknown", "shared", "separate"]
"""What the practitioner knows."""

_LEAST = (1.4, 2.3, 4), (1, 0.4, 0)
_MOST = (1.7, 2.3, 4, 8), (1, 0.7, 0.45, 0.2)
"""The degree, at squared distances between traces. Two voices through one channel are 1 apart.
Channels that differ a little still share much: a network, or a kind of handset."""
_RIPPLE_DB2 = (0.7, 2.0)
"""From a ripple that a voice could leave, to one that only a room can."""
_SEAT_CORRELATIONS = (0.25, 0.55)
_OTHER_SEAT = 0.25
"""The most that is shared between two seats: the microphone, and the room's kind of echo."""


INFERRED_MARGIN = 0.1
"""In log10 LR. A range of channels is more varied than the exhibits' one true channel, so its
trials score a little lower than the exhibits will, which would overstate a ratio above 1."""


_USUAL_STRANGENESS, _MARGIN_PER_DEVIATION = 0.75, 0.55
"""In standard deviations, and in log10 LR for each further one."""


class Degree(NamedTuple):
    """The range of how far two recordings share a channel: 0 is not at all, and 1 wholly."""

    least: Floats
    most: Floats


def learn(sides: list[tuple[Arrays, Ints, Texts]]) -> Arrays:
    """How traces vary between voices, from each side's profiles, channel numbers and speakers."""
    residuals = [
        _about_channels(_signatures(profiles), channels) for profiles, channels, _ in sides
    ]
    rows, speakers = np.vstack(residuals), np.concatenate([names for *_, names in sides])
    count, own = len(set(speakers)), np.zeros(len(rows))
    for out in held_out(speakers):
        own[out] = squared_distances(rows[out], whitening(2 * scatter(rows[~out]), count))
    usual = 2 * np.minimum(own, np.percentile(own, 90)).mean()
    return {"whitening": whitening(2 * scatter(rows), count) / np.sqrt(usual)}


def degree(model: Arrays, questioned: Arrays, known: Arrays, stated: Sharing) -> Degree:
    """For all pairs of two stacks of profiles: (questioned, known)."""
    one, other = (_signatures(each) @ model["whitening"] for each in (questioned, known))
    squares = np.sum(one**2, axis=1)[:, None] + np.sum(other**2, axis=1) - 2 * one @ other.T
    distances = squares / one.shape[1]
    least, most = np.interp(distances, *_LEAST), np.interp(distances, *_MOST)

    matching, one_seat = _seat(*(each["ripple"].mean(axis=1) for each in (questioned, known)))
    lasting = [np.prod(each["ripple"], axis=1).sum(axis=1) for each in (questioned, known)]
    two_seats = (1 - matching) * np.interp(np.minimum.outer(*lasting), _RIPPLE_DB2, (0, 1))
    least = np.maximum(least * (1 - two_seats), one_seat)
    most = np.maximum(np.minimum(most, 1 - (1 - _OTHER_SEAT) * two_seats), one_seat)
    if stated == "shared":
        return Degree(most, np.ones_like(most))
    if stated == "separate":  # which cannot undo how alike the two channels are
        return Degree(one_seat, most)
    return Degree(least, most)


def in_one_seat(one: Floats, other: Floats) -> bool:
    """Whether two mean ripples show one seat in one room."""
    return bool(_seat(one[None], other[None])[1] > 0.5)


def is_among(ripple: Floats, seats: Floats) -> bool:
    """Whether a mean ripple matches any of some recordings': (recordings, delays)."""
    return bool(_seat(ripple[None], seats)[0].max() > 0.5)


def finding(found: Degree) -> Sharing:
    """What some pairs' degrees come to."""
    if np.mean(found.least) >= 0.75:
        return "shared"
    return "separate" if np.mean(found.most) <= _OTHER_SEAT + 0.15 else "unknown"


def cautious_log10_lr(separate: Floats, shared: Floats, found: Degree) -> Floats:
    """Between the two calibrations, the log LR nearest to 0 that the degree allows."""
    ends = [separate + weight * (shared - separate) for weight in found]
    return np.median([*ends, np.zeros_like(ends[0])], axis=0)


def strangeness_scale(strangeness: Floats) -> Floats:
    """The mean and spread of the shared trials' overall strangeness, if a system can tell."""
    overall = strangeness[:, :1]
    return np.array([overall.mean(axis=0), overall.std(axis=0) + 1e-6])


def strangeness_margin(model: Arrays, strangeness: Floats, found: Degree) -> Floats:
    """A further margin, for recordings that share a channel and are both strange to the system.

    What a channel adds to two vectors alike lengthens them both, and raises their score. A few
    channels add far more than most, which a calibration on all of them averages away.
    """
    mean, spread = model["strangeness"]
    excess = np.maximum((strangeness[..., :1] - mean) / spread - _USUAL_STRANGENESS, 0)
    return found.most * _MARGIN_PER_DEVIATION * excess.sum(axis=-1)


def held_back(log10_lr: Floats, margin: Floats | float) -> Floats:
    """Ratios above 1 move that far towards it."""
    return log10_lr - np.clip(log10_lr, 0, margin)


def _seat(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    """From 0 to 1: how well all pairs of ripples match, and how surely that is a room's doing."""
    common = one @ other.T
    lengths = np.outer(np.linalg.norm(one, axis=1), np.linalg.norm(other, axis=1)) + 1e-9
    matching = np.interp(common / lengths, _SEAT_CORRELATIONS, (0, 1))
    return matching, matching * np.interp(common, _RIPPLE_DB2, (0, 1))


def _signatures(profiles: Arrays) -> Floats:
    return np.hstack([profiles["traces"], profiles["floors"]])


def _about_channels(rows: Floats, channels: Ints) -> Floats:
    """Each row less its channel's mean, scaled up for the part of it that the mean took."""
    _, number, counts = np.unique(channels, return_inverse=True, return_counts=True)
    sums = np.zeros((len(counts), rows.shape[1]))
    np.add.at(sums, number, rows)
    scale = np.sqrt(counts / np.maximum(counts - 1, 1))
    return (rows - (sums / counts[:, None])[number]) * scale[number, None]
