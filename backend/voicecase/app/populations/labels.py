"""The names of speakers and sessions that a population has, against which new ones are checked."""

from uuid import UUID

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session

from voicecase.app.populations.filters import is_active
from voicecase.app.populations.tables import PopulationRecording as Recording
from voicecase.app.populations.tables import Withdrawal
from voicecase.formats.cells import label_key


class Labels:
    def __init__(
        self, db: Session, population_id: UUID, among: ColumnElement[bool] | None = None
    ) -> None:
        used = select(Recording.speaker, Recording.session).where(is_active(population_id))
        pairs = db.execute(used.where(true() if among is None else among).distinct()).all()
        self._speakers = {label_key(speaker): speaker for speaker, _ in pairs}
        self._sessions = {(speaker, label_key(session)): session for speaker, session in pairs}
        withdrawn = select(Withdrawal.speaker).filter_by(population_id=population_id)
        self._withdrawn = set(map(label_key, db.scalars(withdrawn)))

    def problem(self, speaker: str, session: str) -> str | None:
        if label_key(speaker) in self._withdrawn:
            return f'Speaker "{speaker}" was withdrawn from this population.'
        for kind, typed, usual in (
            ("Speaker", speaker, self._speakers.get(label_key(speaker))),
            ("Session", session, self._sessions.get((speaker, label_key(session)))),
        ):
            if usual not in (None, typed):
                return (
                    f'{kind} "{typed}" is written "{usual}" in this population. Use that spelling '
                    "if they are the same, and a clearly different name if they are not."
                )
        return None
