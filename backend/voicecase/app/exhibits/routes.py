from typing import Annotated

from fastapi import APIRouter, File, Path, Query, Request, Response, UploadFile

from voicecase.app.accounts.access import Practitioner
from voicecase.app.cases.access import CaseUser, EditableCase, ReadableCase
from voicecase.app.exhibits import exchange, markings, service
from voicecase.app.exhibits.access import EditableExhibit, HeardExhibit, ReadableExhibit
from voicecase.app.exhibits.schemas import (
    Channel,
    Confirmation,
    ExhibitDetails,
    ExhibitOut,
    MarkingFileOut,
    MarkingIn,
    MarkingOut,
    MarkingSummary,
    Region,
)
from voicecase.app.exhibits.tables import Marking
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.downloads import download
from voicecase.app.http.paging import Page, Paging, paginate
from voicecase.app.recordings import service as recordings
from voicecase.app.recordings.tiles import TileQuery, tile
from voicecase.formats.annotations.reading import MAX_ANNOTATION_BYTES

router = APIRouter(prefix="/cases/{case_id}/exhibits", tags=["exhibits"])

Version = Annotated[int, Path(ge=1, le=markings.MAX_VERSIONS)]


class ExhibitUpload(ExhibitDetails):
    file: UploadFile


@router.get("")
def list_exhibits(db: Db, case: ReadableCase) -> list[ExhibitOut]:
    return [service.describe(db, each) for each in service.exhibits_of(db, case.id)]


@router.post("", status_code=201)
def upload_exhibit(
    db: Db,
    site: CurrentSite,
    user: Practitioner,
    case: EditableCase,
    form: Annotated[ExhibitUpload, File()],
) -> ExhibitOut:
    details = ExhibitDetails(**form.model_dump(exclude={"file"}))
    name = form.file.filename or ""
    return service.describe(
        db, service.add_exhibit(db, site, user, case, form.file.file, name, details)
    )


@router.get("/{exhibit_id}")
def get_exhibit(db: Db, exhibit: ReadableExhibit) -> ExhibitOut:
    return service.describe(db, exhibit)


@router.put("/{exhibit_id}")
def edit_exhibit(
    db: Db, user: Practitioner, exhibit: EditableExhibit, details: ExhibitDetails
) -> ExhibitOut:
    service.edit_exhibit(db, user, exhibit, details)
    return service.describe(db, exhibit)


@router.delete("/{exhibit_id}", status_code=204)
def remove_exhibit(db: Db, user: Practitioner, exhibit: EditableExhibit) -> None:
    service.remove_exhibit(db, user, exhibit)


@router.get("/{exhibit_id}/original", response_class=Response)
def download_exhibit(
    db: Db, site: CurrentSite, user: CaseUser, exhibit: ReadableExhibit
) -> Response:
    path = site.files.path(exhibit.sha256)
    markings.record(db, user, "exhibit.downloaded", exhibit)
    return download(path, exhibit.name, "application/octet-stream")


@router.get("/{exhibit_id}/audio", response_class=Response)
def play_exhibit(
    site: CurrentSite, request: Request, exhibit: HeardExhibit, channel: Channel | None = None
) -> Response:
    return recordings.playback(site, exhibit.sha256, channel, request)


@router.get("/{exhibit_id}/tile", response_class=Response)
def get_exhibit_tile(
    site: CurrentSite, exhibit: HeardExhibit, query: Annotated[TileQuery, Query()]
) -> Response:
    content = tile(recordings.channel_copy(site, exhibit.sha256, query.channel), query)
    return Response(content, media_type="application/octet-stream")


@router.get("/{exhibit_id}/proposal")
def propose_speech(site: CurrentSite, exhibit: ReadableExhibit, channel: Channel) -> list[Region]:
    """The phrases that speech detection finds, whoever speaks them."""
    markings.inspection_of(exhibit)
    copy = recordings.channel_copy(site, exhibit.sha256, channel)
    return markings.as_regions(recordings.proposed_regions(copy))


@router.post("/{exhibit_id}/confirm", status_code=201)
def confirm_exhibit(
    db: Db,
    site: CurrentSite,
    user: Practitioner,
    exhibit: EditableExhibit,
    confirmation: Confirmation | None = None,
) -> ExhibitOut:
    """State that the speaker of interest is the only speaker."""
    markings.confirm_speech(db, site, user, exhibit, confirmation.channel if confirmation else None)
    return service.describe(db, exhibit)


@router.get("/{exhibit_id}/markings")
def list_markings(db: Db, exhibit: ReadableExhibit, paging: Paging) -> Page[MarkingSummary]:
    query = markings.versions(exhibit.id).order_by(Marking.version.desc())
    return paginate(db, query, paging, markings.summarise)


@router.post("/{exhibit_id}/markings", status_code=201)
def save_marking(
    db: Db, site: CurrentSite, user: Practitioner, exhibit: EditableExhibit, content: MarkingIn
) -> MarkingOut:
    return markings.describe(db, markings.save_marking(db, site, user, exhibit, content))


@router.post("/{exhibit_id}/marking-file")
def read_marking_file(
    exhibit: EditableExhibit, file: UploadFile, channel: Channel | None = None
) -> MarkingFileOut:
    data = file.file.read(MAX_ANNOTATION_BYTES + 1)
    return exchange.read_marking_file(
        exhibit, data, service.plain_name(file.filename or ""), channel
    )


@router.get("/{exhibit_id}/markings/{version}")
def get_marking(db: Db, exhibit: ReadableExhibit, version: Version) -> MarkingOut:
    return markings.describe(db, markings.get_marking(db, exhibit, version))


@router.post("/{exhibit_id}/markings/{version}/check")
def check_marking(
    db: Db, user: Practitioner, exhibit: EditableExhibit, version: Version
) -> MarkingSummary:
    return markings.summarise(markings.check_marking(db, user, exhibit, version))


@router.get("/{exhibit_id}/markings/{version}/file", response_class=Response)
def export_marking(
    db: Db,
    user: CaseUser,
    exhibit: ReadableExhibit,
    version: Version,
    form: Annotated[exchange.MarkingFormat, Query(alias="format")] = "textgrid",
) -> Response:
    name, content = exchange.export_marking(
        exhibit, markings.get_marking(db, exhibit, version), form
    )
    markings.record(db, user, "marking.downloaded", exhibit, version=version, format=form)
    return download(content, name, "text/plain; charset=utf-8")
