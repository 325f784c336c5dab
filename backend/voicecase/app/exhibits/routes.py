from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, File, Path, Query, Request, Response, UploadFile

from voicecase.app.accounts.access import Practitioner
from voicecase.app.cases.access import CaseUser, EditableCase, ReadableCase
from voicecase.app.cases.schemas import SpeakerOut
from voicecase.app.cases.service import describe_speaker
from voicecase.app.exhibits import checking, exchange, markings, service, speakers
from voicecase.app.exhibits.access import (
    EditableExhibit,
    EditableMarking,
    HeardExhibit,
    ReadableExhibit,
    ReadableMarking,
)
from voicecase.app.exhibits.hearing import marked_speech
from voicecase.app.exhibits.schemas import (
    Channel,
    Confirmation,
    ExhibitDetails,
    ExhibitOut,
    MarkingFileOut,
    MarkingIn,
    MarkingOut,
    MarkingSummary,
    NewSpeaker,
    OneVoice,
    Region,
    SpeakerChoice,
    SpeakerRename,
)
from voicecase.app.exhibits.tables import MarkingVersion
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.downloads import download
from voicecase.app.http.paging import Page, Paging, paginate
from voicecase.app.recordings import service as recordings
from voicecase.app.recordings.tiles import TileQuery, tile
from voicecase.formats.annotations.reading import MAX_ANNOTATION_BYTES

router = APIRouter(prefix="/cases/{case_id}", tags=["exhibits"])

Version = Annotated[int, Path(ge=1, le=markings.MAX_VERSIONS)]


class ExhibitUpload(ExhibitDetails):
    file: UploadFile
    speaker_id: UUID | None = None
    """Who it is uploaded for. A second known recording is otherwise a further speaker's."""


@router.get("/exhibits")
def list_exhibits(db: Db, case: ReadableCase) -> list[ExhibitOut]:
    return [service.describe(db, each) for each in service.exhibits_of(db, case.id)]


@router.post("/exhibits", status_code=201)
def upload_exhibit(
    db: Db,
    site: CurrentSite,
    user: Practitioner,
    case: EditableCase,
    form: Annotated[ExhibitUpload, File()],
) -> ExhibitOut:
    details = ExhibitDetails(**form.model_dump(exclude={"file", "speaker_id"}))
    speaker = speakers.get_speaker(case, form.speaker_id) if form.speaker_id else None
    name = form.file.filename or ""
    exhibit = service.add_exhibit(db, site, user, case, form.file.file, name, details, speaker)
    return service.describe(db, exhibit)


@router.get("/exhibits/{exhibit_id}")
def get_exhibit(db: Db, exhibit: ReadableExhibit) -> ExhibitOut:
    return service.describe(db, exhibit)


@router.get("/exhibits/{exhibit_id}/original", response_class=Response)
def download_exhibit(
    db: Db, site: CurrentSite, user: CaseUser, exhibit: ReadableExhibit
) -> Response:
    path = site.files.path(exhibit.sha256)
    markings.record(db, user, "exhibit.downloaded", exhibit)
    return download(path, exhibit.name, "application/octet-stream")


@router.get("/exhibits/{exhibit_id}/audio", response_class=Response)
def play_exhibit(
    site: CurrentSite, request: Request, exhibit: HeardExhibit, channel: Channel | None = None
) -> Response:
    return recordings.playback(site, exhibit.sha256, channel, request)


@router.get("/exhibits/{exhibit_id}/marked-audio", response_class=Response)
def play_marking(
    db: Db, site: CurrentSite, exhibit: HeardExhibit, marking: ReadableMarking
) -> Response:
    """The first five minutes of what is marked."""
    return Response(marked_speech(site, markings.snapshot_of(db, marking)), media_type="audio/wav")


@router.get("/exhibits/{exhibit_id}/tile", response_class=Response)
def get_exhibit_tile(
    site: CurrentSite, exhibit: HeardExhibit, query: Annotated[TileQuery, Query()]
) -> Response:
    content = tile(recordings.channel_copy(site, exhibit.sha256, query.channel), query)
    return Response(content, media_type="application/octet-stream")


@router.get("/exhibits/{exhibit_id}/proposal")
def propose_speech(site: CurrentSite, exhibit: ReadableExhibit, channel: Channel) -> list[Region]:
    """The phrases that speech detection finds, whoever speaks them."""
    markings.inspection_of(exhibit)
    copy = recordings.channel_copy(site, exhibit.sha256, channel)
    return markings.as_regions(recordings.proposed_regions(copy))


