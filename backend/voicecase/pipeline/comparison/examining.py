"""One exhibit as a validated system hears it: in pieces, represented, and tested for fit.

No voice is scored against another here, so all of it can be shown before acceptance.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from voicecase.engine.audio.fingerprint import Fingerprint
from voicecase.engine.errors import Refusal
from voicecase.engine.evidence import fit
from voicecase.engine.evidence.sharing import Sharing, degree, finding
from voicecase.engine.evidence.typicality import unlikeness
from voicecase.engine.progress import silent
from voicecase.engine.run import Run
from voicecase.pipeline.cache import Cache
from voicecase.pipeline.checks.fit import misfit, pair_misfit
from voicecase.pipeline.checks.voices import second_voice_in_words
from voicecase.pipeline.comparison.pieces import Pieces, pieces_of
from voicecase.pipeline.recording import Recording, Side
from voicecase.pipeline.results import Fit
from voicecase.pipeline.speech.exhibits import exhibit_fingerprint
from voicecase.pipeline.validation.archive import Models
from voicecase.pipeline.workspace import Workspace


@dataclass(frozen=True)
class Examined:
    """An exhibit, its fit and its pieces."""

    recording: Recording
    fingerprint: Fingerprint
    fit: Fit
    pieces: Pieces | None
    """None where it is refused before they can be made."""


def examine(
    models: Models, side: Side, recording: Recording, run: Run, cache: Cache | None = None
) -> Examined:
    """A refusal is part of the result."""
    name, peaks = recording.title, Fingerprint()
    try:
        peaks = exhibit_fingerprint(recording, cache)
        pieces = pieces_of(models, side, recording, replace(run, progress=silent), cache)
    except Refusal as refusal:
        return Examined(recording, peaks, Fit(name=name, side=side, refusal=str(refusal)), None)
    checks: list[fit.Check] = []
    if model := models.fit.get(side):
        checks = fit.assess(model, pieces.profiles, pieces.strangeness)
    plain, seen = np.median(pieces.profiles["plain"], axis=0), models.validation[f"{side}_profiles"]
    reasons = (unlikeness(own, seen[:, n]) for n, own in enumerate(np.atleast_2d(plain)))
    reason = misfit(name, side, next(filter(None, reasons), None), checks)
    voices = pieces.use.second_voices
    if reason and voices:  # it may be the cause, and no written reason would help
        reason, voices = " ".join([reason, *map(second_voice_in_words, voices)]), None
    result = Fit(name=name, side=side, checks=tuple(checks), refusal=reason, second_voices=voices)
    return Examined(recording, peaks, result, pieces)


def examine_all(
    models: Models, listed: Sequence[tuple[Side, Recording]], workspace: Workspace
) -> list[Examined]:
    """Several at once, in that order."""
    with workspace.running() as run:
        inner = replace(run, threads=max(1, run.threads // max(1, len(listed))))

        def one(each: tuple[Side, Recording]) -> Examined:
            return examine(models, *each, inner, workspace.exhibit_cache)

        return list(run.map(one, listed, "Measuring the exhibits"))


def shared_channel(
    models: Models, stated: Sharing, pairs: Iterable[tuple[Examined, Examined]]
) -> Sharing | None:
    """What holds for all of these pairs, or else that it is unknown. None if it is not tested."""
    if not models.sharing:
        return None
    both = ((q.pieces.profiles, k.pieces.profiles) for q, k in pairs if q.pieces and k.pieces)
    found = {finding(degree(models.sharing, *each, stated)) for each in both}
    return found.pop() if len(found) == 1 else "unknown"


def unfit_together(models: Models, questioned: Examined, known: Examined) -> str | None:
    """Why two exhibits get no LR, though each fits by itself."""
    if not (questioned.pieces and known.pieces):
        return None
    names = f"{questioned.recording.title} and {known.recording.title}"
    return pair_misfit(models, names, questioned.pieces.profiles, known.pieces.profiles)
