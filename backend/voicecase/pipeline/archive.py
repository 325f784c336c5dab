"""A validated system: all that a comparison needs, and no name from the population."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from voicecase.engine.arrays import Arrays
from voicecase.engine.calibration.model import Calibration
from voicecase.engine.errors import Refusal
from voicecase.engine.settings import Frozen, describe_errors
from voicecase.engine.systems.registry import make_system
from voicecase.engine.validation.results import Interval
from voicecase.formats import system_archive
from voicecase.formats.system_archive import SystemArchive, damaged, parse_archive, write_archive
from voicecase.pipeline.recording import Side
from voicecase.pipeline.results import SideResult, SystemResult, Verdict
from voicecase.pipeline.training import Trained

_VALIDATION = "validation"


class Validity(Frozen):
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


@dataclass(frozen=True)
class ValidatedSystem:
    validity: Validity
    trained: Sequence[Trained]
    validation: Arrays
    """Its recordings' hashes and profiles, and its trials' scores, with speakers as numbers."""
    archive: bytes

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.archive).hexdigest()


def build_system(
    validity: Validity, trained: Sequence[Trained], validation: Arrays, assets: Mapping[str, bytes]
) -> ValidatedSystem:
    arrays = {_VALIDATION: validation} | {each.system.name: each.model for each in trained}
    archive = write_archive(SystemArchive(validity.model_dump(mode="json"), arrays, assets))
    return ValidatedSystem(validity, trained, validation, archive)


def parse_system(data: bytes, name: str = "The system archive") -> ValidatedSystem:
    archive = parse_archive(data, name)
    try:
        validity = Validity.model_validate(archive.description)
        trained = [_trained(each, archive, name) for each in validity.systems]
        return ValidatedSystem(validity, trained, archive.arrays[_VALIDATION], data)
    except ValidationError as error:
        raise damaged(name, describe_errors(error)) from None
    except KeyError as error:
        raise damaged(name, f"it lacks {error}") from None


def load_system(path: Path) -> ValidatedSystem:
    if path.stat().st_size > system_archive.MAX_BYTES:
        raise damaged(path.name, "it is too large")
    return parse_system(path.read_bytes(), path.name)


def _trained(result: SystemResult, archive: SystemArchive, name: str) -> Trained:
    system = make_system(result.name, result.settings)
    if system.version != result.version:
        raise Refusal(
            f"{name} holds version {result.version} of the {result.name} system, and this "
            f"voicecase has version {system.version}. Use the voicecase that validated it."
        )
    return Trained(system.with_assets(archive.assets), archive.arrays[result.name])
