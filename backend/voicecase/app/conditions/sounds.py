"""The noise and room responses that conditions use."""

import io
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.conditions.schemas import SoundOut
from voicecase.app.conditions.scope import Scope, record, within
from voicecase.app.conditions.tables import SoundFile
from voicecase.app.core.site import Site
from voicecase.app.exhibits.service import plain_name
from voicecase.app.exhibits.tables import Exhibit
from voicecase.engine.conditions.chain import (
    Condition,
    InferredStep,
    NoiseStep,
    ResponseStep,
    Sound,
    SoundKind,
    kind_of,
)
from voicecase.engine.errors import Refusal
from voicecase.pipeline.speech.simulate import check_sound

MAX_SOUNDS_KEPT = 200
"""For the laboratory, and for each case."""


def add_sound(
    db: Session,
    site: Site,
    user: User,
    source: bytes | Path | IO[bytes],
    name: str,
    kind: SoundKind,
    case_id: UUID | None = None,
    exhibit_id: UUID | None = None,
) -> SoundFile:
    """Keep a file, or find it if it is kept there already."""
    name = plain_name(name)
    with NamedTemporaryFile(dir=site.scratch_folder) as copy:
        path = source if isinstance(source, Path) else Path(copy.name)
        if not isinstance(source, Path):
            shutil.copyfileobj(io.BytesIO(source) if isinstance(source, bytes) else source, copy)
            copy.flush()
        duration_s = check_sound(path, name, kind)
        own = db.scalars(select(SoundFile).filter_by(case_id=case_id)).all()
        if len(own) >= MAX_SOUNDS_KEPT:
            raise Refusal(f"There are {MAX_SOUNDS_KEPT} files here already. Delete some first.")
        sha256 = site.files.put(db, path).sha256
    for kept in own:
        if (kept.sha256, kept.kind) == (sha256, kind):
            return kept
    sound = SoundFile(
        case_id=case_id,
        kind=kind,
        name=name,
        sha256=sha256,
        duration_s=duration_s,
        exhibit_id=exhibit_id,
        made_by_id=user.id,
    )
    db.add(sound)
    db.flush()
    record(db, user, "sound.added", sound, kind=kind, sha256=sha256)
    return sound


def erase(db: Session, sounds: Sequence[SoundFile]) -> list[str]:
    """Delete the rows, and give the hashes of their files."""
    for sound in sounds:
        db.delete(sound)
    db.flush()
    return [sound.sha256 for sound in sounds]


def with_kept_sounds(db: Session, condition: Condition, case_id: UUID | None) -> Condition:
    """Refuse files that are not the laboratory's or that case's, and use their kept names."""
    kept = {(row.sha256, row.kind): row.name for row in db.scalars(within(SoundFile, case_id))}

    def named(sound: Sound, kind: SoundKind) -> Sound:
        if (sound.sha256, kind) not in kept:
            place = "this case or the laboratory" if case_id else "the laboratory"
            raise Refusal(f"“{sound.name}” is not among the {kind} files of {place}. Upload it.")
        return Sound(sha256=sound.sha256, name=kept[sound.sha256, kind])

    steps = tuple(
        step.model_copy(update={"files": tuple(named(each, kind_of(step)) for each in step.files)})
        if isinstance(step, NoiseStep | ResponseStep | InferredStep)
        else step
        for step in condition.steps
    )
    return Condition(name=condition.name, steps=steps)


def describe(scope: Scope, sound: SoundFile) -> SoundOut:
    return SoundOut(
        id=sound.id,
        kind=sound.kind,
        name=sound.name,
        sha256=sound.sha256,
        duration_s=sound.duration_s,
        scope="case" if sound.case_id else "laboratory",
        can_edit=scope.may_change(sound),
    )


def noise_cut_from(db: Session, exhibit: Exhibit) -> str | None:
    if name := db.scalar(select(SoundFile.name).where(SoundFile.exhibit_id == exhibit.id)):
        return f"“{name}” was cut from it. Delete that file on the Conditions tab first."
    return None
