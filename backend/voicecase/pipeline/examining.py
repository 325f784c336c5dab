"""One exhibit as a validated system hears it: in pieces, represented, and tested for fit.

No voice is scored against another here, so all of it can be shown before acceptance.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.audio.fingerprint import Fingerprint
from voicecase.engine.errors import Refusal
from voicecase.engine.evidence import fit
from voicecase.engine.evidence.profile import profile, stacked
from voicecase.engine.evidence.sharing import degree, finding, in_one_seat, is_among
from voicecase.engine.evidence.typicality import plain_measures, unlikeness
from voicecase.engine.progress import silent
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech
from voicecase.pipeline.archive import Hearing
from voicecase.pipeline.design import MIN_SHARE_OF_AMOUNT
from voicecase.pipeline.exhibits import exhibit_fingerprint, exhibit_speech
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.results import AmountUsed, ExhibitUse, Fit
from voicecase.pipeline.screening import in_units
from voicecase.pipeline.takes import Take
from voicecase.pipeline.training import strangeness

_WAYS_OUT = {
    "channel": "Check its side, channel and marking, or validate under conditions like its own.",
    "voice": "Check that one speaker is marked, and that the population is the relevant one.",
}


@dataclass(frozen=True)
class Pieces:
    spans_s: Sequence[tuple[float, float]]
    """In the file."""
    representations: Sequence[Sequence[Arrays]]
    """For each system, of each piece."""
    strangeness: Floats
    profiles: Arrays
    use: ExhibitUse


@dataclass(frozen=True)
class Examined:
    recording: Recording
    fingerprint: Fingerprint
    fit: Fit
    pieces: Pieces | None
    """None where it is refused before they can be made."""
    past_limit: bool = False
    """It has more marked audio than is read."""


def examine(hearing: Hearing, side: Side, recording: Recording, run: Run) -> Examined:
    """A refusal is part of the result."""
    take, peaks = Take(recording, side), Fingerprint()
    try:
        speech = exhibit_speech(take)
        peaks = exhibit_fingerprint(take, speech)
        pieces = _pieces(hearing, side, take, speech, replace(run, progress=silent))
    except Refusal as refusal:
        return Examined(
            recording, peaks, Fit(name=recording.name, side=side, refusal=str(refusal)), None
        )
    checks: list[fit.Check] = []
    if model := hearing.fit.get(side):
        checks = fit.assess(model, pieces.profiles, pieces.strangeness)
    plain, seen = (
        np.median(pieces.profiles["plain"], axis=0),
        hearing.validation[f"{side}_profiles"],
    )
    reasons = (unlikeness(own, seen[:, n]) for n, own in enumerate(np.atleast_2d(plain)))
    reason = next(filter(None, reasons), None)
    result = Fit(
        name=recording.name,
        side=side,
        checks=tuple(checks),
        refusal=_misfit(recording.name, side, reason, checks),
    )
    return Examined(recording, peaks, result, pieces, take.is_past_limit(speech.waveform))


def pair_misfit(hearing: Hearing, questioned: Examined, known: Examined) -> str | None:
    """Why the validation does not cover two exhibits together, though each fits by itself."""
    if not (hearing.fit and questioned.pieces and known.pieces):
        return None
    models = [hearing.fit[side] for side in SIDES]
    sides = list(zip(models, (questioned.pieces.profiles, known.pieces.profiles), strict=True))
    names = f"{questioned.recording.name} and {known.recording.name}"
    offsets = [fit.pitch_offset(*each) for each in sides]
    if fit.both_at_an_edge(*offsets):
        return (
            f"The voices of {names} are both {'higher' if offsets[0] > 0 else 'lower'} than nearly "
            "all of the population's. The validation has too few such speakers to tell how alike "
            f"they usually are. {_WAYS_OUT['voice']}"
        )
    if reason := _seat_misfit(hearing, questioned.pieces.profiles, known.pieces.profiles):
        return f"{names} {reason}"
    if not all(model["inferred"] for model in models) and (labels := fit.both_shifted(sides)):
        return (
            f"The channels of {names} are both unlike nearly all of the validation's in the same "
            f"way, in: {'; '.join(labels).lower()}. That makes any two people sound alike. "
            "Validate again with both conditions inferred from the exhibits."
        )
    if hearing.sharing and not hearing.sharing["realised"]:
        found = degree(
            hearing.sharing, questioned.pieces.profiles, known.pieces.profiles, "unknown"
        )
        if finding(found) == "shared":
            return (
                f"{names} came through one channel, but the population's questioned and known "
                "recordings were made so differently that no trial does. Validate on recordings "
                "that can serve on both sides."
            )
    return None


def _seat_misfit(hearing: Hearing, questioned: Arrays, known: Arrays) -> str | None:
    models = [hearing.fit[side] for side in SIDES]
    ripples = [own["ripple"].mean(axis=(0, 1)) for own in (questioned, known)]
    sides = list(zip(ripples, models, strict=True))
    one_seat = "have the echo of one seat in one room, which makes any two people sound alike."
    if not hearing.sharing:
        # A seat that the validation's recordings all have too is allowed for.
        if in_one_seat(*(own - model["ripple"] for own, model in sides)):
            return (
                f"{one_seat} This validation does not allow for that. Validate again with both "
                "conditions inferred from the exhibits, and state that they share a channel."
            )
    elif in_one_seat(*ripples):
        if not any(is_among(own, model["seats"]) for own, model in sides):
            return f"{one_seat} This validation is for another. Validate again for these exhibits."
    elif (
        in_one_seat(*(model["ripple"] for model in models))
        and finding(degree(hearing.sharing, questioned, known, "unknown")) == "separate"
    ):
        return (
            "came through separate channels, and this validation is for one seat in one room, "
            "where voices sound more alike. Validate again for these exhibits."
        )
    return None


def _pieces(hearing: Hearing, side: Side, take: Take, speech: Speech, run: Run) -> Pieces:
    recording, systems = take.recording, [each.system for each in hearing.trained]
    needed, held = hearing.amounts[side], [system.amount(speech) for system in systems]
    for system, amount, own in zip(systems, needed, held, strict=True):
        if own < max(MIN_SHARE_OF_AMOUNT * amount, system.minimum_amount()):
            raise Refusal(
                f"{recording.name} has {in_units(own, system)}; this validation is for {amount:g} "
                f"on the {side} side, and needs at least {MIN_SHARE_OF_AMOUNT:.0%} of that. Mark "
                f"more speech, or validate for a smaller amount. {system.amount_hint()}".strip()
            )
    count = max(system.piece_count(speech, n) for system, n in zip(systems, needed, strict=True))
    count = count if hearing.all_pieces else 1
    cuts = [system.pieces(speech, n, count) for system, n in zip(systems, needed, strict=True)]

    def represented(number: int) -> list[Arrays]:
        system, model = systems[number], hearing.trained[number].model
        measured = run.map(lambda cut: system.measure(cut[1], for_training=False), cuts[number])
        return system.represent(model, list(measured), run)

    def profile_of(place: int) -> Arrays:
        if hearing.fit:
            return profile(cuts[0][place][1])
        own = (each[place][1] for each in cuts)  # an archive of version 1 checks every system's
        return {"plain": np.array([plain_measures(each.waveform, each.active) for each in own])}

    used = (
        held
        if hearing.all_pieces
        else [s.amount(c[0][1]) for s, c in zip(systems, cuts, strict=True)]
    )
    representations = [represented(number) for number in range(len(systems))]
    return Pieces(
        spans_s=[
            (take.in_file(start_s), take.in_file(start_s + piece.waveform.duration_s))
            for start_s, piece in cuts[0]
        ],
        representations=representations,
        strangeness=strangeness(hearing.trained, representations, side),
        profiles=stacked(list(run.map(profile_of, range(count)))),
        use=ExhibitUse(
            name=recording.name,
            side=side,
            sha256=recording.sha256,
            channel=recording.channel,
            regions=recording.regions,
            amounts=tuple(
                AmountUsed(system=system.name, unit=system.unit, available=own, used=amount)
                for system, own, amount in zip(systems, held, used, strict=True)
            ),
        ),
    )


def _misfit(name: str, side: Side, plain: str | None, checks: Sequence[fit.Check]) -> str | None:
    if plain:
        return (
            f"{name} is unlike every {side} recording of the validation: {plain}. The validation "
            f"says nothing about such a recording. {_WAYS_OUT['channel']}"
        )
    for subject in ("channel", "voice"):
        if failed := fit.misfits(checks, subject):
            which = "; ".join(
                each.label[0].lower() + each.label[1:] + (each.detail and f" ({each.detail})")
                for each in failed
            )
            return (
                f"The {subject} of {name} is unlike every {side} recording of the validation, in: "
                f"{which}. The validation says nothing about such a {subject}. {_WAYS_OUT[subject]}"
            )
    return None
