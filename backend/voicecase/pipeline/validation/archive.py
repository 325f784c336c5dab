"""A validated system: all that a comparison needs, and no name from the population."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, ValidationError

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.audio.fingerprint import Fingerprint
from voicecase.engine.calibration.bounds import elub
from voicecase.engine.calibration.model import Calibration
from voicecase.engine.errors import Refusal
from voicecase.engine.evidence.sharing import Sharing
from voicecase.engine.run import Run
from voicecase.engine.settings import Frozen, describe_errors
from voicecase.engine.validation.metrics import cllr
from voicecase.engine.validation.results import Interval
from voicecase.formats.archives import system_archive
from voicecase.formats.archives.system_archive import (
    SystemArchive,
    damaged,
    parse_archive,
    write_archive,
)
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import SideResult, SystemResult, Verdict
from voicecase.pipeline.speech.second_voice import VoiceCheck
from voicecase.pipeline.validation.calibrating import Scores, concluded
from voicecase.pipeline.validation.training import Trained

_VALIDATION, _SHARING = "validation", "sharing"
_TOLERANCE = 0.011
"""One step of the bounds, which another processor's rounding can move."""


class SystemDescription(Frozen):
    """What the validation showed, and for what kind of recordings."""

    systems: tuple[SystemResult, ...]
    calibration: Calibration
    bounds: Interval
    cllr: float
    verdict: Verdict
    sides: dict[Side, SideResult]
    gap_days: Interval | None
    warnings: tuple[str, ...]
    versions: dict[str, str]
    pieces: Literal["first", "all"] = "first"
    """Which pieces of a long exhibit are scored. Archives of version 1 do not say."""
    folds: int = Field(1, ge=1, le=100)
    """How many models of each system there are. A case's score is their mean."""
    margin: float = 0
    """How far a log10 LR above 0 is held back."""
    sharing: Sharing | None = None
    judged_as: Sharing | None = None
    """The kind of trial that Cllr and the bounds are from."""
    shared_calibration: Calibration | None = None
    shared_bounds: Interval | None = None
    """From the shared trials alone. They cap exhibits that share a channel, besides `bounds`."""

    @property
    def superseded(self) -> bool:
        return self.pieces == "first"


@dataclass(frozen=True)
class Models:
    """All that is needed to examine one exhibit."""

    trained: Sequence[Trained]
    amounts: Mapping[Side, Sequence[float]]
    """For each system."""
    all_pieces: bool
    validation: Arrays
    """Its recordings' hashes, fingerprints and plain measures, and its trials' scores, with
    speakers as numbers."""
    fit: Mapping[Side, Arrays]
    """Empty in an archive of version 1."""
    sharing: Arrays
    """Empty where no shared channel was simulated."""
    voices: Mapping[Side, VoiceCheck]
    """For the sides that can be checked for a second voice."""


@dataclass(frozen=True)
class CalibratedSystem:
    """Trained systems with their calibration, and the bytes of their archive."""

    description: SystemDescription
    models: Models
    archive: bytes

    @property
    def trained(self) -> Sequence[Trained]:
        return self.models.trained

    @property
    def validation(self) -> Arrays:
        return self.models.validation

    @property
    def fingerprints(self) -> list[Fingerprint]:
        """Of the population's recordings: only the peaks, from which no word can be made out."""
        if "fingerprints" not in self.validation:
            return []
        ends = self.validation["fingerprint_ends"][:-1]
        return [Fingerprint(each) for each in np.split(self.validation["fingerprints"], ends)]

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.archive).hexdigest()


def build_system(
    description: SystemDescription, models: Models, assets: Mapping[str, bytes]
) -> CalibratedSystem:
    """Write the archive of a validation's systems."""
    arrays = {
        _VALIDATION: models.validation,
        _SHARING: models.sharing,
        **{f"{side} fit": model for side, model in models.fit.items()},
        **{f"{side} voices": check.model for side, check in models.voices.items()},
        **{
            _group(each.system.label, fold): model.arrays()
            for each in models.trained
            for fold, model in enumerate(each.models)
        },
    }
    archive = write_archive(SystemArchive(description.model_dump(mode="json"), arrays, assets))
    return CalibratedSystem(description, models, archive)


