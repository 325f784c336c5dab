"""What the file in a manifest's `annotation` column says about its recording."""

from pathlib import Path
from typing import NamedTuple

from voicecase.engine.audio.segments import Segment, within
from voicecase.engine.errors import Refusal
from voicecase.formats.annotations import Choice, Tiers, choose_speech, read_annotation
from voicecase.formats.annotations.choice import require_marked_channel
from voicecase.formats.annotations.labels import (
    SPEECH,
    are_tokens,
    are_transcribed,
    describes,
    holds_phones,
    same,
    spoken,
)
from voicecase.formats.tables.manifest import ManifestRow


class Marks(NamedTuple):
    speech: Choice | None
    """None means all of it."""
    tokens: tuple[Segment, ...]


def read_marks(path: Path, *, name: str | None = None) -> Marks:
    """The only speaker's speech, as any marking is chosen, and the phones."""
    name = name or path.name
    tiers = read_annotation(path, name=name)
    tokens = _tokens(tiers, name)
    people: dict[str, tuple[Segment, ...]] = {}
    for tier, segments in tiers.items():
        if _holds_tokens(tiers, tier):  # Audacity has one tier for everything
            segments = tuple(each for each in segments if same(each.label, SPEECH))
            people |= {tier: segments} if segments and len(tiers) == 1 else {}
        elif not describes(tier, segments):
            own = spoken(tier, segments)
            unlabelled = are_transcribed(own) and tier not in tiers.channels
            people[tier] = (
                tuple(each._replace(label="") for each in own) if unlabelled else segments
            )
    if not any(own or same(tier, SPEECH) for tier, own in people.items()) and (
        tokens or not people
    ):
        return Marks(None, tokens)
    try:
        return Marks(choose_speech(Tiers(people, tiers.channels), name), tokens)
    except Refusal as refusal:
        way_out = "For a manifest, save a marking of that speaker alone."
        raise Refusal(f"{refusal} {way_out}") from None


def read_tokens(path: Path) -> tuple[Segment, ...]:
    return _tokens(read_annotation(path), path.name)


def marks_of(row: ManifestRow) -> tuple[tuple[Segment, ...] | None, tuple[Segment, ...]]:
    """The regions and tokens of a row whose files are on this machine."""
    speech, tokens = read_marks(row.annotation) if row.annotation else (None, ())
    return regions_of(speech, row.span, row.channel, row.annotation_file or row.file), tokens


def regions_of(
    speech: Choice | None, span: Segment | None, channel: int | None, name: str
) -> tuple[Segment, ...] | None:
    """From a row's annotation, its start and stop, and its channel. None means everything."""
    if speech is None:
        return span and (span,)
    require_marked_channel(name, speech.channel, channel)
    if not (regions := within(speech.regions, [span]) if span else speech.regions):
        raise Refusal(f"{name} marks no speech between the row's start and stop.")
    return regions


def _holds_tokens(tiers: Tiers, tier: str) -> bool:
    if tier in tiers.channels or same(tier, SPEECH):
        return False
    labelled = [each for each in spoken(tier, tiers[tier]) if not same(each.label, SPEECH)]
    return holds_phones(tier, labelled) or (not describes(tier, labelled) and are_tokens(labelled))


def _tokens(tiers: Tiers, name: str) -> tuple[Segment, ...]:
    """From the tier `phones`, or the only one with such short segments."""
    found = {
        tier: own
        for tier, segments in tiers.items()
        if _holds_tokens(tiers, tier) and not tier.casefold().startswith("rejected")
        if (own := [each for each in spoken(tier, segments) if not same(each.label, SPEECH)])
    }
    candidates = [tier for tier in found if holds_phones(tier, found[tier])] or list(found)
    if len(candidates) > 1:
        raise Refusal(
            f"{name} has several tiers that could hold the speaker's phones "
            f"({', '.join(tier[:40] for tier in candidates[:5])}). "
            "Name that tier, and no other, phones."
        )
    return tuple(found[candidates[0]]) if candidates else ()
