"""Asking for a proposal, and correcting it."""

from collections.abc import Mapping
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, NotFound, TooManyAttempts
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.tables import Exhibit
from voicecase.app.jobs import service as jobs
from voicecase.app.networks.service import ROLES, current_model
from voicecase.app.networks.tables import Role
from voicecase.app.proposals.schemas import Change, Correction, Merge, Move, Recount, Split
from voicecase.app.proposals.tables import Proposal
from voicecase.engine.audio.segments import Segment
from voicecase.engine.diarisation import proposing
from voicecase.engine.diarisation.turns import NOBODY, Heard, Lanes
from voicecase.engine.errors import Refusal
from voicecase.formats.archives.arrays import parse_arrays
from voicecase.formats.audio.reading import require_channel
from voicecase.pipeline.diarise import LONGEST_S, require_short_enough

PROPOSE = "proposals.propose"
MOST_UNDONE = 20
_MOST_UNASKED = 2  # channels
_NAMES: Mapping[Role, str] = {
    "embedding": "a speaker embedding",
    "segmentation": "the segmentation network",
}


def unavailable(db: Session) -> str | None:
    if lacking := [_NAMES[role] for role in ROLES if not current_model(db, role)]:
        return (
            f"Speakers are not proposed, because this laboratory lacks {' and '.join(lacking)}. A "
            f"lab admin can install {'both' if lacking[1:] else 'it'} on the page “Neural model”."
        )
    return None


def find_proposal(db: Session, exhibit: Exhibit, channel: int) -> Proposal | None:
    return db.scalar(select(Proposal).filter_by(exhibit_id=exhibit.id, channel=channel))


def finished_proposal(db: Session, exhibit: Exhibit, channel: int) -> Proposal:
    proposal = find_proposal(db, exhibit, channel)
    if proposal is None or not proposal.revision:
        raise NotFound(f"The speakers of {exhibit.name} have not been proposed yet.")
    return proposal


def on_arrival(db: Session, user: User, exhibit: Exhibit) -> None:
    """For each channel with speech, where that can be done."""
    inspection = markings.inspection_of(exhibit)
    channels = (
        [inspection.only_channel] if inspection.only_channel else range(1, inspection.channels + 1)
    )
    spoken = [n for n in channels if inspection.quality[n - 1].net_speech_s]
    if not unavailable(db) and inspection.duration_s <= LONGEST_S:
        with suppress(TooManyAttempts):  # it can be asked for later
            for channel in spoken[:_MOST_UNASKED]:
                request(db, user, exhibit, channel)


def request(db: Session, user: User, exhibit: Exhibit, channel: int) -> None:
    """Unless it is there, or under way."""
    inspection = markings.inspection_of(lock(db, exhibit))
    require_channel(exhibit.name, inspection.channels, channel)
    require_short_enough(exhibit.name, inspection.duration_s)
    if reason := unavailable(db):
        raise Refusal(reason)
    proposal = find_proposal(db, exhibit, channel) or Proposal(
        exhibit_id=exhibit.id, channel=channel
    )
    if not (proposal.revision or proposal.pending):
        proposal.job = jobs.submit(
            db,
            user,
            PROPOSE,
            {"exhibit_id": exhibit.id, "channel": channel},
            title="Proposing an exhibit's speakers",
            case_id=exhibit.case_id,
            link=f"/cases/{exhibit.case_id}/exhibits",
        )
        db.add(proposal)


def heard_of(proposal: Proposal) -> Heard:
    assert proposal.heard, "its job is done"
    return Heard.of(parse_arrays(proposal.heard))


def as_seen(db: Session, exhibit: Exhibit, channel: int, revision: int) -> Proposal:
    """Locked, and only if nobody has corrected it since that revision."""
    proposal = lock(db, finished_proposal(db, lock(db, exhibit), channel))
    if proposal.revision != revision:
        raise Conflict(
            "These turns were corrected meanwhile, so nothing was done. Look at them again."
        )
    return proposal


def correct(
    db: Session, user: User, exhibit: Exhibit, channel: int, correction: Correction
) -> Proposal:
    proposal, change = as_seen(db, exhibit, channel, correction.revision), correction.change
    if change.kind != "undo":
        set_steps(proposal, (*proposal.steps[-MOST_UNDONE:], _changed(proposal, change)))
    elif proposal.steps[1:]:
        set_steps(proposal, proposal.steps[:-1])
    else:
        raise Conflict("There is no correction to undo.")
    markings.record(db, user, "proposal.corrected", exhibit, kind=change.kind)
    return proposal


def set_steps(proposal: Proposal, steps: tuple[Lanes, ...]) -> None:
    proposal.steps, proposal.speakers = steps, len(set(steps[-1].given) - {NOBODY})
    proposal.revision += 1


def require_lanes(lanes: Lanes, *numbers: int) -> None:
    if set(numbers) - (set(lanes.given) - {NOBODY}):
        raise NotFound("This proposal has no such speaker.")


def _changed(proposal: Proposal, change: Change) -> Lanes:
    heard, lanes = heard_of(proposal), proposal.steps[-1]
    fresh = 1 + max([NOBODY, *lanes.speakers, *map(int, proposal.named)])
    match change:
        case Move(to=to):
            if isinstance(to, int):
                require_lanes(lanes, to)
            speaker = to if isinstance(to, int) else fresh if to == "new" else NOBODY
            return proposing.moved(heard, lanes, Segment(change.start_s, change.end_s), speaker)
        case Merge():
            require_lanes(lanes, change.lane, change.into)
            return proposing.merged_into(heard, lanes, change.lane, change.into)
        case Split():
            require_lanes(lanes, change.lane)
            return proposing.split(heard, lanes, change.lane, fresh)
        case Recount():
            return proposing.recounted(heard, lanes, change.speakers, fresh)
    return proposing.again(heard, lanes)