def parse_system(data: bytes, name: str = "The system archive") -> CalibratedSystem:
    """Read an archive's bytes, or refuse them."""
    archive = parse_archive(data, name)
    try:
        description, arrays = SystemDescription.model_validate(archive.description), archive.arrays
        trained = [_trained(s, description.folds, archive, name) for s in description.systems]
        voices = {side: arrays.get(f"{side} voices") for side in SIDES}
        models = Models(
            trained=trained,
            voices={side: VoiceCheck(own, trained) for side, own in voices.items() if own},
            amounts={side: [each.amounts[side] for each in description.systems] for side in SIDES},
            all_pieces=description.pieces == "all",
            validation=arrays[_VALIDATION],
            fit={} if description.superseded else {side: arrays[f"{side} fit"] for side in SIDES},
            sharing=arrays.get(_SHARING, {}),
        )
        return CalibratedSystem(description, models, data)
    except ValidationError as error:
        raise damaged(name, describe_errors(error)) from None
    except KeyError as error:
        raise damaged(name, f"it lacks {error}") from None


def load_system(path: Path, *, trusted: bool = False) -> CalibratedSystem:
    """Unless it is `trusted`, as by its hash, its conclusions are drawn again from its scores."""
    if path.stat().st_size > system_archive.MAX_BYTES:
        raise damaged(path.name, "it is too large")
    system = parse_system(path.read_bytes(), path.name)
    try:
        altered = [] if trusted else _altered(system)
    except (LookupError, TypeError, ValueError):
        raise damaged(path.name, "its trials' scores do not fit together") from None
    if altered:
        raise Refusal(
            f"{path.name} has been altered: its own trials do not give its {' or '.join(altered)}. "
            "Get the archive again from whoever validated the system."
        )
    return system


def _altered(system: CalibratedSystem) -> list[str]:
    stated = system.description
    conditions = (each.condition for each in stated.sides.values())
    inferred = any(each and each.inferred for each in conditions)
    scores = Scores.of(system.validation, system.models.sharing, inferred=inferred)
    fused, shared_bounds = concluded(scores, stated.calibration.settings, stated.judged_as, Run())
    cost = cllr(fused.trials)

    def mapped(calibration: Calibration | None) -> Floats:
        """Its log10 LRs at some of the scores, with any further measures at 1."""
        if calibration is None:
            return np.zeros(0)
        further = ((0, 0), (0, len(calibration.weights) - scores.values.shape[1]))
        return calibration.log10_lr(np.pad(scores.values, further, constant_values=1))

    both = {
        "bounds": (stated.bounds, elub(fused.trials, ordered=stated.superseded)),
        "shared bounds": (stated.shared_bounds or (), shared_bounds or ()),
        "calibration": (mapped(stated.calibration), mapped(fused.calibration)),
        "shared calibration": (mapped(stated.shared_calibration), mapped(fused.shared_calibration)),
        "margin": (stated.margin, scores.margin),
        "Cllr": (stated.cllr, cost),
        "verdict": (cost >= 1 and stated.verdict != "unusable", False),
    }
    return [
        name
        for name, (one, other) in both.items()
        if np.shape(one) != np.shape(other) or not np.allclose(one, other, 0, _TOLERANCE)
    ]


def _trained(result: SystemResult, folds: int, archive: SystemArchive, name: str) -> Trained:
    """Its settings and its model decide its scores, so any later voicecase gives the same."""
    system = result.system()
    if result.version > system.version:
        raise Refusal(
            f"{name} holds version {result.version} of the {result.name} system, and this "
            f"voicecase knows only up to version {system.version}. Upgrade voicecase."
        )
    own = (archive.arrays[_group(result.label, fold)] for fold in range(folds))
    return Trained(system.with_assets(archive.assets), tuple(map(system.model_type.of, own)))


def _group(label: str, fold: int) -> str:
    return f"{label} fold {fold + 1}" if fold else label
