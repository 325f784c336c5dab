"""The test of fit: whether a validation covers an exhibit's channel and voice.

Each check is a distance from the validation's recordings. Its limit lies where hardly any of those
would reach if they were exhibits themselves, which is found with each one's speaker left out.

- Four checks are of the channel's traces, the measures that a system cannot normalise away. Each
  takes the greater of two distances: in any direction among its own measures, and along the one
  direction in which more of its kind of damage moves them all, which is far more sensitive.
- One is of pitch.
- Two are the system's own: how strange it finds the recording as a whole, and in the directions
  by which it tells voices apart.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from voicecase.engine.arrays import Arrays, Floats, Mask, Texts
from voicecase.engine.channels.traces import KINDS
from voicecase.engine.evidence.spread import held_out, scatter, squared_distances, whitening
from voicecase.engine.settings import Frozen

Subject: TypeAlias = Literal["channel", "voice"]


class _Kind(NamedTuple):
    subject: Subject
    label: str
    reach: float
    """The limit, in robust standard deviations of the log distance."""
    least_spread: float


_CHECKS = {
    "noise": _Kind("channel", "Background noise", 4, 0.23),
    "dynamics": _Kind("channel", "Range of levels", 4, 0.23),
    "decay": _Kind("channel", "Echo", 4, 0.23),
    "texture": _Kind("channel", "Fine detail and coding", 4, 0.23),
    "overall": _Kind("channel", "Overall, to the system", 3.8, 0.07),
    "voice": _Kind("voice", "Voice, to the system", 3.3, 0.12),
}
_SHIFT_REACH = 3.6
_INFERRED_REACH = 1.3
"""The channel's limits lie this much further out for an inferred range, which is made for the
exhibits, and so is far narrower than a population's own."""
_EDGE_SHIFT = 0.5
"""The share of a shift's limit beyond which two channels are both at one edge."""
PITCH = "Pitch"
"""The label of the one check that no channel moves."""
_PITCH_REACH, _LEAST_PITCH_SPREAD = 3.0, 0.12
_EDGE_EACH, _EDGE_MEAN = 0.4, 0.63
"""Shares of the pitch's limit, beyond which two voices are both at one edge of the population."""
_USUAL = (5, 50, 95)


class Check(Frozen):
    """One measure of how far an exhibit lies from a validation's recordings."""

    subject: Subject
    label: str
    distance: float
    """As a share of the limit, so that above 1 is a misfit."""
    usual: tuple[float, float, float]
    """The same for the validation's own recordings: the 5th, 50th and 95th percentile."""
    detail: str = ""


@dataclass(frozen=True)
class Reference:
    """One side's recordings."""

    traces: Floats
    speakers: Texts
    tested: Mask
    """The rows that are test recordings. The others add to the range of channels."""
    shifts: Floats
    """How more of each kind of damage moves the traces: (kinds, measures)."""
    strangeness: Floats
    """Its logs, of the test recordings. It has no columns where no system can tell."""
    pitches_hz: Floats
    """One for each speaker of the population."""
    inferred: bool = False

    @property
    def leeway(self) -> float:
        return _INFERRED_REACH if self.inferred else 1


def learn(reference: Reference) -> Arrays:
    """The centres, spreads and limits against which `assess` holds an exhibit."""
    model: dict[str, Floats] = {}
    distances: dict[str, Floats] = {}
    count = len(set(reference.speakers))
    for kind, rows in _by_kind(reference.traces):
        own: Floats = np.zeros(len(rows))
        for out in held_out(reference.speakers):
            centre = rows[~out].mean(axis=0)
            white = whitening(scatter(rows[~out] - centre), count)
            own[out] = np.sqrt(squared_distances(rows[out] - centre, white))
        distances[kind] = own[reference.tested]
        model[f"{kind} centre"] = centre = rows.mean(axis=0)
        model[f"{kind} whitening"] = whitening(scatter(rows - centre), count)
    distances |= _by_system(reference.strangeness)
    for kind, own in distances.items():
        middle, high = np.percentile(np.log(own + 1e-9), [50, 84])
        subject, _, reach, least_spread = _CHECKS[kind]
        reach *= reference.leeway if subject == "channel" else 1
        limit = np.exp(middle + reach * max(high - middle, least_spread))
        model[f"{kind} limit"] = np.array(limit)
        model[f"{kind} usual"] = np.percentile(own / limit, _USUAL)
    model |= _directions(reference, count)
    low, middle, high = np.percentile(np.log(reference.pitches_hz), [16, 50, 84])
    spreads = np.maximum([middle - low, high - middle], _LEAST_PITCH_SPREAD)
    reaches = _PITCH_REACH * spreads * np.sqrt(1 + 6 / len(reference.pitches_hz))
    model["pitch range"] = np.exp([middle - reaches[0], middle, middle + reaches[1]])
    own = np.abs(_pitch_offsets(reference.pitches_hz, model["pitch range"]))
    return model | {
        "pitch usual": np.percentile(own, _USUAL),
        "inferred": np.array(reference.inferred),
    }


