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
from voicecase.engine.evidence.typicality import plain_measures, unlikeness
from voicecase.engine.progress import silent
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech
from voicecase.pipeline.checks.fit import misfit, pair_misfit
from voicecase.pipeline.checks.population import in_units
from voicecase.pipeline.design import MIN_SHARE_OF_AMOUNT
from voicecase.pipeline.recording import Recording, Side
from voicecase.pipeline.results import AmountUsed, ExhibitUse, Fit
from voicecase.pipeline.speech.exhibits import exhibit_fingerprint, exhibit_speech
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.validation.archive import Models
from voicecase.pipeline.validation.training import strangeness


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


def examine(models: Models, side: Side, recording: Recording, run: Run) -> Examined:
    """A refusal is part of the result."""
    utterance, peaks = Utterance(recording, side), Fingerprint()
    try:
        speech = exhibit_speech(utterance)
        peaks = exhibit_fingerprint(utterance, speech)
        pieces = _pieces(models, side, utterance, speech, replace(run, progress=silent))
    except Refusal as refusal:
        return Examined(
            recording, peaks, Fit(name=recording.name, side=side, refusal=str(refusal)), None
        )
    checks: list[fit.Check] = []
    if model := models.fit.get(side):
        checks = fit.assess(model, pieces.profiles, pieces.strangeness)
    plain, seen = (
        np.median(pieces.profiles["plain"], axis=0),
        models.validation[f"{side}_profiles"],
    )
    reasons = (unlikeness(own, seen[:, n]) for n, own in enumerate(np.atleast_2d(plain)))
    reason = next(filter(None, reasons), None)
    result = Fit(
        name=recording.name,
        side=side,
        checks=tuple(checks),
        refusal=misfit(recording.name, side, reason, checks),
    )
    return Examined(recording, peaks, result, pieces, utterance.is_past_limit(speech.waveform))


def unfit_together(models: Models, questioned: Examined, known: Examined) -> str | None:
    """Why two exhibits get no LR, though each fits by itself."""
    if not (questioned.pieces and known.pieces):
        return None
    names = f"{questioned.recording.name} and {known.recording.name}"
    return pair_misfit(models, names, questioned.pieces.profiles, known.pieces.profiles)


def _pieces(models: Models, side: Side, utterance: Utterance, speech: Speech, run: Run) -> Pieces:
    recording, systems = utterance.recording, [each.system for each in models.trained]
    needed, held = models.amounts[side], [system.amount(speech) for system in systems]
    for system, amount, own in zip(systems, needed, held, strict=True):
        if own < max(MIN_SHARE_OF_AMOUNT * amount, system.minimum_amount()):
            raise Refusal(
                f"{recording.name} has {in_units(own, system)}; this validation is for {amount:g} "
                f"on the {side} side, and needs at least {MIN_SHARE_OF_AMOUNT:.0%} of that. Mark "
                f"more speech, or validate for a smaller amount. {system.amount_hint()}".strip()
            )
    count = max(system.piece_count(speech, n) for system, n in zip(systems, needed, strict=True))
    count = count if models.all_pieces else 1
    cuts = [system.pieces(speech, n, count) for system, n in zip(systems, needed, strict=True)]

    def represented(number: int) -> list[Arrays]:
        system, model = systems[number], models.trained[number].model
        measured = run.map(lambda cut: system.measure(cut[1], for_training=False), cuts[number])
        return system.represent(model, list(measured), run)

    def profile_of(place: int) -> Arrays:
        if models.fit:
            return profile(cuts[0][place][1])
        own = (each[place][1] for each in cuts)  # an archive of version 1 checks every system's
        return {"plain": np.array([plain_measures(each.waveform, each.active) for each in own])}

    used = (
        held
        if models.all_pieces
        else [s.amount(c[0][1]) for s, c in zip(systems, cuts, strict=True)]
    )
    representations = [represented(number) for number in range(len(systems))]
    return Pieces(
        spans_s=[
            (utterance.in_file(start_s), utterance.in_file(start_s + piece.waveform.duration_s))
            for start_s, piece in cuts[0]
        ],
        representations=representations,
        strangeness=strangeness(models.trained, representations, side),
        profiles=stacked(list(run.map(profile_of, range(count)))),
        use=ExhibitUse(
            name=recording.name,
            side=side,
            sha256=recording.sha256,
            channel=recording.channel,
            regions=recording.regions,
            amounts=tuple(
                AmountUsed(system=system.label, unit=system.unit, available=own, used=amount)
                for system, own, amount in zip(systems, held, used, strict=True)
            ),
        ),
    )
