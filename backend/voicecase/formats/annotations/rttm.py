"""NIST Rich Transcription Time Marked files, as diarisation programs write them.

A line holds: type, recording, channel, start, duration, word, subtype, speaker, and two more.
"""

import re
from collections.abc import Iterable

from voicecase.engine.audio.segments import Segment
from voicecase.formats.annotations.times import (
    CHANNELS,
    NUMBER,
    Malformed,
    Tiers,
    seconds,
    segment,
    time_text,
)

_FIELD_BREAK = re.compile(r'[\s;,"]+')
_TURN = re.compile(r'\s*"?(SPEAKER|NON-SPEECH)"?(\s+|[;,])\S.*[0-9]', re.IGNORECASE)
_OTHER_TYPES = {
    *("A/P", "CB", "EDIT", "FILLER", "IP", "LEXEME", "NO_RT_METADATA", "NON-LEX", "NOSCORE"),
    *("SEGMENT", "SPKR-INFO", "SU"),
}
_BLANK = {"<NA>", "NA", "-"}
_AFTER_SPEAKER = r"<?NA>?|-|\d*[.,]\d+\*?"
_WHOLE_NUMBER = re.compile(r"\s(-?\d+)\s+(<NA>|\d*\.\d+)\s*$")


def is_turn_line(line: str) -> bool:
    return bool(_TURN.match(line)) and len(re.split(r"[\s;,]+", line.strip())) >= 5


def parse_rttm(lines: list[str]) -> Tiers:
    """A tier for each recording and channel, with the speakers as labels."""
    turns: dict[tuple[str, str], list[Segment]] = {}
    # A whole number is a confidence if it is the only one. Speaker 1 must never become Speaker 2.
    sure = {found[1] for line in lines if (found := _WHOLE_NUMBER.search(line[-200:]))}
    sure = sure if sure in ({"0"}, {"1"}, {"-1"}) else set()
    for number, line in enumerate(lines, 1):
        place = f"line {number}"
        if not (found := _TURN.match(line)):
            kind = re.split(r"[\s;,]", line.strip(), maxsplit=1)[0].strip('"')
            expected = turns or "<NA>" in line
            if expected and kind and kind[0] != "#" and kind.upper() not in _OTHER_TYPES:
                raise Malformed(f"{place}: “{kind[:30]}” is not a type of RTTM line with times.")
            continue
        separator = found[2].strip() or None
        fields = [each.strip(' "') for each in line.strip().split(separator)]
        fields = fields if separator else _rejoined(fields, sure, place)
        if len(fields) < 8:
            raise Malformed(f"{place}: an RTTM line needs at least 8 fields, not {len(fields)}.")
        start_s, duration_s = seconds(fields[3], place), seconds(fields[4], place)
        label = fields[7] if found[1].upper() == "SPEAKER" else _non_speech_label(fields[6])
        turn = segment(start_s, round(start_s + duration_s, 9), label, place)
        if turn.duration_s > 0:
            turns.setdefault((fields[1], fields[2]), []).append(turn)
    several_channels = len({recording for recording, _ in turns}) < len(turns)
    tiers = Tiers()
    for (recording, channel), own in turns.items():
        name = f"{recording} channel {channel}" if several_channels else recording
        tiers[name], tiers.channels[name] = tuple(sorted(own)), CHANNELS.get(channel.upper())
    return tiers


def _rejoined(words: list[str], sure: set[str], place: str) -> list[str]:
    """The fields, where the names of the recording and the speaker may hold spaces."""
    is_number = [bool(re.fullmatch(NUMBER, word)) for word in words]
    blanks = (n for n in range(5, len(words)) if words[n].upper() in _BLANK)
    word = next((n for n in blanks if is_number[n - 2] and is_number[n - 1]), None)
    if word is None:
        if len(words) > 10 or any(is_number[5:6]):
            raise Malformed(f"{place}: a space in a name hides which fields are the times.")
        return words
    speaker = words[word + 2 :]
    if len(speaker) > 2 and speaker[-2] in sure:
        del speaker[-2:]
    while len(speaker) > 1 and re.fullmatch(_AFTER_SPEAKER, speaker[-1], re.IGNORECASE):
        speaker.pop()
    names = " ".join(words[1 : word - 3]), " ".join(speaker)
    return [words[0], names[0], *words[word - 3 : word + 2], *filter(None, names[1:])]


def _non_speech_label(subtype: str) -> str:
    return "noise" if subtype.lower() == "noise" else "non-speech"


def write_rttm(
    recording: str, channel: int, speech: Iterable[Segment], noise: Iterable[Segment]
) -> str:
    """A stretch of speech is given to its label, or else to `speech`."""
    name = _FIELD_BREAK.sub("_", recording) or "recording"
    rows = [
        (each, "SPEAKER", f"<NA> {_FIELD_BREAK.sub('_', each.label) or 'speech'}")
        for each in speech
    ]
    rows += [(each, "NON-SPEECH", "noise <NA>") for each in noise]
    return "".join(
        f"{kind} {name} {channel} {time_text(each.start_s)} {time_text(each.duration_s)} "
        f"<NA> {who} <NA> <NA>\n"
        for each, kind, who in sorted(rows)
    )
