"""Ways in which a planned validation would not be like the case, told before it is run."""

from collections.abc import Iterator, Sequence
from statistics import median
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.populations.filters import is_active
from voicecase.app.populations.tables import PopulationRecording
from voicecase.app.validations.setups import SetupDraft
from voicecase.engine.audio.quality import Quality
from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.recording import SIDES, Recording, Side, Snapshot
from voicecase.reports.wording import isolated

MUCH_LESS = 0.7
"""The share of a bandwidth below which the difference is told."""
MUCH_NOISIER_DB = 10
CLEAN_DB = 30
"""Higher signal-to-noise ratios are all alike to the systems."""

Heard = Sequence[tuple[Snapshot, Quality]]


def mismatches(setup: SetupDraft, exhibits: Sequence[Snapshot]) -> Iterator[str]:
    for side in SIDES:
        own = [each for each in exhibits if each.side == side]
        yield from _unrepresented(side, own, _serving(setup.selection.test, side))


def unsimulated(
    db: Session, setup: SetupDraft, exhibits: Sequence[Snapshot], qualities: Sequence[Quality]
) -> Iterator[str]:
    """Nothing later would show these, so the analysis keeps them for its result and report."""
    for side in SIDES:
        if side not in setup.settings.conditions and (
            tested := _serving(setup.selection.test, side)
        ):
            heard = [each for each in zip(exhibits, qualities, strict=True) if each[0].side == side]
            yield from _worse(side, heard, _qualities(db, setup.population_id, tested))


def _serving(test: Sequence[Recording], side: Side) -> list[Recording]:
    return [each for each in test if each.side in (None, side)]


def _worse(side: Side, heard: Heard, tested: Sequence[Quality]) -> Iterator[str]:
    bandwidth_hz = median(each.bandwidth_hz for each in tested)
    snr_db = median(map(_snr_db, tested))
    for exhibit, own in heard:
        if own.bandwidth_hz < MUCH_LESS * min(bandwidth_hz, 8000):
            how = f"reaches only {own.bandwidth_hz:,.0f} Hz, and the population {bandwidth_hz:,.0f}"
        elif _snr_db(own) < snr_db - MUCH_NOISIER_DB:
            how = f"is much noisier than the population (signal-to-noise ratio {own.snr_db:.0f} dB)"
        else:
            continue
        yield (
            f"{isolated(exhibit.name)} {how}. Without a simulated condition on the {side} side, "
            "the validation may not speak for it."
        )


def _unrepresented(
    side: Side, exhibits: Sequence[Snapshot], tested: Sequence[Recording]
) -> Iterator[str]:
    for attribute, noun in (("style", "speaking style"), ("language", "language")):
        spellings = {each.attributes.get(attribute, "") for each in tested}
        offered = set(map(label_key, spellings)) - {""}
        for exhibit in exhibits:
            own = exhibit.attributes.get(attribute)
            if own and offered and label_key(own) not in offered:
                yield (
                    f"No test recording on the {side} side has the {noun} of "
                    f"{isolated(exhibit.name)} ({isolated(own)}). The validation may then "
                    "overstate how well the system does in this case."
                )


def _snr_db(quality: Quality) -> float:
    return CLEAN_DB if quality.snr_db is None else min(quality.snr_db, CLEAN_DB)


def _qualities(db: Session, population_id: UUID, tested: Sequence[Recording]) -> list[Quality]:
    """Of a few hundred test recordings, which is plenty for a median."""
    names = [each.name for each in tested[:: 1 + len(tested) // 300]]
    query = select(PopulationRecording.quality).where(
        is_active(population_id), PopulationRecording.name.in_(names)
    )
    return list(db.scalars(query))
