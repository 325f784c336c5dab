"""Controls: other people in an exhibit, who went through its channel and are not its speaker.

Put in that speaker's place, a control should get a low LR. If it gets one like the speaker's, the
system is hearing the channel.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from voicecase.engine.errors import Refusal
from voicecase.pipeline.recording import Recording, Side
from voicecase.pipeline.results import Comparison, ControlRatio

_LEAST_ALARMING, _ALWAYS_ALARMING, _NEAR = math.log10(2), 1.0, 1.0


def beside(controls: Sequence[Recording], group: Sequence[Recording]) -> list[int]:
    """The places of the controls who speak in the files of a group."""
    files = {part.sha256 for each in group for part in each.parts}
    return [place for place, each in enumerate(controls) if each.sha256 in files]


def as_control(recording: Recording) -> Recording:
    """Named so that no message takes it for the exhibit's own speaker."""
    return replace(recording, name=f"{recording.speaker} in {recording.name}", control=True)


def control_ratio(
    control: Recording, side: Side, outcome: Comparison | Refusal, log10_lr: float
) -> ControlRatio:
    """`log10_lr` is of the comparison in which it took a speaker's place."""
    if isinstance(outcome, Refusal):
        return ControlRatio(name=control.name, side=side, refusal=str(outcome))
    return ControlRatio(
        name=control.name,
        side=side,
        speech_s=outcome.seconds_used(side),
        log10_lr=outcome.log10_lr,
        alarming=outcome.log10_lr >= min(max(log10_lr - _NEAR, _LEAST_ALARMING), _ALWAYS_ALARMING),
    )
