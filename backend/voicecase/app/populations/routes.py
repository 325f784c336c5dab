from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Request, Response
from sqlalchemy import func, select

from voicecase.app.accounts.access import Admin, allow
from voicecase.app.accounts.tables import User
from voicecase.app.core.database import find
from voicecase.app.core.errors import NotFound
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.paging import Page, Paging, paginate
from voicecase.app.populations import attributes, catalogue, coverage, service
from voicecase.app.populations.filters import Filter
from voicecase.app.populations.imports.routes import router as import_router
from voicecase.app.populations.schemas import (
    Coverage,
    PopulationAttribute,
    PopulationDetails,
    PopulationEdit,
    PopulationOut,
    PopulationRecordingOut,
    RecordingCorrection,
    RecordingSearch,
)
from voicecase.app.populations.tables import Population, PopulationRecording
from voicecase.app.recordings import service as recordings

router = APIRouter(tags=["populations"])
router.include_router(import_router)
Browser = Annotated[User, allow("admin", "practitioner")]


@router.get("/populations")
def list_populations(db: Db, user: Browser, paging: Paging) -> Page[PopulationOut]:
    query = select(Population).order_by(func.lower(Population.name), Population.id)
    return paginate(db, query, paging, lambda each: service.describe_population(db, each))


@router.post("/populations", status_code=201)
def create_population(db: Db, user: Admin, details: PopulationDetails) -> PopulationOut:
    return service.describe_population(db, service.create_population(db, user, details))


@router.get("/populations/{population_id}")
def get_population(db: Db, user: Browser, population_id: UUID) -> PopulationOut:
    return service.describe_population(db, find(db, Population, population_id))


@router.put("/populations/{population_id}")
def edit_population(
    db: Db, user: Admin, population_id: UUID, details: PopulationEdit
) -> PopulationOut:
    return service.describe_population(
        db, service.edit_population(db, user, population_id, details)
    )


@router.delete("/populations/{population_id}", status_code=204)
def delete_population(db: Db, user: Admin, population_id: UUID) -> None:
    service.delete_population(db, user, population_id)


@router.get("/populations/{population_id}/attributes")
def list_population_attributes(
    db: Db, user: Browser, population_id: UUID
) -> list[PopulationAttribute]:
    return attributes.list_attributes(db, find(db, Population, population_id).id)


@router.post("/populations/{population_id}/coverage")
def get_population_coverage(
    db: Db, user: Browser, population_id: UUID, selected: Filter, paging: Paging
) -> Coverage:
    return coverage.coverage(db, find(db, Population, population_id).id, selected, paging)


@router.post("/populations/{population_id}/search")
def search_population(
    db: Db, user: Browser, population_id: UUID, wanted: RecordingSearch, paging: Paging
) -> Page[PopulationRecordingOut]:
    return catalogue.search(db, find(db, Population, population_id).id, wanted, paging)


@router.get("/population-recordings/{recording_id}/audio", response_class=Response)
def play_population_recording(
    db: Db, site: CurrentSite, user: Browser, recording_id: UUID, request: Request
) -> Response:
    recording = find(db, PopulationRecording, recording_id)
    if recording.sha256 is None:
        raise NotFound("This recording was erased when its speaker was withdrawn.")
    response = recordings.playback(site, recording.sha256, recording.channel, request)
    service.record(
        db, user, "recording.played", recording.id, recording.population_id, recording.name
    )
    return response


@router.patch("/population-recordings/{recording_id}")
def correct_population_recording(
    db: Db, user: Admin, recording_id: UUID, change: RecordingCorrection
) -> PopulationRecordingOut:
    return catalogue.describe_recording(db, catalogue.correct(db, user, recording_id, change))


@router.delete("/population-recordings/{recording_id}", status_code=204)
def remove_population_recording(db: Db, user: Admin, recording_id: UUID) -> None:
    catalogue.remove(db, user, recording_id)
