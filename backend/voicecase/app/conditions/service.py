"""Saving, finding and deleting conditions."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from uuid import NAMESPACE_URL, UUID, uuid5

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.cases.tables import Case
from voicecase.app.conditions import sounds
from voicecase.app.conditions.schemas import ConditionOut
from voicecase.app.conditions.scope import Scope, find_within, record, within
from voicecase.app.conditions.tables import SavedCondition, SoundFile
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict
from voicecase.app.storage.erasing import erase_files
from voicecase.app.storage.file_store import FileStore
from voicecase.engine.conditions.chain import Condition
from voicecase.engine.conditions.presets import INFERRED, PRESETS
from voicecase.engine.conditions.wording import describe as sentences_of
from voicecase.engine.errors import Refusal

MAX_CONDITIONS = 200
"""For the laboratory, and for each case."""


def preset_id(name: str) -> UUID:
    return uuid5(NAMESPACE_URL, f"voicecase:condition:{name}")


_PRESETS = {preset_id(name): preset for name, preset in PRESETS.items()}


def chosen_condition(db: Session, condition_id: UUID, case_id: UUID | None = None) -> Condition:
    """A preset, or a condition of the laboratory or of that case. The caller checks access."""
    if condition_id in _PRESETS:
        return _PRESETS[condition_id]
    return _chain(find_within(db, SavedCondition, condition_id, case_id))


def assets_of(files: FileStore, *conditions: Condition) -> dict[str, Path]:
    hashes = {sound.sha256 for condition in conditions for sound in condition.sounds}
    return {sha256: files.path(sha256) for sha256 in hashes}


def conditions_in(db: Session, scope: Scope) -> list[ConditionOut]:
    """The case's own, then the laboratory's, then the presets."""
    rows = db.scalars(within(SavedCondition, scope.case_id))
    saved = [describe(scope, row) for row in sorted(rows, key=lambda row: not row.case_id)]
    return saved + [
        ConditionOut(
            id=key,
            name=preset.name,
            scope="preset",
            steps=list(preset.steps),
            sentences=sentences_of(preset),
            reasons=[],
            revision=1,
            made_by=None,
            can_edit=False,
        )
        for key, preset in _PRESETS.items()
    ]


def describe(scope: Scope, row: SavedCondition) -> ConditionOut:
    chain = _chain(row)
    return ConditionOut(
        id=row.id,
        name=row.name,
        scope="case" if row.case_id else "laboratory",
        steps=list(chain.steps),
        sentences=sentences_of(chain),
        reasons=row.reasons,
        revision=row.revision,
        made_by=row.made_by.name,
        can_edit=scope.may_change(row),
    )


def save_condition(
    db: Session,
    user: User,
    condition: Condition,
    case_id: UUID | None = None,
    reasons: Sequence[str] = (),
) -> SavedCondition:
    """Keep a new condition. A name that is taken gets a number."""
    rows = list(db.scalars(within(SavedCondition, case_id)))
    if sum(row.case_id == case_id for row in rows) >= MAX_CONDITIONS:
        raise Refusal(f"There are {MAX_CONDITIONS} conditions here already. Delete some first.")
    row = SavedCondition(
        case_id=case_id,
        name=_free_name(condition.name, rows),
        steps=sounds.with_kept_sounds(db, condition, case_id).steps,
        reasons=list(reasons),
        made_by_id=user.id,
    )
    db.add(row)
    db.flush()
    record(db, user, "condition.saved", row)
    return row


def edit_condition(
    db: Session, user: User, row: SavedCondition, condition: Condition, revision: int
) -> None:
    lock(db, row)
    if revision != row.revision:
        raise Conflict(f"Somebody changed “{row.name}” meanwhile. Save yours as a copy.")
    steps = sounds.with_kept_sounds(db, condition, row.case_id).steps
    others = db.scalars(within(SavedCondition, row.case_id).where(SavedCondition.id != row.id))
    row.name = _free_name(condition.name, others)
    if steps != row.steps:
        row.steps, row.reasons = steps, []
    row.revision += 1
    record(db, user, "condition.edited", row, revision=row.revision)


def remove_condition(db: Session, user: User, row: SavedCondition) -> None:
    record(db, user, "condition.deleted", row)
    db.delete(row)


def remove_sound(db: Session, user: User, sound: SoundFile) -> None:
    lock(db, sound)
    users = select(SavedCondition)
    for row in db.scalars(users.filter_by(case_id=sound.case_id) if sound.case_id else users):
        uses = {(each.sha256, kind) for each, kind in _chain(row).sound_uses}
        if (sound.sha256, sound.kind) in uses:
            which = f"“{row.name}”" if row.case_id == sound.case_id else "a condition in a case"
            raise Conflict(f"“{sound.name}” is used by {which}. Change or delete that first.")
    record(db, user, "sound.deleted", sound, sha256=sound.sha256)
    erase_files(db, sounds.erase(db, [sound]))


def condition_names(db: Session, case: Case) -> Iterator[tuple[object, str]]:
    for table in (SavedCondition, SoundFile):
        yield from db.execute(select(table.id, table.name).filter_by(case_id=case.id))


def purge_conditions(db: Session, case: Case) -> list[str]:
    db.execute(delete(SavedCondition).where(SavedCondition.case_id == case.id))
    return sounds.erase(db, db.scalars(select(SoundFile).filter_by(case_id=case.id)).all())


def _chain(row: SavedCondition) -> Condition:
    return Condition(name=row.name, steps=row.steps)


def _free_name(name: str, others: Iterable[SavedCondition]) -> str:
    """Reports name a condition, so no other chain may pass for a preset or a neighbour."""
    taken = {*PRESETS, INFERRED.name, "as recorded", *(row.name.casefold() for row in others)}
    free, number = name, 1
    while free.casefold() in taken:
        number += 1
        free = f"{name[:190]} ({number})"
    return free
