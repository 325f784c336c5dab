"""Which segments of a marking file are the speech of the speaker of interest.

A marking file may describe several speakers. Taking them all would compare a mixture of voices,
so anything that could mean more than one speaker is refused until the user says which, and time
in which somebody else speaks too is left out.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from voicecase.engine.audio.segments import Segment, merged, total_s, without
from voicecase.engine.errors import Refusal
from voicecase.formats.annotations.labels import NOISE, SPEECH, are_tokens, describes, same, spoken
from voicecase.formats.annotations.reading import read_annotation
from voicecase.formats.annotations.times import Tiers

_LISTED = 8
_DESCRIBING_SHARE = 0.2
"""A tier whose times differ from the speech's by less is taken to describe it."""


class Choice(NamedTuple):
    regions: tuple[Segment, ...]
    channel: int | None = None
    """The one that the file says it marks."""
    notes: tuple[str, ...] = ()
    """What was left out."""


def read_speech(path: Path, *, label: str | None = None, channel: int | None = None) -> Choice:
    return choose_speech(read_annotation(path), Path(path).name, label=label, channel=channel)


def choose_speech(
    tiers: Tiers,
    name: str,
    *,
    tier: str | None = None,
    label: str | None = None,
    channel: int | None = None,
) -> Choice:
    """The segments with `label`, all the speech on `tier`, or the file's only speaker.

    Letter case does not matter. Either name may be left out where the other decides.
    """
    tiers = on_channel(tiers, channel, name)
    asked = dict(tiers)
    if tier is not None:
        named = [tier] if tier in tiers else [key for key in tiers if same(key, tier)]
        if not named:
            raise Refusal(f"{name} has no tier “{tier}”. Its tiers are {_listed(tiers)}.")
        asked = {key: tiers[key] for key in named}
    if label is None:
        key, segments = _unlabelled(asked, name)
        if tier is None and len({each.label.casefold() for each in segments}) > 1:
            raise Refusal(
                f"{name} has several labels: {_listed(each.label for each in segments)}. Name the "
                "label of the speaker of interest or, if they are all that speaker, the tier "
                f"“{key}”."
            )
        return alone(tiers, key, segments, name)
    labelled = {key: [s for s in asked[key] if same(s.label, label)] for key in asked}
    if found := {key: segments for key, segments in labelled.items() if segments}:
        return alone(tiers, *_only_tier(found, name), name)
    if tier is None and any(same(key, label) for key in asked):
        return choose_speech(tiers, name, tier=label)
    labels = _listed(each.label for segments in asked.values() for each in segments)
    raise Refusal(f"{name} has no label “{label}”. Its labels are {labels}.")


def alone(tiers: Tiers, tier: str, segments: Sequence[Segment], name: str) -> Choice:
    """Some of a tier's segments, less the time in which anybody else speaks."""
    regions, own = merged(segments), {each.label.casefold() for each in segments}
    others: dict[str, list[Segment]] = {}
    for each in spoken(tier, tiers[tier]):
        if each.label.casefold() not in own:
            others.setdefault(each.label, []).append(each)
    for key, beside in tiers.items():
        if key == tier or key in tiers.channels or same(key, SPEECH) or describes(key, beside):
            continue
        beside = tuple(spoken(key, beside))
        apart_s = total_s(without(regions, beside)) + total_s(without(beside, regions))
        if apart_s > _DESCRIBING_SHARE * total_s(regions) and not are_tokens(beside):
            others.setdefault(key, []).extend(beside)
    kept = without(regions, [each for theirs in others.values() for each in theirs])
    if kept == regions:
        return Choice(regions, tiers.channels.get(tier))
    names = list(others)[:_LISTED]
    who = _listed([key for key in names if without(regions, others[key]) != regions] or names)
    if not kept:
        raise Refusal(f"In {name}, all of that speech is shared with {who}.")
    note = f"{total_s(regions) - total_s(kept):.1f} s shared with {who} was left out."
    return Choice(kept, tiers.channels.get(tier), (note,))


def on_channel(tiers: Tiers, channel: int | None, name: str) -> Tiers:
    """Without the tiers that say they are for another channel."""
    kept = {key: own for key, own in tiers.items() if tiers.channels.get(key) in (None, channel)}
    if channel is None or len(kept) == len(tiers):
        return tiers
    if not kept:
        require_marked_channel(name, next(iter(tiers.channels.values())), channel)
    return Tiers(kept, tiers.channels)


def require_marked_channel(name: str, marked: int | None, channel: int | None) -> None:
    if marked and channel and marked != channel:
        raise Refusal(
            f"{name} marks channel {marked}, not channel {channel}. Choose that channel or, if the "
            "marking was made on an export of this one, correct its channel field."
        )


def noise_regions(tiers: Tiers) -> tuple[Segment, ...]:
    """The segments that are labelled `noise`, or lie on a tier of that name."""
    return merged(
        each
        for key, segments in tiers.items()
        for each in segments
        if same(key, NOISE) or same(each.label, NOISE)
    )


def _unlabelled(tiers: dict[str, tuple[Segment, ...]], name: str) -> tuple[str, list[Segment]]:
    """A blank tier counts: it may be the speaker's, and the filled one somebody else's."""
    found = {key: spoken(key, segments) for key, segments in tiers.items()}
    if not found or (len(found) > 1 and not any(found.values())):
        raise Refusal(f"{name} marks no speech: it has no labelled stretch of time.")
    counted = {key: own for key, own in found.items() if own or not describes(key, own)}
    key, segments = _only_tier(counted or found, name)
    if not segments:
        raise Refusal(f"{name} marks no speech: its tier “{key[:40]}” marks nothing as speech.")
    return key, segments


def _only_tier(found: dict[str, list[Segment]], name: str) -> tuple[str, list[Segment]]:
    found = {key: found[key] for key in found if same(key, SPEECH)} or found
    if len(found) > 1:
        raise Refusal(
            f"{name} has several tiers: {_listed(found)}. "
            "Name the tier that marks the speaker of interest."
        )
    return next(iter(found.items()))


def _listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    shown = ", ".join(f"“{each[:40]}”" for each in distinct[:_LISTED]) or "none"
    return shown + (f" and {len(distinct) - _LISTED} more" if len(distinct) > _LISTED else "")
