"""Proposing a recording's speakers, and correcting that. Every step gives new `Lanes`."""

from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from voicecase.engine.arrays import Floats, Ints, Mask
from voicecase.engine.audio.segments import Segment
from voicecase.engine.diarisation.clustering import MOST_SPEAKERS, cluster, reassigned
from voicecase.engine.diarisation.turns import LEAST_MARGIN, NOBODY, Heard, Lanes
from voicecase.engine.errors import Refusal

MOVES_BEFORE_PROPOSING = 3
_SURE_MARGIN = 0.3
_WORTH_HEARING_S, _TYPICAL_S = 0.5, 6


def proposed(heard: Heard, speakers: int | None = None) -> Lanes:
    """Numbered in order of first speaking. `speakers` is their number, if that is known."""
    require_count(speakers)
    labels, margins = cluster(
        heard.embeddings.astype(float), heard.durations_s, speakers, heard.links
    )
    order = list(dict.fromkeys([*labels[margins >= LEAST_MARGIN], *labels]))
    numbers = np.array([order.index(label) + 1 for label in labels], int)
    return _lanes(numbers, margins, np.zeros(len(labels), bool))


def require_count(speakers: int | None) -> None:
    """Refuse a number of speakers that is beyond the limits."""
    if speakers is not None and not 1 <= speakers <= MOST_SPEAKERS:
        raise Refusal(f"The number of speakers must be from 1 to {MOST_SPEAKERS}.")


def moved(heard: Heard, lanes: Lanes, span: Segment, speaker: int) -> Lanes:
    """Settle the stretches that lie mostly in a span as that speaker's, or as nobody's."""
    middles_s = np.array([(each.start_s + each.end_s) / 2 for each in heard.stretches])
    chosen = (span.start_s <= middles_s) & (middles_s <= span.end_s)
    if not chosen.any():
        raise Refusal("There is no turn there. Overlapped speech is given to nobody.")
    speakers, margins, settled = _arrays(lanes)
    changed = bool((np.array(lanes.given)[chosen] != speaker).any())
    speakers[chosen], settled[chosen] = speaker, True
    result = _lanes(
        speakers, margins, settled, lanes.corrections + changed, lanes.fresh_moves + changed
    )
    return again(heard, result) if result.fresh_moves >= MOVES_BEFORE_PROPOSING else result


def again(heard: Heard, lanes: Lanes) -> Lanes:
    """Propose all that nobody has settled, in the light of what they have."""
    speakers, margins, settled = _arrays(lanes)
    if (kept := speakers != NOBODY).any():
        own = heard.embeddings[kept].astype(float), heard.durations_s[kept]
        speakers[kept], margins[kept] = reassigned(*own, speakers[kept], settled[kept])
    return _lanes(speakers, margins, settled, lanes.corrections)


def merged_into(heard: Heard, lanes: Lanes, speaker: int, other: int) -> Lanes:
    """Two lanes are one person, who keeps the number `other`."""
    speakers, margins, settled = _arrays(lanes)
    speakers[speakers == speaker] = other
    return again(heard, _lanes(speakers, margins, settled, lanes.corrections + 1))


def split(heard: Heard, lanes: Lanes, speaker: int, fresh: int) -> Lanes:
    """One lane is two people. The one with less speech gets the number `fresh`."""
    speakers, margins, settled = _arrays(lanes)
    own = speakers == speaker
    if own.sum() < 2:
        raise Refusal("This speaker has too little speech to be split.")
    labels, _ = cluster(heard.embeddings[own].astype(float), heard.durations_s[own], 2)
    larger = np.bincount(labels, heard.durations_s[own]).argmax()
    speakers[own], settled[own] = np.where(labels == larger, speaker, fresh), False
    return again(heard, _lanes(speakers, margins, settled, lanes.corrections + 1))


def recounted(heard: Heard, lanes: Lanes, number: int, fresh: int) -> Lanes:
    """With so many speakers. Each takes the number of the old lane that is most like theirs."""
    old, _, settled = _arrays(lanes)
    new, margins, _ = _arrays(proposed(heard, number))
    shared_s = np.zeros((new.max(initial=0) + 1, fresh))
    np.add.at(shared_s, (new, old), heard.durations_s)
    rows, columns = linear_sum_assignment(-shared_s[1:, 1:])
    numbers = {r + 1: c + 1 for r, c in zip(rows, columns, strict=True) if shared_s[r + 1, c + 1]}
    further = count(fresh)
    numbers |= {own: next(further) for own in np.unique(new) if own not in numbers}
    settled &= np.isin(old, [NOBODY, *numbers.values()])
    speakers = np.where(settled, old, [numbers[own] for own in new])
    return again(heard, _lanes(speakers, margins, settled, lanes.corrections + 1))


def least_certain(heard: Heard, lanes: Lanes) -> list[int]:
    """The places of stretches to listen to. Those in a lane come first, since they can mislead."""
    _, margins, settled = _arrays(lanes)
    worth = ~settled & (margins < _SURE_MARGIN) & (heard.durations_s >= _WORTH_HEARING_S)
    return sorted(
        np.flatnonzero(worth).tolist(), key=lambda n: (margins[n] < LEAST_MARGIN, margins[n])
    )


def typical(heard: Heard, lanes: Lanes, speaker: int) -> list[Segment]:
    """A few seconds that are most surely that speaker's."""
    own = np.flatnonzero(np.array(lanes.given) == speaker)
    own = own[np.argsort(-(np.array(lanes.margins) * np.minimum(heard.durations_s, 2))[own])]
    enough = np.searchsorted(heard.durations_s[own].cumsum(), _TYPICAL_S) + 1
    return sorted(heard.stretches[place] for place in own[:enough])


def _arrays(lanes: Lanes) -> tuple[Ints, Floats, Mask]:
    return np.array(lanes.speakers, int), np.array(lanes.margins), np.array(lanes.settled, bool)


def _lanes(
    speakers: Ints, margins: Floats, settled: Mask, corrections: int = 0, fresh_moves: int = 0
) -> Lanes:
    if len(set(speakers) - {NOBODY}) > MOST_SPEAKERS:
        raise Refusal(f"A recording can have {MOST_SPEAKERS} speakers. Merge two first.")
    return Lanes(
        speakers=speakers.tolist(),
        margins=margins.round(3).tolist(),
        settled=settled.tolist(),
        corrections=corrections,
        fresh_moves=fresh_moves,
    )
