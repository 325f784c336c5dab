"""What a comparison found of other people in its exhibits: second voices, and controls."""

from collections.abc import Iterator

from voicecase.engine.evidence.verbal import format_lr
from voicecase.pipeline.checks.voices import second_voice_in_words
from voicecase.pipeline.results import Comparison, ControlRatio
from voicecase.reports.wording import isolated, listed

ALARMING = "A control got a like ratio, so this one may overstate the evidence."


def voice_remarks(comparison: Comparison) -> Iterator[str]:
    """What raises no doubt."""
    unchecked = [isolated(each.title) for each in comparison.exhibits if each.second_voices is None]
    if unchecked and comparison.pieces is not None:  # version 0.1.0 has its own warning
        yield f"The check for a second voice could not be made in {listed(unchecked)}."
    yield from (_control(each) for each in comparison.controls or () if not each.alarming)


def doubts(comparison: Comparison) -> Iterator[str]:
    """What must stand beside the ratio."""
    for found in (each for use in comparison.exhibits for each in use.second_voices or ()):
        named = found.model_copy(update={"name": isolated(found.name)})
        yield (
            f"{second_voice_in_words(named)} It was taken as one person's speech, for this reason: "
            f"{isolated(found.reason)}"
        )
    for each in comparison.controls or ():
        if each.alarming:
            yield (
                f"{_control(each)} That should have been low, so the system may be hearing the "
                "channel, and not the voice. The reported ratio may overstate the evidence."
            )


def _control(control: ControlRatio) -> str:
    opening = (
        f"As a control, {isolated(control.name)} was put in the {control.side} speaker's place"
    )
    if control.log10_lr is None:
        return f"{opening}, but could not be compared. {control.refusal}"
    speech = f", on {control.speech_s:.1f} s of speech" if control.speech_s else ""
    return f"{opening}, and gave a ratio of {format_lr(control.log10_lr)}{speech}."