@router.post("/exhibits/{exhibit_id}/confirm", status_code=201)
def confirm_exhibit(
    db: Db,
    site: CurrentSite,
    user: Practitioner,
    marking: EditableMarking,
    confirmation: Confirmation | None = None,
) -> ExhibitOut:
    """State that the speaker of interest is the only speaker."""
    markings.confirm_speech(db, site, user, marking, confirmation.channel if confirmation else None)
    return service.describe(db, marking.exhibit)


@router.get("/exhibits/{exhibit_id}/markings")
def list_markings(db: Db, marking: ReadableMarking, paging: Paging) -> Page[MarkingSummary]:
    query = markings.versions(marking).order_by(MarkingVersion.version.desc())
    return paginate(db, query, paging, markings.summarise)


@router.post("/exhibits/{exhibit_id}/markings", status_code=201)
def save_marking(
    db: Db, site: CurrentSite, user: Practitioner, marking: EditableMarking, content: MarkingIn
) -> MarkingOut:
    return markings.describe(markings.save_marking(db, site, user, marking, content))


@router.post("/exhibits/{exhibit_id}/marking-file")
def read_marking_file(
    exhibit: EditableExhibit, file: UploadFile, channel: Channel | None = None
) -> MarkingFileOut:
    data = file.file.read(MAX_ANNOTATION_BYTES + 1)
    return exchange.read_marking_file(
        exhibit, data, service.plain_name(file.filename or ""), channel
    )


@router.get("/exhibits/{exhibit_id}/markings/{version}")
def get_marking(db: Db, marking: ReadableMarking, version: Version) -> MarkingOut:
    return markings.describe(markings.get_version(db, marking, version))


@router.post("/exhibits/{exhibit_id}/markings/{version}/check")
def check_marking(
    db: Db, user: Practitioner, marking: EditableMarking, version: Version
) -> MarkingSummary:
    return markings.summarise(checking.check_marking(db, user, marking, version))


@router.post("/exhibits/{exhibit_id}/markings/{version}/one-voice")
def state_one_voice(
    db: Db, user: Practitioner, marking: EditableMarking, version: Version, body: OneVoice
) -> MarkingSummary:
    """Say why the second voice that an analysis heard is the same person's."""
    return markings.summarise(checking.state_one_voice(db, user, marking, version, body.reason))


@router.get("/exhibits/{exhibit_id}/markings/{version}/file", response_class=Response)
def export_marking(
    db: Db,
    user: CaseUser,
    marking: ReadableMarking,
    version: Version,
    form: Annotated[exchange.MarkingFormat, Query(alias="format")] = "textgrid",
) -> Response:
    exhibit = marking.exhibit
    name, content = exchange.export_marking(
        exhibit, markings.get_version(db, marking, version), form
    )
    markings.record(db, user, "marking.downloaded", exhibit, version=version, format=form)
    return download(content, name, "text/plain; charset=utf-8")


@router.post("/exhibits/{exhibit_id}/speakers", status_code=201)
def add_marked_speaker(
    db: Db, user: Practitioner, case: EditableCase, exhibit: EditableExhibit, choice: SpeakerChoice
) -> ExhibitOut:
    """A further speaker in this exhibit. Their marking's id is `marking_id` in other calls."""
    speakers.add_marking(db, user, exhibit, speakers.chosen_speaker(db, user, case, choice))
    return service.describe(db, exhibit)


@router.post("/speakers", status_code=201)
def add_speaker(db: Db, user: Practitioner, case: EditableCase, new: NewSpeaker) -> SpeakerOut:
    return describe_speaker(case, speakers.add_speaker(db, user, case, new))


@router.put("/speakers/{speaker_id}", status_code=204)
def rename_speaker(
    db: Db, user: Practitioner, case: EditableCase, speaker_id: UUID, body: SpeakerRename
) -> None:
    speakers.rename_speaker(db, user, case, speaker_id, body)


@router.delete("/speakers/{speaker_id}", status_code=204)
def remove_speaker(db: Db, user: Practitioner, case: EditableCase, speaker_id: UUID) -> None:
    speakers.remove_speaker(db, user, case, speaker_id)
