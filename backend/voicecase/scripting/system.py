"""A validated system, and the LRs that it gives."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from voicecase.engine.errors import Refusal
from voicecase.engine.evidence.verbal import VerbalScale, format_lr, statement
from voicecase.pipeline import recording, results
from voicecase.pipeline.compare import compare
from voicecase.pipeline.comparison.controls import beside
from voicecase.pipeline.validation.archive import CalibratedSystem, load_system
from voicecase.pipeline.workspace import Workspace
from voicecase.reports.voices import doubts
from voicecase.scripting.paths import File, existing, write
from voicecase.scripting.recordings import Recording, exhibit


class Comparison:
    """One questioned recording against one known. `details` has its pieces, notes and inputs."""

    def __init__(self, details: results.Comparison, warnings: tuple[str, ...]) -> None:
        self.details, self.warnings = details, warnings
        self.log10_lr = details.log10_lr
        """Capped at what the validation supports."""
        self.log10_lr_unbounded = details.log10_lr_unbounded
        self.statement = f"{statement(self.log10_lr)} {VerbalScale().equivalent(self.log10_lr)}"
        """The LR in words."""

    def __repr__(self) -> str:
        uncapped = f", capped from {format_lr(self.log10_lr_unbounded)}"
        capped = self.log10_lr != self.log10_lr_unbounded
        return f"<Comparison: LR {format_lr(self.log10_lr)}{uncapped * capped}>"


class System:
    """A trained system with its calibration, its bounds and its test of fit."""

    def __init__(self, validated: CalibratedSystem) -> None:
        self.validated = validated
        """As the pipeline takes it."""
        description = validated.description
        self.cllr, self.bounds = description.cllr, description.bounds
        doubtful = "The upper limit of the validation's Cllr reaches 1: it may give no information."
        self.warnings = (
            *[results.SUPERSEDED] * description.superseded,
            *description.warnings,
            *[doubtful] * (description.verdict == "needs_reason"),
        )

    def compare(
        self,
        questioned: Recording | File,
        known: Recording | File,
        *,
        controls: Iterable[Recording] = (),
    ) -> Comparison:
        """The LR, or a `Refusal` if the validation does not speak for these recordings.

        `controls` are other people in the same two files. Each is put in its speaker's place, and
        `warnings` says if one then gets a high LR too.

        >>> vc.load("system.zip").compare("questioned.wav", "known.wav")
        <Comparison: LR ...>
        """
        one, other = exhibit(questioned), exhibit(known)
        others = [_control(each.marked, one.marked, other.marked) for each in controls]
        details = compare(self.validated, [one.marked], [other.marked], Workspace(), others)
        warnings = (*self.warnings, *one.warnings, *other.warnings, *doubts(details))
        return Comparison(details, warnings)

    def save(self, file: File) -> Path:
        """Write the system archive, which holds no audio and no names."""
        return write(file, self.validated.archive)

    def __repr__(self) -> str:
        names = " + ".join(each.label for each in self.validated.description.systems)
        low, high = map(format_lr, self.bounds)
        return f"<System {names}: Cllr {self.cllr:.3f}, LRs from {low} to {high}>"


def _control(control: recording.Recording, *exhibits: recording.Recording) -> recording.Recording:
    if not beside([control], exhibits):
        raise Refusal(
            f"A control must speak in one of the two exhibits, and {control.name} is neither."
        )
    return replace(control, speaker=control.speaker or "the other speaker")


def load(file: File) -> System:
    """Open a system archive, and check it against its own trials.

    >>> vc.load("system.zip")
    <System ivector: Cllr 0..., LRs from ... to ...>
    """
    return System(load_system(existing(file)))
