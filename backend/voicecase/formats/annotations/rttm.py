"""NIST Rich Transcription Time Marked files, as diarisation programs write them.

A line holds: type, recording, channel, start, duration, word, subtype, speaker, and two more.
"""

import re
from collections.abc import Iterable

from voicecase.engine.audio.segments import Segment
from voicecase.formats.annotations.times import Malformed, Tiers, seconds, segment, time_text

_TURN = re.compile(r'\s*"?(SPEAKER|NON-SPEECH)"?(\s+|[;,])\S.*[0-9]', re.IGNORECASE)
_OTHER_TYPES = {
    *("A/P", "CB", "EDIT", "FILLER", "IP", "LEXEME", "NO_RT_METADATA", "NON-LEX", "NOSCORE"),
    *("SEGMENT", "SPKR-INFO", "SU"),
}


def is_turn_line(line: str) -> bool:
    return bool(_TURN.match(line)) and len(re.split(r"[\s;,]+", line.strip())) >= 5


def parse_rttm(lines: list[str]) -> Tiers:
    """A tier for each recording and channel, with the speakers as labels."""
    turns: dict[tuple[str, str], list[Segment]] = {}
    for number, line in enumerate(lines, 1):
        place = f"line {number}"
        if not (found := _TURN.match(line)):
            kind = re.split(r"[\s;,]", line.strip(), maxsplit=1)[0].strip('"')
            expected = turns or "<NA>" in line
            if expected and kind and kind[0] != "#" and kind.upper() not in _OTHER_TYPES:
                raise Malformed(f"{place}: “{kind[:30]}” is not a type of RTTM line with times.")
            continue
        fields = [each.strip(' "') for each in line.strip().split(found[2].strip() or None)]
        if len(fields) < 8:
            raise Malformed(f"{place}: an RTTM line needs at least 8 fields, not {len(fields)}.")
        start_s, duration_s = seconds(fields[3], place), seconds(fields[4], place)
        label = fields[7] if found[1].upper() == "SPEAKER" else _non_speech_label(fields[6])
        turn = segment(start_s, round(start_s + duration_s, 9), label, place)
        if turn.duration_s > 0:
            turns.setdefault((fields[1], fields[2]), []).append(turn)
    several_channels = len({recording for recording, _ in turns}) < len(turns)
    return {
        f"{recording} channel {channel}" if several_channels else recording: tuple(sorted(each))
        for (recording, channel), each in turns.items()
    }


def _non_speech_label(subtype: str) -> str:
    return "noise" if subtype.lower() == "noise" else "non-speech"


def write_rttm(
    recording: str, channel: int, speech: Iterable[Segment], noise: Iterable[Segment]
) -> str:
    name = re.sub(r'[\s;,"]+', "_", recording) or "recording"
    rows = [(each, "SPEAKER", "<NA> speech") for each in speech]
    rows += [(each, "NON-SPEECH", "noise <NA>") for each in noise]
    return "".join(
        f"{kind} {name} {channel} {time_text(each.start_s)} {time_text(each.duration_s)} "
        f"<NA> {who} <NA> <NA>\n"
        for each, kind, who in sorted(rows)
    )
