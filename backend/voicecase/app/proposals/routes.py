from fastapi import APIRouter

from voicecase.app.accounts.access import Practitioner
from voicecase.app.cases.access import EditableCase, ReadableCase
from voicecase.app.exhibits.access import EditableExhibit, ReadableExhibit
from voicecase.app.exhibits.schemas import Channel
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.proposals import confirming, service, views
from voicecase.app.proposals.schemas import (
    CaseProposals,
    Correction,
    LaneConfirmation,
    ProposalView,
)

router = APIRouter(prefix="/cases/{case_id}", tags=["proposals"])
LANES = "/exhibits/{exhibit_id}/lanes"


@router.get("/proposals")
def list_proposals(db: Db, case: ReadableCase) -> CaseProposals:
    return views.of_case(db, case)


@router.post(LANES, status_code=204)
def propose_speakers(
    db: Db, user: Practitioner, exhibit: EditableExhibit, channel: Channel
) -> None:
    """For an exhibit that came before the networks did, or for a further channel."""
    service.request(db, user, exhibit, channel)


@router.get(LANES)
def get_lanes(db: Db, exhibit: ReadableExhibit, channel: Channel) -> ProposalView:
    return views.describe(exhibit, service.finished_proposal(db, exhibit, channel))


@router.post(f"{LANES}/corrections")
def correct_lanes(
    db: Db, user: Practitioner, exhibit: EditableExhibit, channel: Channel, correction: Correction
) -> ProposalView:
    return views.describe(exhibit, service.correct(db, user, exhibit, channel, correction))


@router.post(f"{LANES}/confirmation")
def confirm_lanes(
    db: Db,
    site: CurrentSite,
    user: Practitioner,
    case: EditableCase,
    exhibit: EditableExhibit,
    channel: Channel,
    asked: LaneConfirmation,
) -> ProposalView:
    """Name speakers, and save their turns as the next versions of their markings."""
    return views.describe(
        exhibit, confirming.confirm(db, site, user, case, exhibit, channel, asked)
    )