def _directions(reference: Reference, speakers: int) -> Arrays:
    """A discriminant for each shift, and the least, usual and most that it gives."""

    def fitted(rows: Floats) -> tuple[Floats, Floats]:
        white = whitening(scatter(rows - rows.mean(axis=0)), speakers)
        whitened = reference.shifts @ white
        lengths = np.linalg.norm(whitened, axis=1) + 1e-9
        return rows.mean(axis=0), white @ whitened.T / lengths

    along = np.zeros((len(reference.traces), len(KINDS)))
    for out in held_out(reference.speakers):
        centre, weights = fitted(reference.traces[~out])
        along[out] = (reference.traces[out] - centre) @ weights
    far_low, low, middle, high, far_high = np.percentile(along, [5, 16, 50, 84, 95], axis=0)
    spreads = np.maximum(np.array([middle - low, high - middle]), 0.8)
    spreads = np.maximum(spreads, np.array([middle - far_low, far_high - middle]) / 1.8)
    reach = _SHIFT_REACH * reference.leeway
    below, above = reach * spreads * np.sqrt(1 + 6 / speakers)
    centre, weights = fitted(reference.traces)
    ends = np.array([middle - below, middle, middle + above]) + centre @ weights
    return {"shift weights": weights, "shift range": ends}


def assess(model: Arrays, profiles: Arrays, strangeness: Floats) -> list[Check]:
    """From the profiles of an exhibit's pieces. Each check takes their median."""
    distances = {
        kind: np.sqrt(squared_distances(rows - model[f"{kind} centre"], model[f"{kind} whitening"]))
        for kind, rows in _by_kind(profiles["traces"])
    }
    shifted = dict(zip(KINDS, np.abs(_shift_offsets(model, profiles)), strict=True))
    distances |= _by_system(strangeness)
    checks = [
        Check(
            subject=_CHECKS[kind].subject,
            label=_CHECKS[kind].label,
            distance=round(
                float(max(np.median(own) / model[f"{kind} limit"], shifted.get(kind, 0))), 3
            ),
            usual=model[f"{kind} usual"].round(3).tolist(),
        )
        for kind, own in distances.items()
    ]
    pitch_hz, (low, _, high) = np.median(profiles["pitch"]), model["pitch range"]
    pitch = Check(
        subject="voice",
        label=PITCH,
        distance=round(abs(pitch_offset(model, profiles)), 3),
        usual=model["pitch usual"].round(3).tolist(),
        detail=f"{pitch_hz:.0f} Hz, where the population covers {low:.0f} to {high:.0f}",
    )
    return [*checks, pitch]


def pitch_offset(model: Arrays, profiles: Arrays) -> float:
    """From −1 at the lowest pitch that is covered, to 1 at the highest."""
    return float(_pitch_offsets(np.median(profiles["pitch"]), model["pitch range"]))


def both_at_an_edge(one: float, other: float) -> bool:
    """From two pitch offsets. Few test speakers are there, so any two such voices seem alike."""
    beyond = min(abs(one), abs(other)) > _EDGE_EACH and abs(one + other) / 2 > _EDGE_MEAN
    return beyond and one * other > 0


def both_shifted(sides: Sequence[tuple[Arrays, Arrays]]) -> list[str]:
    """From two models and profiles, the channel checks on which both lie well to one side."""
    one, other = (_shift_offsets(*each) for each in sides)
    beyond = (one * other > 0) & (np.minimum(np.abs(one), np.abs(other)) > _EDGE_SHIFT)
    return [_CHECKS[kind].label for kind, both in zip(KINDS, beyond, strict=True) if both]


def misfits(checks: Sequence[Check], subject: Subject) -> list[Check]:
    """The checks of that subject which lie beyond their limit."""
    return [each for each in checks if each.subject == subject and each.distance > 1]


def _by_kind(traces: Floats) -> Iterator[tuple[str, Floats]]:
    return zip(KINDS, np.split(traces, np.cumsum([*KINDS.values()])[:-1], axis=1), strict=True)


def _by_system(strangeness: Floats) -> dict[str, Floats]:
    return dict(zip(("overall", "voice"), np.exp(strangeness.T), strict=False))


def _shift_offsets(model: Arrays, profiles: Arrays) -> Floats:
    along = np.median(profiles["traces"] @ model["shift weights"], axis=0)
    return _offsets(along, model["shift range"])


def _pitch_offsets(pitches_hz: Floats, range_hz: Floats) -> Floats:
    return _offsets(np.log(pitches_hz), np.log(range_hz))


def _offsets(values: Floats, limits: Floats) -> Floats:
    """−1 at the first of the limits, 0 at the second, and 1 at the third."""
    low, middle, high = limits
    return (values - middle) / np.where(values > middle, high - middle, middle - low)
