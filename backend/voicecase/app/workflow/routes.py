"""HTTP for whatever needs several features at once."""

from functools import partial
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query
from sqlalchemy import select

from voicecase.app.accounts.access import Admin, Practitioner
from voicecase.app.audit.schemas import AuditEventOut
from voicecase.app.cases import service as cases
from voicecase.app.cases.access import CaseUser, EditableCase, OwnedCase, ReadableCase
from voicecase.app.cases.schemas import CaseDetails, CaseEdit, CaseView, PurgeRequest
from voicecase.app.core.database import find, lock
from voicecase.app.exhibits import service as exhibits
from voicecase.app.exhibits.access import EditableExhibit, EditableMarking
from voicecase.app.exhibits.schemas import ExhibitDetails, ExhibitEdit, ExhibitOut, SpeakerChoice
from voicecase.app.exhibits.speakers import chosen_speaker, default_speaker
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.edits import fields_of, merged
from voicecase.app.http.paging import Page, Paging, paginate
from voicecase.app.http.schemas import Name
from voicecase.app.populations import withdrawal
from voicecase.app.populations.schemas import SpeakerFootprint, WithdrawalOut, WithdrawalRequest
from voicecase.app.populations.tables import Population, Withdrawal
from voicecase.app.workflow import closing, removal
from voicecase.app.workflow.history import history
from voicecase.app.workflow.next_step import next_step
from voicecase.app.workflow.uses import describe_use

router = APIRouter(tags=["workflow"])
EXHIBIT = "/cases/{case_id}/exhibits/{exhibit_id}"


@router.post("/cases", status_code=201)
def open_case(db: Db, site: CurrentSite, user: Practitioner, details: CaseDetails) -> CaseView:
    case = cases.open_case(db, user, details, synthetic=site.synthetic)
    return cases.describe(db, user, case, next_step(db, user, case))


@router.get("/cases/{case_id}")
def get_case(db: Db, user: CaseUser, case: ReadableCase) -> CaseView:
    return cases.describe(db, user, case, next_step(db, user, case))


@router.put("/cases/{case_id}")
def change_case(db: Db, user: Practitioner, case: EditableCase, details: CaseEdit) -> CaseView:
    cases.change_case(db, user, case, details)
    return cases.describe(db, user, case, next_step(db, user, case))


@router.post("/cases/{case_id}/close", status_code=204)
def close_case(db: Db, user: Practitioner, case: OwnedCase) -> None:
    closing.close_case(db, user, case)


@router.post("/cases/{case_id}/reopen", status_code=204)
def reopen_case(db: Db, user: Practitioner, case: OwnedCase) -> None:
    closing.reopen_case(db, user, case)


@router.post("/cases/{case_id}/purge", status_code=204)
def purge_case(db: Db, user: Practitioner, case: OwnedCase, request: PurgeRequest) -> None:
    closing.purge_case(db, user, case, request.reference)


@router.get("/cases/{case_id}/history")
def case_history(db: Db, user: CaseUser, case: ReadableCase, paging: Paging) -> Page[AuditEventOut]:
    return history(db, case, paging)


@router.put(EXHIBIT)
def edit_exhibit(
    db: Db,
    user: Practitioner,
    case: EditableCase,
    exhibit: EditableExhibit,
    edit: ExhibitEdit,
) -> ExhibitOut:
    lock(db, case)
    details = merged(edit, fields_of(lock(db, exhibit), *ExhibitDetails.model_fields))
    if details.side != exhibit.side:
        speaker = default_speaker(db, user, case, details.side, exhibit.name)
        removal.reassign(db, user, case, exhibit.first, speaker)
    exhibits.edit_exhibit(db, user, exhibit, details)
    return exhibits.describe(db, exhibit)


@router.delete(EXHIBIT, status_code=204)
def remove_exhibit(
    db: Db, user: Practitioner, case: EditableCase, exhibit: EditableExhibit
) -> None:
    removal.remove_exhibit(db, user, case, exhibit)


@router.put(f"{EXHIBIT}/speakers", status_code=204)
def change_marked_speaker(
    db: Db, user: Practitioner, case: EditableCase, marking: EditableMarking, choice: SpeakerChoice
) -> None:
    """Say whose speech a marking holds."""
    removal.reassign(db, user, case, marking, chosen_speaker(db, user, case, choice))


@router.delete(f"{EXHIBIT}/speakers", status_code=204)
def remove_marked_speaker(db: Db, user: Practitioner, marking: EditableMarking) -> None:
    removal.remove_marking(db, user, marking)


@router.get("/populations/{population_id}/footprint")
def get_speaker_footprint(
    db: Db, user: Admin, population_id: UUID, speaker: Annotated[Name, Query()]
) -> SpeakerFootprint:
    return withdrawal.footprint(
        db, find(db, Population, population_id).id, speaker, partial(describe_use, db, user)
    )


@router.post("/populations/{population_id}/withdrawals", status_code=201)
def withdraw_speaker(
    db: Db, user: Admin, population_id: UUID, request: WithdrawalRequest
) -> WithdrawalOut:
    made = withdrawal.withdraw(db, user, population_id, request)
    return withdrawal.describe_withdrawal(db, made, partial(describe_use, db, user))


@router.get("/populations/{population_id}/withdrawals")
def list_withdrawals(
    db: Db, user: Admin, population_id: UUID, paging: Paging
) -> Page[WithdrawalOut]:
    query = select(Withdrawal).filter_by(population_id=find(db, Population, population_id).id)
    query = query.order_by(Withdrawal.created_at.desc())
    describe = partial(describe_use, db, user)
    return paginate(
        db, query, paging, lambda each: withdrawal.describe_withdrawal(db, each, describe)
    )
