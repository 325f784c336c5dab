"""Why a validation does not speak for an exhibit, or for two together (rule 6)."""

from collections.abc import Sequence

from voicecase.engine.arrays import Arrays
from voicecase.engine.evidence import fit
from voicecase.engine.evidence.sharing import degree, finding, in_one_seat, is_among
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.validation.archive import Models

_WAYS_OUT = {
    "channel": "Check its side, channel and marking, or validate under conditions like its own.",
    "voice": "Check that one speaker is marked, and that the population is the relevant one.",
}


def pair_misfit(models: Models, names: str, questioned: Arrays, known: Arrays) -> str | None:
    """Why the validation does not cover two exhibits together, though each fits by itself."""
    if not models.fit:
        return None
    fitted = [models.fit[side] for side in SIDES]
    sides = list(zip(fitted, (questioned, known), strict=True))
    if edge := pitches_at_an_edge(models, questioned, known):
        return (
            f"The voices of {names} are both {edge} than nearly "
            "all of the population's. The validation has too few such speakers to tell how alike "
            f"they usually are. {_WAYS_OUT['voice']}"
        )
    if reason := _seat_misfit(models, questioned, known):
        return f"{names} {reason}"
    if not all(model["inferred"] for model in fitted) and (labels := fit.both_shifted(sides)):
        return (
            f"The channels of {names} are both unlike nearly all of the validation's in the same "
            f"way, in: {'; '.join(labels).lower()}. That makes any two people sound alike. "
            "Validate again with both conditions inferred from the exhibits."
        )
    if models.sharing and not models.sharing["realised"]:
        found = degree(models.sharing, questioned, known, "unknown")
        if finding(found) == "shared":
            return (
                f"{names} came through one channel, but the population's questioned and known "
                "recordings were made so differently that no trial does. Validate on recordings "
                "that can serve on both sides."
            )
    return None


def pitches_at_an_edge(models: Models, questioned: Arrays, known: Arrays) -> str | None:
    """From two exhibits' profiles: “higher” or “lower”, if both are beyond nearly everybody's."""
    sides = zip(SIDES, (questioned, known), strict=True)
    offsets = [fit.pitch_offset(models.fit[side], profiles) for side, profiles in sides]
    return ("higher" if offsets[0] > 0 else "lower") if fit.both_at_an_edge(*offsets) else None


def _seat_misfit(models: Models, questioned: Arrays, known: Arrays) -> str | None:
    fitted = [models.fit[side] for side in SIDES]
    ripples = [own["ripple"].mean(axis=(0, 1)) for own in (questioned, known)]
    sides = list(zip(ripples, fitted, strict=True))
    one_seat = "have the echo of one seat in one room, which makes any two people sound alike."
    if not models.sharing:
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
        in_one_seat(*(model["ripple"] for model in fitted))
        and finding(degree(models.sharing, questioned, known, "unknown")) == "separate"
    ):
        return (
            "came through separate channels, and this validation is for one seat in one room, "
            "where voices sound more alike. Validate again for these exhibits."
        )
    return None


def misfit(name: str, side: Side, plain: str | None, checks: Sequence[fit.Check]) -> str | None:
    """Why an exhibit gets no LR, from the plain check's reason and the other checks."""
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
