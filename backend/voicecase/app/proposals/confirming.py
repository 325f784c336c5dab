"""A person names proposed speakers, and their turns become markings."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.cases.tables import Case, Speaker
from voicecase.app.core.database import lock
from voicecase.app.core.site import Site
from voicecase.app.exhibits import markings, speakers
from voicecase.app.exhibits.schemas import MarkingIn
from voicecase.app.exhibits.tables import Exhibit, Marking
from voicecase.app.proposals import service
from voicecase.app.proposals.schemas import LaneConfirmation
from voicecase.app.proposals.tables import Proposal
from voicecase.engine.audio.segments import Segment, without
from voicecase.engine.diarisation.turns import turns_of
from voicecase.engine.errors import Refusal
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.recording import Origin


def confirm(
    db: Session,
    site: Site,
    user: User,
    case: Case,
    exhibit: Exhibit,
    channel: int,
    asked: LaneConfirmation,
) -> Proposal:
    """Several at once, since turns may have passed between them."""
    lock(db, case)
    proposal = service.as_seen(db, exhibit, channel, asked.revision)
    lanes, named = proposal.steps[-1], dict(proposal.named)
    service.require_lanes(lanes, *(each.lane for each in asked.lanes))
    turns, saved = turns_of(service.heard_of(proposal), lanes), list[Marking]()
    hashes = {f"{role}_sha256": sha256 for role, sha256 in proposal.networks.items()}
    origin = Origin(**hashes, corrections=lanes.corrections)
    for each in asked.lanes:
        marking = _marking_of(
            db, user, case, exhibit, speakers.chosen_speaker(db, user, case, each)
        )
        if marking in saved:
            raise Refusal(f"Two lanes are named as {marking.speaker.name}. Merge them instead.")
        own = turns.of(each.lane)
        content = _content(db, marking, channel, own, each.base_version)
        markings.add_version(db, site, user, marking, content, origin)
        named = {lane: link for lane, link in named.items() if link[0] != str(marking.id)}
        named[str(each.lane)] = [str(marking.id), key_of(own)]
        saved.append(marking)
    for marking in saved:
        markings.require_one_speaker(db, marking)
    proposal.named = named
    proposal.revision += 1
    return proposal


def _marking_of(db: Session, user: User, case: Case, exhibit: Exhibit, speaker: Speaker) -> Marking:
    """They take the place of the speaker that it was uploaded for, if that one is not marked."""
    for marking in exhibit.markings:
        if marking.speaker is speaker:
            return marking
    first = exhibit.first
    if first.version or speaker.control or speaker.side != exhibit.side:
        return speakers.add_marking(db, user, exhibit, speaker)
    speakers.assign_marking(db, user, case, first, speaker)
    return first


def _content(
    db: Session, marking: Marking, channel: int, speech: Sequence[Segment], base_version: int
) -> MarkingIn:
    """The noise and the tokens that were marked on this channel stay."""
    content = MarkingIn(
        base_version=base_version, channel=channel, speech=markings.as_regions(speech)
    )
    earlier = markings.latest(db, marking)
    if earlier is None or earlier.channel != channel:
        return content
    noise = markings.as_regions(without(markings.as_segments(earlier.noise), speech))
    return content.model_copy(update={"noise": noise, "tokens": markings.describe(earlier).tokens})
