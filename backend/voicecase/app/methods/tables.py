from datetime import datetime
from uuid import UUID

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.core.stored import Stored
from voicecase.app.core.tables import Record
from voicecase.app.methods.schemas import MethodPlan
from voicecase.app.validations.tables import Setup


class Method(Record):
    """Once it is approved it is kept for good, since reports cite it."""

    __tablename__ = "methods"
    __table_args__ = (UniqueConstraint("name", "version"),)

    name: Mapped[str]
    version: Mapped[int]
    plan: Mapped[MethodPlan] = mapped_column(Stored(MethodPlan))
    setup_id: Mapped[UUID] = mapped_column(ForeignKey("validation_setups.id"), index=True)
    built_by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))
    job_id: Mapped[UUID | None] = mapped_column(ForeignKey("jobs.id", ondelete="SET NULL"))
    failure: Mapped[str | None]
    approved_by_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"))
    approved_at: Mapped[datetime | None]
    approval_note: Mapped[str] = mapped_column(default="")
    retired_by_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"))
    retired_at: Mapped[datetime | None]
    retirement_note: Mapped[str] = mapped_column(default="")

    setup: Mapped[Setup] = relationship()
    built_by: Mapped[User] = relationship(foreign_keys=built_by_id)
    approved_by: Mapped[User | None] = relationship(foreign_keys=approved_by_id)
    retired_by: Mapped[User | None] = relationship(foreign_keys=retired_by_id)

    @property
    def title(self) -> str:
        return f"“{self.name}”, version {self.version}"

    @property
    def identifier(self) -> str:
        return f"M-{self.id.hex[:12].upper()}"
