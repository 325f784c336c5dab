"""Which channel of an inferred range each take goes through.

- Each training take has a channel of its own, some from well around the range and in any seat.
  A long recording gives each side one half.
- On each side the test speakers are dealt into small groups, and a group has one channel. The two
  sides' channels are separate.
- If the exhibits could share a channel, every test take is also heard through its speaker's
  channel of the other side. That is its twin, and within a group it makes trials that share one.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from voicecase.engine.channels.inference import Drawn
from voicecase.formats.cells import label_key
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.design import Design
from voicecase.pipeline.inferring import Inferred
from voicecase.pipeline.recording import SIDES, Side, other
from voicecase.pipeline.takes import Passage, Take, takes_of

_OTHER_BANDWIDTH = 1.5
"""One channel never leaves two exhibits this many times apart in bandwidth."""
_GROUP = 5
_WIDE_TRAINING_PERCENT = 30


@dataclass(frozen=True)
class Takes:
    train: list[Take]
    test: list[Take]
    twins: dict[Take, Take]


def could_share(design: Design, inferred: Mapping[Side, Inferred]) -> bool:
    if len(inferred) < len(SIDES):
        return False
    ratios = np.divide.outer(*(inferred[side].bandwidths_hz for side in SIDES))
    return design.sharing == "shared" or bool(
        (np.maximum(ratios, 1 / ratios) < _OTHER_BANDWIDTH).any()
    )


def design_takes(design: Design, inferred: Mapping[Side, Inferred]) -> Takes:
    train = takes_of(design.train, design.conditions, for_training=True)
    test = takes_of(design.test, design.conditions, for_training=False)
    sharing = could_share(design, inferred)
    groups = {
        side: _groups(test, design.paired_by, side, _GROUP if sharing else 1) for side in inferred
    }

    def trained(take: Take) -> Take:
        if not take.side or take.side not in inferred:
            return take
        found, luck = inferred[take.side], int(key_of(take.source, take.side), 16)
        wide = luck % 100 < _WIDE_TRAINING_PERCENT
        draws = found.range.possible if wide else found.range.likely
        passage = passage_of(found, draws[luck // 100 % len(draws)], luck % 2**32)
        passage = replace(passage, seat=None) if wide else passage
        halved = take.recording.side is None and len(inferred) == len(SIDES)
        half = (int(take.source, 16) + SIDES.index(take.side)) % 2 if halved else None
        enough_s = [system.enough_training_s for system in design.systems]
        limit_s = None if None in enough_s else max(filter(None, enough_s))
        return replace(take, passage=replace(passage, half=half, enough_s=limit_s))

    def tested(take: Take, side: Side | None) -> Take:
        if not side or side not in inferred:
            return take
        found, group = inferred[side], groups[side][take.recording.speaker]
        draws = found.range.likely
        # The golden ratio's multiples spread evenly over the draws, and so over the exhibits.
        drawn = draws[int(group * 0.618034 % 1 * len(draws))]
        passage = passage_of(found, drawn, len(SIDES) * group + SIDES.index(side))
        passage = replace(passage, enough_s=_enough_s(design, SIDES if sharing else [side]))
        return replace(take, condition=design.conditions[side], passage=passage)

    heard = [tested(take, take.side) for take in test]
    twins = {take: tested(take, other(take.side)) for take in heard if sharing and take.side}
    return Takes([trained(take) for take in train], heard, twins)


def passage_of(found: Inferred, drawn: Drawn, equipment: int) -> Passage:
    noise, seat = found.noises[drawn.exhibit], found.seats[drawn.exhibit]
    return Passage(drawn.channel, equipment, noise, seat, found.key, found.sha256s)


def _groups(takes: Sequence[Take], match: Sequence[str], side: Side, size: int) -> dict[str, int]:
    """Each speaker's group. Its speakers agree in what trials are matched on."""
    kinds: dict[str, tuple[str, ...]] = {}
    for recording in (take.recording for take in takes):
        values = tuple(label_key(recording.attributes.get(column, "")) for column in match)
        kinds.setdefault(recording.speaker, values)
    alike = defaultdict(list)
    for speaker in sorted(kinds, key=lambda speaker: key_of(side, speaker)):
        alike[kinds[speaker]].append(speaker)
    groups, first = dict[str, int](), 0
    for _, speakers in sorted(alike.items()):
        count = max(1, round(len(speakers) / size))
        groups |= {speaker: first + place % count for place, speaker in enumerate(speakers)}
        first += count
    return groups


def _enough_s(design: Design, sides: Sequence[Side]) -> float | None:
    """The most speech that any system will take of a test recording, if that is limited."""
    amounts = [
        design.amounts.get(side, {}).get(system.name) if system.unit == "seconds" else None
        for side in sides
        for system in design.systems
    ]
    return None if None in amounts else max(filter(None, amounts))
