"""Populations as wholes: their details, their sizes and their speakers' names."""

from uuid import UUID

from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.core.database import find, lock
from voicecase.app.core.errors import Conflict
from voicecase.app.http.edits import fields_of, merged
from voicecase.app.populations.erasure import delete_recordings
from voicecase.app.populations.filters import is_active, is_held
from voicecase.app.populations.schemas import PopulationDetails, PopulationEdit, PopulationOut
from voicecase.app.populations.tables import Population, PopulationImport, Selection
from voicecase.app.populations.tables import PopulationRecording as Recording


def create_population(db: Session, user: User | None, details: PopulationDetails) -> Population:
    _require_free_name(db, details.name)
    population = Population(**details.model_dump())
    db.add(population)
    db.flush()
    audit.record(db, user, "population.created", population.id, name=population.name)
    return population


def edit_population(
    db: Session, user: User, population_id: UUID, edit: PopulationEdit
) -> Population:
    population = lock(db, find(db, Population, population_id))
    details = merged(edit, fields_of(population, *PopulationDetails.model_fields))
    if details.name != population.name:
        _require_free_name(db, details.name)
    changes = audit.assign(population, **details.model_dump(exclude={"seen"}))
    audit.record(
        db, user, "population.edited", population.id, name=population.name, changes=changes
    )
    return population


def delete_population(db: Session, user: User | None, population_id: UUID) -> None:
    population = lock(db, find(db, Population, population_id))
    if db.scalar(select(exists().where(Selection.population_id == population_id))):
        raise Conflict(
            f"Analyses or studies have used {population.name}, so it must stay. "
            "Remove recordings or withdraw speakers instead."
        )
    if _is_importing(db, population_id):
        raise Conflict("An import into this population is under way. Discard that first.")
    delete_recordings(db, Recording.population_id == population_id)
    db.execute(delete(Population).filter_by(id=population_id))
    audit.record(db, user, "population.deleted", population_id, name=population.name)


def changing(db: Session, population_id: UUID) -> Population:
    """Every change to a population's recordings starts here, so that they happen one at a time."""
    population = lock(db, find(db, Population, population_id))
    population.revision += 1
    return population


def record(
    db: Session,
    user: User | None,
    action: str,
    subject_id: UUID,
    population_id: UUID,
    name: str,
    **details: object,
) -> None:
    """An event about something in a population."""
    name = f"{name}, in {find(db, Population, population_id).name}"
    audit.record(db, user, action, subject_id, None, name=name, population=population_id, **details)


def describe_population(db: Session, population: Population) -> PopulationOut:
    speakers, recordings, duration_s = db.execute(
        select(
            func.count(Recording.speaker.distinct()), func.count(), func.sum(Recording.duration_s)
        ).where(is_active(population.id))
    ).one()
    held = select(func.count(Recording.id)).where(is_active(population.id), is_held())
    return PopulationOut(
        id=population.id,
        name=population.name,
        description=population.description,
        source=population.source,
        consent=population.consent,
        created_at=population.created_at,
        speakers=speakers,
        recordings=recordings,
        duration_s=duration_s or 0.0,
        held_copies=db.scalar(held) or 0,
        importing=_is_importing(db, population.id),
    )


def _is_importing(db: Session, population_id: UUID) -> bool:
    return bool(db.scalar(select(exists().where(PopulationImport.population_id == population_id))))


def _require_free_name(db: Session, name: str) -> None:
    if db.scalar(select(exists().where(Population.name == name))):
        raise Conflict(f'There is a population named "{name}" already. Choose another name.')
