"""Proposals as pages show them."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.cases.tables import Case
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.tables import Exhibit
from voicecase.app.proposals import service
from voicecase.app.proposals.schemas import (
    CaseProposals,
    Lane,
    MixedMarking,
    ProposalSummary,
    ProposalView,
    UncertainTurn,
)
from voicecase.app.proposals.tables import Proposal
from voicecase.engine.audio.segments import merged, total_s, within
from voicecase.engine.diarisation.proposing import least_certain, typical
from voicecase.engine.diarisation.turns import NOBODY, Heard, turns_of
from voicecase.pipeline.cache import key_of

_MOST_UNCERTAIN = 200
_LEAST_OTHER_S = 2


def describe(exhibit: Exhibit, proposal: Proposal) -> ProposalView:
    heard, lanes = service.heard_of(proposal), proposal.steps[-1]
    turns, given = turns_of(heard, lanes), lanes.given
    present = {str(each.id): each.id for each in exhibit.markings}

    def lane(number: int) -> Lane:
        own, (marking_id, key) = turns.of(number), proposal.named.get(str(number), ("", ""))
        return Lane(
            number=number,
            speech_s=total_s(own),
            turns=markings.as_regions(own),
            typical=markings.as_regions(typical(heard, lanes, number)),
            marking_id=present.get(marking_id),
            changed=marking_id in present and key != key_of(own),
        )

    return ProposalView(
        channel=proposal.channel,
        revision=proposal.revision,
        lanes=[lane(number) for number in sorted(set(given) - {NOBODY})],
        doubtful=markings.as_regions(turns.doubtful),
        overlaps=markings.as_regions(turns.overlaps),
        uncertain=[
            UncertainTurn(
                start_s=heard.stretches[n].start_s,
                end_s=heard.stretches[n].end_s,
                lane=given[n] or None,
            )
            for n in least_certain(heard, lanes)[:_MOST_UNCERTAIN]
        ],
        can_undo=len(proposal.steps) > 1,
        reproposed_s=_reproposed_s(heard, proposal),
    )


def _reproposed_s(heard: Heard, proposal: Proposal) -> float:
    before, now = proposal.steps[-2:][0], proposal.steps[-1]
    every = zip(heard.stretches, before.given, now.given, now.settled, strict=True)
    return total_s(stretch for stretch, old, new, settled in every if old != new and not settled)


def of_case(db: Session, case: Case) -> CaseProposals:
    own = select(Proposal, Exhibit).join(Exhibit).where(Exhibit.case_id == case.id)
    return CaseProposals(
        unavailable=service.unavailable(db),
        proposals=[
            ProposalSummary(
                exhibit_id=exhibit.id,
                channel=proposal.channel,
                job_id=proposal.job_id,
                pending=proposal.pending,
                speakers=proposal.speakers if proposal.revision else None,
                mixed=list(_mixed(db, exhibit, proposal)) if proposal.speakers > 1 else [],
            )
            for proposal, exhibit in db.execute(own.order_by(Proposal.channel))
        ],
    )


def _mixed(db: Session, exhibit: Exhibit, proposal: Proposal) -> Iterator[MixedMarking]:
    """Of the markings that were made without it."""
    alike = markings.inspection_of(exhibit).only_channel is not None
    for marking in exhibit.markings:
        version = markings.latest(db, marking)
        if not version or version.origin or version.one_voice:
            continue
        if alike or version.channel == proposal.channel:
            lanes, speech = proposal.steps[-1], markings.as_segments(version.speech)
            turns = turns_of(service.heard_of(proposal), lanes)
            shares = sorted((within(turns.of(n), speech) for n in set(lanes.given)), key=total_s)
            others = merged(each for share in shares[:-1] for each in share)
            if total_s(others) >= _LEAST_OTHER_S:
                yield MixedMarking(
                    marking_id=marking.id,
                    version=version.version,
                    second_voice=markings.as_regions(others),
                )
