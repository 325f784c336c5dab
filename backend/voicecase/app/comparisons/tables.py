from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.core.stored import Stored
from voicecase.app.core.tables import Record
from voicecase.app.validations.tables import Validation
from voicecase.pipeline.casework.voices import Voice
from voicecase.pipeline.recording import Side
from voicecase.pipeline.results import Comparison


class StoredComparison(Record):
    """A likelihood ratio or a refusal. It has neither until its validation is accepted."""

    __tablename__ = "comparisons"
    __table_args__ = (UniqueConstraint("analysis_id", "place"),)

    analysis_id: Mapped[UUID] = mapped_column(ForeignKey("analyses.id"))
    place: Mapped[int]
    questioned: Mapped[list[Any]]
    known: Mapped[list[Any]]
    """Sessions, each a list of places among the analysis's markings."""
    pools: Mapped[bool] = mapped_column(default=False)
    """It is the geometric mean of the rows that are `part_of` its place."""
    part_of: Mapped[int | None]
    validation_id: Mapped[UUID | None] = mapped_column(ForeignKey("validations.id"), index=True)
    refusal: Mapped[str | None]
    result: Mapped[Comparison | None] = mapped_column(Stored(Comparison), deferred=True)
    log10_lr: Mapped[float | None]
    questioned_s: Mapped[float | None]
    known_s: Mapped[float | None]
    alarming: Mapped[bool] = mapped_column(default=False)
    """These four repeat the result, for lists."""
    expected: Mapped[float | None]
    """For an LR above 1: how many as high the validations expect, were all speakers different."""
    settled_at: Mapped[datetime | None]

    validation: Mapped[Validation | None] = relationship()

    def voice(self, side: Side) -> Voice:
        return tuple(map(tuple, self.questioned if side == "questioned" else self.known))
