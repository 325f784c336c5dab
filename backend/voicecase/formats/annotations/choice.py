"""Which segments of a marking file are the speech of the speaker of interest.

A marking file may describe several speakers. Taking them all would compare a mixture of voices,
so anything that could mean more than one speaker is refused until the user says which.
"""

from collections.abc import Iterable
from pathlib import Path

from voicecase.engine.audio.segments import Segment, merged
from voicecase.engine.errors import Refusal
from voicecase.formats.annotations.reading import read_annotation
from voicecase.formats.annotations.times import Tiers

SPEECH, NOISE = "speech", "noise"
_NOT_SPEECH = {NOISE, "silent", "silence", "sil", "<sil>", "pause", "non-speech", "nonspeech"}


def read_regions(
    path: Path, *, tier: str | None = None, label: str | None = None
) -> tuple[Segment, ...]:
    """The speech regions in a marking file, as `speech_regions` chooses them."""
    return speech_regions(read_annotation(path), Path(path).name, tier=tier, label=label)


def speech_regions(
    tiers: Tiers, name: str, *, tier: str | None = None, label: str | None = None
) -> tuple[Segment, ...]:
    """The segments with `label`, all the speech on `tier`, or the file's only speaker.

    Letter case does not matter. Either name may be left out where the other decides.
    """
    filled = {key: segments for key, segments in tiers.items() if segments}
    if tier is not None:
        named = [tier] if tier in tiers else [key for key in tiers if _same(key, tier)]
        if not named:
            raise Refusal(f"{name} has no tier “{tier}”. Its tiers are {_listed(tiers)}.")
        filled = {key: tiers[key] for key in named}
    if label is None:
        found = {key: [s for s in filled[key] if is_speech(s.label)] for key in filled}
    else:
        found = {key: [s for s in filled[key] if _same(s.label, label)] for key in filled}
    found = {key: segments for key, segments in found.items() if segments}
    if not found and label is not None:
        if tier is None and any(_same(key, label) for key in filled):
            return speech_regions(tiers, name, tier=label)
        labels = _listed(each.label for segments in filled.values() for each in segments)
        raise Refusal(f"{name} has no label “{label}”. Its labels are {labels}.")
    if not found:
        where = "" if tier is None else f" on tier “{tier}”"
        raise Refusal(f"{name} marks no speech{where}: it has no labelled stretch of time.")
    if len(found) > 1:
        found = {key: found[key] for key in found if _same(key, SPEECH)} or found
    if len(found) > 1:
        raise Refusal(
            f"{name} has several tiers: {_listed(found)}. "
            "Name the tier that marks the speaker of interest."
        )
    ((key, segments),) = found.items()
    if tier is None and len({each.label.casefold() for each in segments}) > 1:
        raise Refusal(
            f"{name} has several labels: {_listed(each.label for each in segments)}. Name the "
            f"label of the speaker of interest or, if they are all that speaker, the tier “{key}”."
        )
    return merged(segments)


def noise_regions(tiers: Tiers) -> tuple[Segment, ...]:
    """The segments that are labelled `noise`, or lie on a tier of that name."""
    return merged(
        each
        for key, segments in tiers.items()
        for each in segments
        if _same(key, NOISE) or _same(each.label, NOISE)
    )


def is_speech(label: str) -> bool:
    return label.casefold() not in _NOT_SPEECH


def _same(one: str, other: str) -> bool:
    return one.strip().casefold() == other.strip().casefold()


def _listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    shown = ", ".join(f"“{each[:40]}”" for each in distinct[:8]) or "none"
    return shown + (f" and {len(distinct) - 8} more" if len(distinct) > 8 else "")
