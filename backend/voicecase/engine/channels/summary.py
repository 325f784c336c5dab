"""A range of channels, in a few numbers that a result can keep, and in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Self, TypeAlias

import numpy as np

from voicecase.engine.channels.channel import NO_OVERLOAD_DB, NO_ROOM_DB, Channel, grid_hz
from voicecase.engine.conditions.codec_table import CODECS
from voicecase.engine.settings import Frozen

Span: TypeAlias = tuple[float, float]
"""The 5th and the 95th percentile."""

_EDGE_DB = 12
_RARE = 0.05


class Summary(Frozen):
    """Shares are of the channels."""

    room_share: float
    reverberation_s: Span | None
    direct_db: Span | None
    low_hz: Span
    high_hz: Span
    snr_db: Span
    own_noise_share: float
    suppression_share: float
    gain_control_share: float
    overload_share: float
    earlier_codec_shares: dict[str, float]
    last_codecs: tuple[str, ...]
    level_dbfs: Span

    @classmethod
    def of(cls, channels: Sequence[Channel]) -> Self:
        def share(chosen: Sequence[object]) -> float:
            return round(sum(map(bool, chosen)) / len(channels), 2)

        rooms = [each for each in channels if each.direct_db < NO_ROOM_DB]
        edges = [_edges_hz(each) for each in channels]
        codecs = Counter(CODECS[c.earlier_codec.codec].title for c in channels if c.earlier_codec)
        return cls(
            room_share=share(rooms),
            reverberation_s=_span([each.reverberation_s for each in rooms], 2) if rooms else None,
            direct_db=_span([each.direct_db for each in rooms]) if rooms else None,
            low_hz=_span([low for low, _ in edges], -1),
            high_hz=_span([high for _, high in edges], -2),
            snr_db=_span([each.snr_db for each in channels]),
            own_noise_share=share([each.own_noise for each in channels]),
            suppression_share=share([each.suppression_db for each in channels]),
            gain_control_share=share([each.compression for each in channels]),
            overload_share=share([each.headroom_db < NO_OVERLOAD_DB for each in channels]),
            earlier_codec_shares={n: round(c / len(channels), 2) for n, c in codecs.most_common()},
            last_codecs=tuple(
                sorted({CODECS[c.last_codec.codec].title for c in channels if c.last_codec})
            ),
            level_dbfs=_span([each.level_dbfs for each in channels]),
        )

    def in_words(self) -> Iterator[tuple[str, str]]:
        room = _likelihood(self.room_share)
        if self.reverberation_s and self.direct_db and self.room_share >= _RARE:
            room += (
                f". It takes {_between(self.reverberation_s)} s to die away, and the direct sound "
                f"is {_between(self.direct_db)} dB above it"
            )
        yield "Room echo", room
        yield (
            "Microphone and band",
            f"Its lower edge is at {_between(self.low_hz)} Hz and its upper at "
            f"{_between(self.high_hz)} Hz, with any colouring that the exhibits allow",
        )
        yield (
            "Noise",
            f"{_between(self.snr_db)} dB below the speech. It is the exhibits' own in "
            f"{self.own_noise_share:.0%} of the channels, and otherwise has its spectrum",
        )
        yield "Noise suppression", _likelihood(self.suppression_share)
        yield "Gain control", _likelihood(self.gain_control_share)
        yield "Overload", _likelihood(self.overload_share)
        shares = self.earlier_codec_shares
        usual = ", ".join(f"{n} {share:.0%}" for n, share in shares.items() if share >= _RARE)
        yield "Earlier codec", _likelihood(min(sum(shares.values()), 1)) + (usual and f": {usual}")
        yield "The file's codec", ", ".join(self.last_codecs) or "None that is simulated"
        yield "Level", f"{_between(self.level_dbfs)} dBFS"


def _edges_hz(channel: Channel) -> tuple[float, float]:
    hz, response = grid_hz(channel.sample_rate_hz), np.array(channel.response_db)
    passed = hz[response >= np.median(response[(hz > 500) & (hz < 2500)]) - _EDGE_DB]
    return passed[0], passed[-1]


def _span(values: Sequence[float], digits: int = 0) -> Span:
    low, high = np.percentile(values, [5, 95]).round(digits) + 0.0
    return low, high


def _between(span: Span) -> str:
    return " to ".join(dict.fromkeys(f"{end:,g}" for end in span)).replace("-", "−")


def _likelihood(share: float) -> str:
    words = ("Unlikely", "Possible", "Likely")[int(np.digitize(share, (0.15, 0.75)))]
    return f"{words} ({share:.0%} of the channels)"
