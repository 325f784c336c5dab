"""Selections for analyses and studies. A frozen one is never altered by later corrections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from sqlalchemy import and_, delete, exists, func, insert, select
from sqlalchemy.orm import Session

from voicecase.app.core.database import find, lock
from voicecase.app.core.errors import Conflict
from voicecase.app.core.site import Site
from voicecase.app.populations.erasure import delete_recordings
from voicecase.app.populations.filters import Filter, describe_filter, is_active, is_held, matching
from voicecase.app.populations.tables import Population, Selection, SelectionMember
from voicecase.app.populations.tables import PopulationRecording as Stored
from voicecase.app.populations.tokens import load_tokens
from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal
from voicecase.pipeline.recording import Recording

_AUDIO = (Stored.name, Stored.sha256, Stored.channel, Stored.regions, Stored.tokens_sha256)


@dataclass(frozen=True)
class FrozenSelection:
    id: UUID
    population_id: UUID
    population: str
    label: str
    description: list[str]
    recordings: list[Recording]


def select_recordings(
    db: Session, site: Site, population_id: UUID, selected: Filter, *, tokens: bool = False
) -> list[Recording]:
    """The recordings as they are now, by name. Tokens are slow to load, so they are optional."""
    find(db, Population, population_id)
    said = Stored.speaker, Stored.session, Stored.condition.label("side"), Stored.attributes
    rows = db.execute(select(*_AUDIO, *said).where(matching(population_id, selected))).all()
    return sorted((_recording(site, row, tokens) for row in rows), key=lambda each: each.name)


def describe_selection(db: Session, population_id: UUID, selected: Filter) -> list[str]:
    population = find(db, Population, population_id)
    sentences = [
        f"Population: {population.name}.",
        *([population.description] if population.description else []),
        f"Source: {population.source or 'not recorded.'}",
        f"Consent: {population.consent or 'not recorded.'}",
        *describe_filter(selected),
    ]
    held = select(func.count(Stored.id)).where(matching(population_id, selected, with_held=True))
    if count := db.scalar(held.where(is_held())):
        sentences.append(f"Recordings left out as suspected copies of others: {count}.")
    return sentences


def freeze(
    db: Session,
    population_id: UUID,
    recordings: Sequence[Recording],
    *,
    owner_kind: str,
    owner_id: UUID,
    label: str,
    description: Sequence[str] = (),
) -> UUID:
    """Keep some recordings from `select_recordings`, with whatever sides they were given."""
    population = lock(db, find(db, Population, population_id))
    usable = select(Stored.name, Stored.sha256, Stored.id).where(is_active(population_id))
    ids = {(name, sha256): key for name, sha256, key in db.execute(usable)}
    if any((each.name, each.sha256) not in ids for each in recordings):
        raise Conflict(f"{population.name} was changed just now. Review the selection again.")
    selection = Selection(
        population_id=population_id,
        population_name=population.name,
        owner_kind=owner_kind,
        owner_id=owner_id,
        label=label,
        description=list(description),
    )
    db.add(selection)
    db.flush()
    members = [
        {
            "selection_id": selection.id,
            "place": place,
            "recording_id": ids[each.name, each.sha256],
            "speaker": each.speaker,
            "session": each.session,
            "side": each.side,
            "fold": each.fold,
            "attributes": dict(each.attributes),
        }
        for place, each in enumerate(recordings)
    ]
    if members:
        db.connection().execute(insert(SelectionMember), members)
    return selection.id


def frozen(db: Session, site: Site, selection_id: UUID, *, verify: bool = True) -> FrozenSelection:
    """A selection as it was frozen, for new work. `verify` checks each file against its hash."""
    selection, member = find(db, Selection, selection_id), SelectionMember
    rows = db.execute(
        select(*_AUDIO, member.speaker, member.session, member.side, member.attributes)
        .add_columns(member.fold)
        .join(member, member.recording_id == Stored.id)
        .where(member.selection_id == selection_id)
        .order_by(member.place)
    ).all()
    if any(row.sha256 is None for row in rows):
        raise Refusal(
            f"A speaker has been withdrawn from {selection.population_name} since these "
            "recordings were selected. Start again with a new selection."
        )
    for sha256 in {row.sha256 for row in rows} if verify else ():
        site.files.path(sha256)
    return FrozenSelection(
        id=selection.id,
        population_id=selection.population_id,
        population=selection.population_name,
        label=selection.label,
        description=selection.description,
        recordings=[replace(_recording(site, row, tokens=True), fold=row.fold) for row in rows],
    )


def _recording(site: Site, row: Any, tokens: bool) -> Recording:
    return Recording(
        name=row.name,
        path=site.files.location(row.sha256),
        sha256=row.sha256,
        channel=row.channel,
        regions=tuple(map(Segment._make, row.regions)) if row.regions else None,
        tokens=load_tokens(site, row.tokens_sha256) if tokens else (),
        speaker=row.speaker,
        session=row.session,
        side=row.side,
        attributes=row.attributes,
    )


def selections_of(db: Session, owner_kind: str, owner_id: UUID) -> Mapping[str, UUID]:
    owned = select(Selection).filter_by(owner_kind=owner_kind, owner_id=owner_id)
    return {selection.label: selection.id for selection in db.scalars(owned)}


def withdrawn_count(db: Session, owner_kind: str, owner_id: UUID) -> int:
    """How many of the speakers in an owner's selections have been withdrawn since."""
    speakers = (
        select(Stored.population_id, Stored.speaker)
        .join(SelectionMember, SelectionMember.recording_id == Stored.id)
        .where(SelectionMember.selection_id.in_(selections_of(db, owner_kind, owner_id).values()))
        .where(Stored.state == "withdrawn")
    )
    return len(db.execute(speakers.distinct()).all())


def release(db: Session, owner_kind: str, owner_id: UUID) -> list[str]:
    """Delete an owner's selections, and the removed recordings that only they still held."""
    db.execute(delete(Selection).filter_by(owner_kind=owner_kind, owner_id=owner_id))
    return delete_unheld(db)


def delete_unheld(db: Session) -> list[str]:
    is_selected = exists().where(SelectionMember.recording_id == Stored.id)
    return delete_recordings(db, and_(Stored.state == "removed", ~is_selected))
