"""The laboratory's details. The table has one row, once an admin has saved any."""

from sqlalchemy.orm import Mapped, mapped_column

from voicecase.app.core.stored import Stored
from voicecase.app.core.tables import Base, FileHash
from voicecase.engine.evidence.verbal import VerbalScale

ONLY_ROW = 1


class Laboratory(Base):
    __tablename__ = "laboratory"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    name: Mapped[str]
    scale: Mapped[VerbalScale] = mapped_column(Stored(VerbalScale))
    logo_sha256: Mapped[str | None] = mapped_column(FileHash)
