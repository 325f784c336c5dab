"""Which channel of an inferred range each utterance goes through.

- Each training utterance has a channel of its own, some from well around the range and in any seat.
  A long recording gives each side one half.
- On each side the test speakers are dealt into small groups, and a group has one channel. The two
  sides' channels are separate.
- If the exhibits could share a channel, every test utterance is also heard through its speaker's
  channel of the other side. That is its twin, and within a group it makes trials that share one.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from voicecase.engine.channels.inference import Drawn
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.design import Design
from voicecase.pipeline.recording import SIDES, Side, other, trial_kind
from voicecase.pipeline.speech.inferring import Inferred
from voicecase.pipeline.speech.utterances import SimulatedChannel, Utterance, utterances_of

_OTHER_BANDWIDTH = 1.5
"""One channel never leaves two exhibits this many times apart in bandwidth."""
_GROUP = 5
_WIDE_TRAINING_PERCENT = 30


@dataclass(frozen=True)
class Utterances:
    """A design's training and test utterances. A twin has the other side's channel."""

    train: list[Utterance]
    test: list[Utterance]
    twins: dict[Utterance, Utterance]

    @property
    def tested(self) -> list[Utterance]:
        """The test utterances and their twins."""
        return [*self.test, *self.twins.values()]


def could_share(design: Design, inferred: Mapping[Side, Inferred]) -> bool:
    """Whether the two sides may have come through one channel."""
    if len(inferred) < len(SIDES):
        return False
    ratios = np.divide.outer(*(inferred[side].bandwidths_hz for side in SIDES))
    return design.sharing == "shared" or bool(
        (np.maximum(ratios, 1 / ratios) < _OTHER_BANDWIDTH).any()
    )


def design_utterances(design: Design, inferred: Mapping[Side, Inferred]) -> Utterances:
    """Give each of a design's utterances a channel from its side's range."""
    train = utterances_of(design.train, design.conditions, for_training=True)
    test = utterances_of(design.test, design.conditions, for_training=False)
    sharing = could_share(design, inferred)
    groups = {
        side: _groups(test, design.paired_by, side, _GROUP if sharing else 1) for side in inferred
    }

    def trained(utterance: Utterance) -> Utterance:
        if not utterance.side or utterance.side not in inferred:
            return utterance
        found, luck = inferred[utterance.side], int(key_of(utterance.source, utterance.side), 16)
        wide = luck % 100 < _WIDE_TRAINING_PERCENT
        draws = found.range.possible if wide else found.range.likely
        simulated = simulated_channel(found, draws[luck // 100 % len(draws)], luck % 2**32)
        simulated = replace(simulated, seat=None) if wide else simulated
        halved = utterance.recording.side is None and len(inferred) == len(SIDES)
        half = (int(utterance.source, 16) + SIDES.index(utterance.side)) % 2 if halved else None
        enough_s = [system.enough_training_s for system in design.systems]
        limit_s = None if None in enough_s else max(filter(None, enough_s))
        return replace(utterance, simulated=replace(simulated, half=half, enough_s=limit_s))

    def tested(utterance: Utterance, side: Side | None) -> Utterance:
        if not side or side not in inferred:
            return utterance
        found, group = inferred[side], groups[side][utterance.recording.speaker]
        draws = found.range.likely
        # The golden ratio's multiples spread evenly over the draws, and so over the exhibits.
        drawn = draws[int(group * 0.618034 % 1 * len(draws))]
        simulated = simulated_channel(found, drawn, len(SIDES) * group + SIDES.index(side))
        simulated = replace(simulated, enough_s=_enough_s(design, SIDES if sharing else [side]))
        return replace(utterance, condition=design.conditions[side], simulated=simulated)

    heard = [tested(utterance, utterance.side) for utterance in test]
    twins = {
        utterance: tested(utterance, other(utterance.side))
        for utterance in heard
        if sharing and utterance.side
    }
    return Utterances([trained(utterance) for utterance in train], heard, twins)


def simulated_channel(found: Inferred, drawn: Drawn, equipment: int) -> SimulatedChannel:
    """A drawn channel, with the noise and the seat of its exhibit."""
    noise, seat = found.noises[drawn.exhibit], found.seats[drawn.exhibit]
    return SimulatedChannel(drawn.channel, equipment, noise, seat, found.key, found.sha256s)


def _groups(
    utterances: Sequence[Utterance], match: Sequence[str], side: Side, size: int
) -> dict[str, int]:
    """Each speaker's group. Its speakers agree in what trials are matched on."""
    kinds: dict[str, tuple[str, ...]] = {}
    for recording in (utterance.recording for utterance in utterances):
        kinds.setdefault(recording.speaker, trial_kind(recording, match))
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
        design.amounts.get(side, {}).get(system.label) if system.unit == "seconds" else None
        for side in sides
        for system in design.systems
    ]
    return None if None in amounts else max(filter(None, amounts))
