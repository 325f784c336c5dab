from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, File, Request, Response, UploadFile

from voicecase.app.accounts.access import Anyone, Practitioner
from voicecase.app.cases.access import EditableCase
from voicecase.app.conditions import service, sounds
from voicecase.app.conditions.schemas import (
    CodecOut,
    ConditionEdit,
    ConditionIn,
    ConditionOut,
    SampleOut,
    SampleRequest,
    SoundOut,
    StepOptions,
)
from voicecase.app.conditions.scope import Reading, Scope, Writing, find_within, record, within
from voicecase.app.conditions.tables import SavedCondition, SoundFile
from voicecase.app.exhibits.access import EditableExhibit
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.schemas import Input
from voicecase.app.recordings import service as recordings
from voicecase.engine.conditions.chain import SoundKind
from voicecase.engine.conditions.codec_table import CODECS
from voicecase.engine.conditions.materials import ABSORPTION_ENTRIES

router = APIRouter(tags=["conditions"])


class SoundUpload(Input):
    kind: SoundKind
    file: UploadFile


@router.get("/conditions")
def list_conditions(db: Db, scope: Reading) -> list[ConditionOut]:
    return service.conditions_in(db, scope)


@router.post("/conditions", status_code=201)
def save_condition(db: Db, scope: Writing, body: ConditionIn) -> ConditionOut:
    row = service.save_condition(db, scope.user, body.condition(), scope.case_id)
    return service.describe(scope, row)


@router.put("/conditions/{condition_id}")
def edit_condition(db: Db, scope: Writing, condition_id: UUID, body: ConditionEdit) -> ConditionOut:
    row = scope.changeable(db, SavedCondition, condition_id)
    service.edit_condition(db, scope.user, row, body.condition(), body.revision)
    return service.describe(scope, row)


@router.delete("/conditions/{condition_id}", status_code=204)
def delete_condition(db: Db, scope: Writing, condition_id: UUID) -> None:
    service.remove_condition(db, scope.user, scope.changeable(db, SavedCondition, condition_id))


@router.post("/cases/{case_id}/exhibits/{exhibit_id}/condition", status_code=201)
def propose_condition(
    db: Db, site: CurrentSite, user: Practitioner, case: EditableCase, exhibit: EditableExhibit
) -> ConditionOut:
    from voicecase.app.conditions import from_exhibit

    row = from_exhibit.propose_condition(db, site, user, exhibit)
    return service.describe(Scope(user, case, edits_case=True), row)


@router.post("/condition-samples")
def simulate_sample(db: Db, site: CurrentSite, scope: Writing, body: SampleRequest) -> SampleOut:
    from voicecase.app.conditions.sample import simulated_sample

    return simulated_sample(db, site, scope, body)


@router.get("/condition-options")
def list_step_options(_: Anyone) -> StepOptions:
    codecs = [
        CodecOut(
            name=name,
            title=codec.title,
            bit_rates_kbps=list(codec.bit_rates_kbps),
            usual_kbps=codec.usual_kbps,
        )
        for name, codec in CODECS.items()
    ]
    return StepOptions(codecs=codecs, materials=list(ABSORPTION_ENTRIES))


@router.get("/sounds")
def list_sounds(db: Db, scope: Reading) -> list[SoundOut]:
    return [sounds.describe(scope, row) for row in db.scalars(within(SoundFile, scope.case_id))]


@router.post("/sounds", status_code=201)
def upload_sound(
    db: Db, site: CurrentSite, scope: Writing, form: Annotated[SoundUpload, File()]
) -> SoundOut:
    file = form.file
    row = sounds.add_sound(
        db, site, scope.user, file.file, file.filename or "", form.kind, scope.case_id
    )
    return sounds.describe(scope, row)


@router.get("/sounds/{sound_id}/audio", response_class=Response)
def play_sound(
    db: Db, site: CurrentSite, request: Request, scope: Reading, sound_id: UUID
) -> Response:
    row = find_within(db, SoundFile, sound_id, scope.case_id)
    response = recordings.playback(site, row.sha256, 1, request)
    record(db, scope.user, "sound.played", row)
    return response


@router.delete("/sounds/{sound_id}", status_code=204)
def delete_sound(db: Db, scope: Writing, sound_id: UUID) -> None:
    service.remove_sound(db, scope.user, scope.changeable(db, SoundFile, sound_id))
