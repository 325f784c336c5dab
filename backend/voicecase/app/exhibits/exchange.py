"""Markings to and from the files of Praat, ELAN, Audacity and diarisation programs."""

from contextlib import suppress
from pathlib import PurePath
from typing import Literal, TypeAlias

from voicecase.app.exhibits import markings
from voicecase.app.exhibits.schemas import (
    MAX_LABEL_LENGTH,
    MAX_REGIONS,
    MAX_TOKENS,
    MarkingFileOut,
    SpeechChoice,
    Token,
    TokenChoice,
)
from voicecase.app.exhibits.tables import Exhibit, MarkingVersion
from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal
from voicecase.formats.annotations import Tiers, choose_speech, parse_annotation
from voicecase.formats.annotations.audacity import write_audacity
from voicecase.formats.annotations.choice import alone, noise_regions, on_channel
from voicecase.formats.annotations.labels import MOST_SPEAKERS, NOISE, SPEECH, spoken
from voicecase.formats.annotations.rttm import write_rttm
from voicecase.formats.annotations.textgrid import write_textgrid
from voicecase.formats.audio.reading import require_within

MarkingFormat: TypeAlias = Literal["textgrid", "audacity", "rttm"]

_PHONES, _REJECTED = "phones", "rejected phones"
_PHONE_TIERS = {_PHONES, "phone", "phonemes", "phoneme", "segments", "tokens", "mau"}
_MAX_TIERS = 50


def export_marking(
    exhibit: Exhibit, marking: MarkingVersion, form: MarkingFormat
) -> tuple[str, bytes]:
    """A file's name and content. Only a TextGrid holds the tokens too."""
    stem = PurePath(exhibit.name).stem
    speech = tuple(Segment(start_s, end_s, SPEECH) for start_s, end_s in marking.speech)
    noise = tuple(Segment(start_s, end_s, NOISE) for start_s, end_s in marking.noise)
    if form == "textgrid":
        tiers = {SPEECH: speech, NOISE: noise, _PHONES: markings.tokens_of(marking)}
        if rejected := markings.tokens_of(marking, rejected=True):
            tiers[_REJECTED] = rejected
        suffix, text = "TextGrid", write_textgrid(tiers, markings.inspection_of(exhibit).duration_s)
    elif form == "audacity":
        suffix, text = "txt", write_audacity(speech + noise)
    else:
        suffix, text = "rttm", write_rttm(stem, marking.channel, speech, noise)
    return f"{stem}-marking-{marking.version}.{suffix}", text.encode()


def read_marking_file(
    exhibit: Exhibit, data: bytes, name: str, channel: int | None
) -> MarkingFileOut:
    """Everything that the file could mean for a channel of this exhibit. Nothing is saved."""
    tiers = parse_annotation(data, name)
    if markings.inspection_of(exhibit).only_channel is None:
        tiers = on_channel(tiers, channel, name)
    if not any(tiers.values()):
        raise Refusal(f"{name} has no labelled stretch of time.")
    if len(tiers) > _MAX_TIERS or sum(map(len, tiers.values())) > 3 * MAX_TOKENS:
        raise Refusal(f"{name} has over {_MAX_TIERS} tiers or {3 * MAX_TOKENS:,} labels.")
    last_s = max(each.end_s for segments in tiers.values() for each in segments)
    require_within(exhibit.name, markings.inspection_of(exhibit).duration_s, last_s)

    choices = _speech_choices(tiers, name)
    suggested = None
    with suppress(Refusal):  # the practitioner chooses
        meant = markings.as_regions(choose_speech(tiers, name).regions)
        suggested = next((n for n, each in enumerate(choices) if each.regions == meant), None)
    tokens = _token_choices(tiers)
    return MarkingFileOut(
        speech=choices,
        suggested_speech=suggested,
        noise=markings.as_regions(noise_regions(tiers)),
        tokens=tokens,
        suggested_tokens=next(
            (n for n, each in enumerate(tokens) if each.tier.casefold() in _PHONE_TIERS), None
        ),
    )


def _speech_choices(tiers: Tiers, name: str) -> list[SpeechChoice]:
    choices = []
    for tier, segments in tiers.items():
        speech = spoken(tier, segments)
        by_label: dict[str, list[Segment]] = {}
        for each in speech:
            by_label.setdefault(each.label.casefold(), []).append(each)
        groups: list[tuple[str | None, list[Segment]]] = [(None, speech)]
        if 1 < len(by_label) <= MOST_SPEAKERS and tier.casefold() not in _PHONE_TIERS:
            groups[:0] = [(group[0].label, group) for group in by_label.values()]
        for label, group in groups:
            with suppress(Refusal):  # they never speak alone
                regions, _, notes = alone(tiers, tier, group, name)
                if 0 < len(regions) <= MAX_REGIONS:
                    own = markings.as_regions(regions)
                    choices.append(SpeechChoice(tier=tier, label=label, regions=own, notes=notes))
    return choices


def _token_choices(tiers: Tiers) -> list[TokenChoice]:
    # Export moves tokens that overlap to tiers named "phones 2" and so on.
    grouped: dict[str, list[tuple[Segment, bool]]] = {}
    for tier, segments in tiers.items():
        stem = tier.rstrip("0123456789").removesuffix(" ")
        own = SPEECH in tiers and stem in (_PHONES, _REJECTED)
        rejected = stem == _REJECTED
        key = _PHONES if own or rejected else tier
        grouped.setdefault(key, []).extend((each, rejected) for each in segments if each.label)
    return [
        TokenChoice(
            tier=tier,
            tokens=[
                Token(start_s=start_s, end_s=end_s, label=label, rejected=rejected)
                for (start_s, end_s, label), rejected in sorted(found)
            ],
        )
        for tier, found in grouped.items()
        if tier.casefold() not in (SPEECH, NOISE)
        and 0 < len(found) <= MAX_TOKENS
        and all(len(each.label) <= MAX_LABEL_LENGTH for each, _ in found)
    ]
