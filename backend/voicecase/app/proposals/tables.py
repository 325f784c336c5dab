from typing import Any
from uuid import UUID

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.core.stored import Stored
from voicecase.app.core.tables import Record
from voicecase.app.jobs.tables import UNFINISHED, Job
from voicecase.engine.diarisation.turns import Lanes


class Proposal(Record):
    """The speakers of one channel of an exhibit. It is erased with the exhibit."""

    __tablename__ = "speaker_proposals"
    __table_args__ = (UniqueConstraint("exhibit_id", "channel"),)

    exhibit_id: Mapped[UUID] = mapped_column(ForeignKey("exhibits.id", ondelete="CASCADE"))
    channel: Mapped[int]
    job_id: Mapped[UUID | None] = mapped_column(ForeignKey("jobs.id", ondelete="SET NULL"))
    networks: Mapped[dict[str, str]] = mapped_column(default=dict)
    """The SHA-256 of each, by its role."""
    heard: Mapped[bytes | None] = mapped_column(deferred=True)
    steps: Mapped[tuple[Lanes, ...]] = mapped_column(
        Stored(tuple[Lanes, ...]), default=(), deferred=True
    )
    """The last is the present one, and those before it are for undoing."""
    revision: Mapped[int] = mapped_column(default=0)
    """0 until its job is done."""
    speakers: Mapped[int] = mapped_column(default=0)
    named: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """By a lane's number: the id of its marking, and a key of the turns that were confirmed."""

    job: Mapped[Job | None] = relationship()

    @property
    def pending(self) -> bool:
        return not self.revision and self.job is not None and self.job.state in UNFINISHED
