"""The names of speakers and sessions that a population has, against which new ones are checked."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from uuid import UUID

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session

from voicecase.app.populations.filters import is_active
from voicecase.app.populations.tables import PopulationRecording as Recording
from voicecase.app.populations.tables import Withdrawal
from voicecase.engine.errors import Refusal
from voicecase.formats.tables.cells import label_key
from voicecase.formats.tables.manifest import SEX_COLUMNS, two_sexes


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

    def has(self, speaker: str) -> bool:
        return label_key(speaker) in self._speakers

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


def sex_faults(recordings: Iterable[tuple[str, Mapping[str, str]]]) -> dict[str, str]:
    """From speakers and attributes, the speakers who have two sexes."""
    values = defaultdict(set)
    for speaker, attributes in recordings:
        for column in attributes.keys() & set(SEX_COLUMNS):
            values[speaker, column].add(attributes[column])
    faults = (
        (speaker, two_sexes(speaker, column, own)) for (speaker, column), own in values.items()
    )
    return {speaker: fault for speaker, fault in faults if fault}


def require_one_sex(db: Session, population_id: UUID, speakers: Container[str]) -> None:
    stored = select(Recording.speaker, Recording.attributes).where(is_active(population_id))
    for speaker, fault in sex_faults(db.execute(stored)).items():
        if speaker in speakers:
            raise Refusal(f"{fault} A change must reach all of a speaker's recordings.")
