"""Training and testing a system, by the defaults that the browser has."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias, get_args

from voicecase.engine.errors import Refusal
from voicecase.engine.evidence.sharing import Sharing
from voicecase.engine.systems.registry import default_systems
from voicecase.formats.tables.trial_table import write_trials
from voicecase.pipeline import recording
from voicecase.pipeline import validate as pipeline
from voicecase.pipeline.design import Design, matched_columns
from voicecase.pipeline.exhibits import design_like
from voicecase.pipeline.inputs import load_systems
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.speech.simulate import is_as_recorded, load_condition
from voicecase.pipeline.validation import concluding
from voicecase.pipeline.validation.split import share_speakers
from voicecase.pipeline.workspace import Workspace
from voicecase.scripting.evaluation import Evaluation
from voicecase.scripting.paths import File, existing, write
from voicecase.scripting.recordings import Recording, exhibit, read_manifest
from voicecase.scripting.system import Comparison, System

Speakers: TypeAlias = File | Iterable[recording.Recording]
"""A manifest, or recordings from `read_manifest`."""


class Validation(Evaluation):
    """A system, and how it did on other speakers. `details` has all that its report shows."""

    def __init__(self, validated: concluding.Validation, warnings: Sequence[str]) -> None:
        super().__init__(validated.result.evaluation)
        self.details, self._trials = validated.result, validated.trials
        self.system = System(validated.system)
        self.warnings = (*warnings, *self.details.warnings)
        self.misfits = tuple(self.details.misfits)
        """Why the exhibits that it is like would be refused."""

    def compare(self, questioned: Recording | File, known: Recording | File) -> Comparison:
        """As `System.compare`."""
        return self.system.compare(questioned, known)

    def save(self, file: File) -> Path:
        """Write the system archive, for `load`."""
        return self.system.save(file)

    def save_trials(self, file: File) -> Path:
        """Write every trial as CSV, for `evaluate` or another tool."""
        return write(file, write_trials(self._trials))

    def save_report(self, file: File) -> Path:
        """Write the validation report as PDF."""
        from voicecase.reports.validation import validation_pdf

        return write(file, validation_pdf(self.details))


def validate(
    population: Speakers | None = None,
    *,
    like: tuple[Recording | File, Recording | File] | None = None,
    train: Speakers | None = None,
    test: Speakers | None = None,
    system: File | Sequence[File] | None = None,
    model: File | Sequence[File] | None = None,
    match: str | Sequence[str] | None = None,
    questioned_condition: File | None = None,
    known_condition: File | None = None,
    questioned_s: float | None = None,
    known_s: float | None = None,
    questioned_tokens: int | None = None,
    known_tokens: int | None = None,
    sharing: Sharing = "unknown",
    seed: int = 0,
    workspace: Workspace | File | None = None,
) -> Validation:
    """Train a system on some speakers, and test it on the others.

    Give one `population` to be shared out, or both `train` and `test`. `like` is the questioned and
    the known exhibit, from which the conditions and amounts are inferred. Without it, the
    population is used as recorded. `workspace` is a folder in which to keep work for later runs.
    The rest are the options of `voicecase validate`.

    >>> validation = vc.validate(train="train.csv", test="test.csv", known_s=12)
    >>> validation.save_report("report.pdf").name
    'report.pdf'
    """
    if population is not None and train is None and test is None:
        training, testing = share_speakers(_recordings(population))
    elif population is None and train is not None and test is not None:
        training, testing = _recordings(train), _recordings(test)
    else:
        raise Refusal("Give either a population, or both a training set and a test set.")
    if sharing not in get_args(Sharing):
        raise Refusal(f"Sharing is one of {', '.join(get_args(Sharing))}, and not “{sharing}”.")
    if like is not None and (isinstance(like, str) or len(like) != len(SIDES)):
        raise Refusal("`like` takes two exhibits: the questioned one, and then the known one.")
    exhibits = [exhibit(each) for each in like or ()]
    names = _listed(system) or default_systems(with_model=bool(model))
    systems, assets = load_systems(names, [existing(each) for each in _listed(model)])
    conditions, amounts, as_recorded = {}, {}, []
    asked = (
        (questioned_condition, {"seconds": questioned_s, "tokens": questioned_tokens}),
        (known_condition, {"seconds": known_s, "tokens": known_tokens}),
    )
    for side, (condition, limits) in zip(SIDES, asked, strict=True):
        amounts[side] = {s.label: limit for s in systems if (limit := limits[s.unit]) is not None}
        if condition and is_as_recorded(os.fspath(condition)):
            as_recorded.append(side)
        elif condition:
            conditions[side], sounds = load_condition(os.fspath(condition))
            assets |= sounds
    design = Design(
        train=training,
        test=testing,
        systems=systems,
        match=matched_columns(_listed(match)),
        conditions=conditions,
        assets=assets,
        amounts=amounts,
        seed=seed,
        sharing=sharing,
    )
    if not isinstance(workspace, Workspace):
        workspace = Workspace(Path(workspace).expanduser() if workspace else None)
    if exhibits:
        questioned, known = ([each.marked] for each in exhibits)
        design = design_like(design, questioned, known, workspace, as_recorded=as_recorded)
    warnings = [warning for each in exhibits for warning in each.warnings]
    return Validation(pipeline.validate(design, workspace), warnings)


def _recordings(given: Speakers) -> list[recording.Recording]:
    return read_manifest(given) if isinstance(given, str | os.PathLike) else list(given)


def _listed(given: File | Sequence[File] | None) -> list[str]:
    every = [given] if isinstance(given, str | os.PathLike) else given or ()
    return [os.fspath(each) for each in every]
