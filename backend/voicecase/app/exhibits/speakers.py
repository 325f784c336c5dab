"""A case's speakers, and who each marking is of."""

import itertools
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.cases.access import require_open
from voicecase.app.cases.service import require_free_name
from voicecase.app.cases.tables import Case, Speaker
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, NotFound
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.schemas import NewSpeaker, SpeakerChoice, SpeakerRename
from voicecase.app.exhibits.tables import Exhibit, Marking
from voicecase.app.http.edits import merged
from voicecase.engine.errors import Refusal
from voicecase.pipeline.recording import Side

MAX_SPEAKERS = 1000


def get_speaker(case: Case, speaker_id: UUID) -> Speaker:
    for speaker in case.speakers:
        if speaker.id == speaker_id:
            return speaker
    raise NotFound("This case has no such speaker.")


def add_speaker(db: Session, user: User, case: Case, new: NewSpeaker) -> Speaker:
    _locked(db, case)
    if len(case.speakers) >= MAX_SPEAKERS:
        raise Refusal(f"A case can have {MAX_SPEAKERS:,} speakers.")
    require_free_name(case.speakers, new.name)
    side = "questioned" if new.control else new.side
    speaker = Speaker(
        number=case.speakers[-1].number + 1, name=new.name, side=side, control=new.control
    )
    case.speakers.append(speaker)
    db.flush()
    audit.record(db, user, "speaker.added", speaker.id, case.id)
    return speaker


def rename_speaker(
    db: Session, user: User, case: Case, speaker_id: UUID, edit: SpeakerRename
) -> None:
    speaker = get_speaker(_locked(db, case), speaker_id)
    name = merged(edit, {"name": speaker.name}).name
    require_free_name((each for each in case.speakers if each is not speaker), name)
    if audit.assign(speaker, name=name):
        audit.record(db, user, "speaker.renamed", speaker.id, case.id)


def remove_speaker(db: Session, user: User, case: Case, speaker_id: UUID) -> None:
    speaker = get_speaker(_locked(db, case), speaker_id)
    if speaker is case.first(speaker.side):
        raise Conflict(f"The case was opened with {speaker.name}. Rename them instead.")
    if _is_marked(db, speaker):
        raise Conflict(f"{speaker.name} is marked in an exhibit. Give that to somebody else first.")
    audit.record(db, user, "speaker.removed", speaker.id, case.id)
    case.speakers.remove(speaker)


def chosen_speaker(db: Session, user: User, case: Case, choice: SpeakerChoice) -> Speaker:
    if isinstance(choice.speaker, UUID):
        return get_speaker(case, choice.speaker)
    return add_speaker(db, user, case, choice.speaker)


def default_speaker(db: Session, user: User, case: Case, side: Side, exhibit_name: str) -> Speaker:
    """Known recordings of one speaker are combined, so a second is never taken for the first's."""
    first = _locked(db, case).first(side)
    if side == "questioned" or not _is_marked(db, first, readable=True):
        return first
    taken = {each.name.casefold() for each in case.speakers}
    names = (_unnamed(exhibit_name) + f" ({n})" * (n > 1) for n in itertools.count(1))
    name = next(each for each in names if each.casefold() not in taken)
    return add_speaker(db, user, case, NewSpeaker(name=name, side=side))


def add_marking(db: Session, user: User, exhibit: Exhibit, speaker: Speaker) -> Marking:
    _require_absent(lock(db, exhibit), speaker)
    exhibit.markings.append(marking := Marking(speaker=speaker))
    db.flush()
    markings.record(db, user, "marking.added", exhibit)
    return marking


def assign_marking(db: Session, user: User, case: Case, marking: Marking, speaker: Speaker) -> None:
    """Say that its speech is another speaker's."""
    if (earlier := marking.speaker) is not speaker:
        _require_absent(lock(db, marking.exhibit), speaker)
        if marking is marking.exhibit.first:
            require_no_control(speaker)
        marking.speaker = speaker
        markings.record(db, user, "marking.reassigned", marking.exhibit)
        forget_unnamed(db, case, earlier, marking.exhibit)


def require_no_control(speaker: Speaker) -> None:
    if speaker.control:
        raise Refusal(
            f"{speaker.name} is a control, and is only ever compared beside an exhibit's own "
            "speaker. Add them to the exhibit as a further speaker."
        )


def forget_unnamed(db: Session, case: Case, speaker: Speaker, exhibit: Exhibit) -> None:
    """Drop a speaker whom nobody named, once the exhibit that they stood for has another."""
    db.flush()
    if speaker.name.startswith(_unnamed(exhibit.name)) and not _is_marked(db, speaker):
        case.speakers = [s for s in case.speakers if s is not speaker or s is case.first(s.side)]


def _unnamed(exhibit_name: str) -> str:
    return f"the speaker in {exhibit_name[-170:]}"


def _is_marked(db: Session, speaker: Speaker, *, readable: bool = False) -> bool:
    own = select(Marking.id).where(Marking.speaker_id == speaker.id)
    own = own.join(Exhibit).where(Exhibit.state != "refused") if readable else own
    return db.scalar(own.limit(1)) is not None


def _require_absent(exhibit: Exhibit, speaker: Speaker) -> None:
    if any(each.speaker_id == speaker.id for each in exhibit.markings):
        raise Conflict(f"{speaker.name} has a marking in {exhibit.name} already.")


def _locked(db: Session, case: Case) -> Case:
    require_open(lock(db, case))
    return case
