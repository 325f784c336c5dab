"""Proposals as the API takes and gives them."""

from typing import Annotated, Literal, TypeAlias
from uuid import UUID

from pydantic import Field

from voicecase.app.exhibits.schemas import Region, SpeakerChoice
from voicecase.app.http.schemas import Input, Output

Number = Annotated[int, Field(ge=0, le=1_000_000)]


class Move(Region):
    """Give the turns in a span to a speaker. Giving them to their own says that they are right."""

    kind: Literal["move"]
    to: Number | Literal["new", "nobody"]


class Merge(Input):
    kind: Literal["merge"]
    lane: Number
    into: Number


class Split(Input):
    kind: Literal["split"]
    lane: Number


class Recount(Input):
    kind: Literal["count"]
    speakers: Number


class Plain(Input):
    """`again` proposes what nobody has settled."""

    kind: Literal["again", "undo"]


Change: TypeAlias = Move | Merge | Split | Recount | Plain


class Correction(Input):
    revision: Number
    """The one that its author saw."""
    change: Annotated[Change, Field(discriminator="kind")]


class NamedLane(SpeakerChoice):
    lane: Number
    base_version: Number = 0
    """The latest version of that speaker's marking in this exhibit that its author has seen."""


class LaneConfirmation(Input):
    revision: Number
    lanes: list[NamedLane] = Field(min_length=1, max_length=100)


class Lane(Output):
    number: int
    speech_s: float
    turns: list[Region]
    typical: list[Region]
    marking_id: UUID | None
    """Once it has been confirmed."""
    changed: bool
    """Its turns are no longer those that were confirmed."""


class UncertainTurn(Output):
    start_s: float
    end_s: float
    lane: int | None


class ProposalView(Output):
    channel: int
    revision: int
    lanes: list[Lane]
    doubtful: list[Region]
    overlaps: list[Region]
    uncertain: list[UncertainTurn]
    """To be listened to, in this order."""
    can_undo: bool
    reproposed_s: float
    """How much speech the last correction moved, besides any that it named."""


class MixedMarking(Output):
    marking_id: UUID
    version: int
    second_voice: list[Region]


class ProposalSummary(Output):
    exhibit_id: UUID
    channel: int
    job_id: UUID | None
    pending: bool
    speakers: int | None
    """None until its job is done."""
    mixed: list[MixedMarking]
    """The markings that hold the turns of more than one of them."""


class CaseProposals(Output):
    unavailable: str | None
    """What this laboratory lacks for proposing speakers."""
    proposals: list[ProposalSummary]
