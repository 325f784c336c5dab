"""An exhibit in pieces of the validated amount, each measured and represented."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.audio.segments import Segment, within
from voicecase.engine.audio.speech import FRAME_S
from voicecase.engine.evidence import profile
from voicecase.engine.evidence.typicality import plain_measures
from voicecase.engine.models.parameters import prefixed, unprefixed
from voicecase.engine.run import Run
from voicecase.pipeline.cache import Cache
from voicecase.pipeline.checks.exhibits import require_measurable, require_validated_amount
from voicecase.pipeline.recording import MarkedAudio, Recording, Side
from voicecase.pipeline.results import AmountUsed, ExhibitUse, SecondVoice
from voicecase.pipeline.speech.exhibits import exhibit_speech, joined, remembered, speech_of_parts
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.validation.archive import Models
from voicecase.pipeline.validation.training import Representation, strangeness


@dataclass(frozen=True)
class Pieces:
    """All that comparisons need of one exhibit."""

    spans_s: Sequence[tuple[float, float]]
    """In the file, or in the joined speech of a session's parts."""
    representations: Sequence[Sequence[Representation]]
    """For each system, of each piece."""
    strangeness: Floats
    profiles: Arrays
    use: ExhibitUse
    past_limit: bool
    """It has more marked audio than is read."""


def pieces_of(
    models: Models, side: Side, exhibit: Recording, run: Run, cache: Cache | None
) -> Pieces:
    """Validations that share their training and this side's amount share this work too."""
    systems = [each.system for each in models.trained]
    key = (
        [(each.name, each.version, each.measuring_settings()) for each in systems],
        [each.extractors for each in models.trained],
        (models.amounts[side], models.all_pieces, bool(models.fit), profile.VERSION),
        exhibit.control,
    )
    stored = remembered(exhibit, cache, key, lambda: _measured(models, side, exhibit, run))
    spans_s = [(start_s, end_s) for start_s, end_s in stored["spans_s"].tolist()]
    representations: list[list[dict[int, dict[str, Any]]]] = [
        [{} for _ in spans_s] for _ in systems
    ]
    for name, array in unprefixed("represented ", stored).items():
        number, piece, fold, own = name.split(" ", 3)
        representations[int(number)][int(piece)].setdefault(int(fold), {})[own] = array
    amounts = tuple(
        AmountUsed(system=system.label, unit=system.unit, available=held, used=used)
        for system, (held, used) in zip(systems, stored["amounts"].tolist(), strict=True)
    )
    first, *further = (
        MarkedAudio(name=p.name, side=side, sha256=p.sha256, channel=p.channel, regions=p.regions)
        for p in exhibit.parts
    )
    return Pieces(
        spans_s=spans_s,
        representations=representations,
        strangeness=strangeness(models.trained, representations, side),
        profiles=unprefixed("profile ", stored),
        use=ExhibitUse(
            **dict(first),
            amounts=amounts,
            further=tuple(further) or None,
            second_voices=_second_voices(models, side, exhibit, run, cache),
        ),
        past_limit=bool(stored["past_limit"]),
    )


def _measured(models: Models, side: Side, exhibit: Recording, run: Run) -> Arrays:
    systems, speech = [each.system for each in models.trained], exhibit_speech(exhibit)
    needed, held = models.amounts[side], [system.amount(speech) for system in systems]
    if exhibit.control:
        require_measurable(exhibit, systems, held)
    else:
        require_validated_amount(exhibit, side, systems, held, needed)
    count = max(system.piece_count(speech, n) for system, n in zip(systems, needed, strict=True))
    count = count if models.all_pieces else 1
    cuts = [system.pieces(speech, n, count) for system, n in zip(systems, needed, strict=True)]

    def profile_of(place: int) -> Arrays:
        if models.fit:
            return profile.profile(cuts[0][place][1])
        own = (each[place][1] for each in cuts)  # an archive of version 1 checks every system's
        return {"plain": np.array([plain_measures(each.waveform, each.active) for each in own])}

    utterance = Utterance(exhibit, side)
    in_file = float if exhibit.further else utterance.in_file
    first = [system.amount(own[0][1]) for system, own in zip(systems, cuts, strict=True)]
    stored = {
        "spans_s": np.array([(in_file(s), in_file(s + p.waveform.duration_s)) for s, p in cuts[0]]),
        "amounts": np.column_stack([held, held if models.all_pieces else first]),
        "past_limit": np.array(
            any(each.is_past_limit(speech.waveform) for each in _parts(exhibit))
        ),
        **prefixed("profile ", profile.stacked(list(run.map(profile_of, range(count))))),
    }
    for number, (trained, own) in enumerate(zip(models.trained, cuts, strict=True)):
        measure = partial(trained.system.measure, for_training=False)
        measured = list(run.map(measure, [piece for _, piece in own]))
        for place, piece in enumerate(trained.represent_pieces(measured, run)):
            for fold, arrays in piece.items():
                stored |= prefixed(f"represented {number} {place} {fold} ", arrays)
    return stored


def _parts(exhibit: Recording) -> list[Utterance]:
    return [Utterance(part, None) for part in exhibit.parts]


def _second_voices(
    models: Models, side: Side, exhibit: Recording, run: Run, cache: Cache | None
) -> tuple[SecondVoice, ...] | None:
    """The parts of a session are checked together, since each could be another person's."""
    if exhibit.control or not (check := models.voices.get(side)):
        return None

    def listen() -> Arrays:
        parts = speech_of_parts(exhibit)
        if (spans := check.other_voice(joined(parts), run)) is None:
            return {}
        found, start_s = {}, 0.0
        for number, (utterance, speech) in enumerate(zip(_parts(exhibit), parts, strict=True)):
            part = Segment(start_s, start_s := start_s + len(speech.active) * FRAME_S)
            own = ((a - part.start_s, b - part.start_s) for a, b, _ in within(spans, [part]))
            found[str(number)] = np.array([list(map(utterance.in_file, ends)) for ends in own])
        return found

    if not (
        stored := remembered(
            exhibit, cache, (check.key, check.model["usual"], check.model["speakers"]), listen
        )
    ):
        return None
    findings = []
    for number, utterance in enumerate(_parts(exhibit)):
        part, spans = utterance.recording, [Segment(*ends) for ends in stored[str(number)].tolist()]
        if marked := within(spans, part.regions or spans):
            own = {"name": part.name, "source": utterance.source, "reason": part.one_voice}
            findings.append(SecondVoice(**own, spans=marked))
    return tuple(findings)
