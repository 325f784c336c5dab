"""Markings: versions that never change, each with who made it and who checked it."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, Forbidden, NotFound
from voicecase.app.core.site import Site
from voicecase.app.core.tables import now
from voicecase.app.exhibits.schemas import MarkingIn, MarkingOut, MarkingSummary, Region, Token
from voicecase.app.exhibits.tables import Exhibit, Marking
from voicecase.app.recordings import service as recordings
from voicecase.engine.audio.quality import Quality
from voicecase.engine.audio.segments import Segment, merged
from voicecase.engine.errors import Refusal
from voicecase.formats.audio.reading import require_channel, require_within
from voicecase.pipeline.speech.inspection import Inspection

MAX_VERSIONS = 1000
_SHIFT_S = 0.2


def inspection_of(exhibit: Exhibit) -> Inspection:
    """What reading the exhibit found. A refusal until it has been read."""
    if exhibit.state != "ready":
        raise Refusal(exhibit.refusal or f"{exhibit.name} is still being read.")
    return Inspection.model_validate(exhibit.inspection)


def require_read_alike(site: Site, exhibit: Exhibit) -> None:
    """A marking's times are those of the file as it was decoded on arrival."""
    then_s, now_s = (
        inspection_of(exhibit).duration_s,
        recordings.prepare(site, exhibit.sha256).duration_s,
    )
    if abs(then_s - now_s) > _SHIFT_S:
        raise Refusal(
            f"{exhibit.name} was read as {then_s:.1f} s when it was marked, and this version of "
            f"voicecase reads it as {now_s:.1f} s. Upload it again, and mark that."
        )


def versions(exhibit_id: UUID) -> Select[Marking]:
    return select(Marking).where(Marking.exhibit_id == exhibit_id)


def markings_of(db: Session, exhibit: Exhibit) -> list[Marking]:
    return list(db.scalars(versions(exhibit.id).order_by(Marking.version)))


def get_marking(db: Session, exhibit: Exhibit, version: int | None = None) -> Marking:
    """A version, or the latest."""
    wanted = exhibit.marking_version if version is None else version
    marking = db.scalar(versions(exhibit.id).where(Marking.version == wanted))
    if marking is None:
        raise NotFound(f"{exhibit.name} has no marking{f' of version {wanted}' if wanted else ''}.")
    return marking


def save_marking(
    db: Session, site: Site, user: User, exhibit: Exhibit, content: MarkingIn
) -> Marking:
    """Add the next version, unless somebody has saved one that its author has not seen."""
    inspection = inspection_of(exhibit)
    require_channel(exhibit.name, inspection.channels, content.channel)
    last_s = max((r.end_s for r in (*content.speech, *content.noise, *content.tokens)), default=0)
    require_within(exhibit.name, inspection.duration_s, last_s)
    speech, noise = (
        _tidied(each, inspection.duration_s) for each in (content.speech, content.noise)
    )
    _require_apart(speech, noise)
    copy = recordings.channel_copy(site, exhibit.sha256, content.channel)
    quality = recordings.marked_quality(copy, speech)

    lock(db, exhibit)
    if content.base_version != exhibit.marking_version:
        latest = get_marking(db, exhibit)
        raise Conflict(
            f"{latest.made_by.name} saved version {latest.version} of this marking while you were "
            "working. Yours was not saved over it: look at theirs, then save again."
        )
    if exhibit.marking_version >= MAX_VERSIONS:
        raise Refusal(f"An exhibit can have {MAX_VERSIONS} markings. Upload it again to go on.")
    exhibit.marking_version += 1
    marking = Marking(
        exhibit_id=exhibit.id,
        version=exhibit.marking_version,
        channel=content.channel,
        speech=[each[:2] for each in speech],
        noise=[each[:2] for each in noise],
        tokens=sorted([t.start_s, t.end_s, t.label, t.rejected] for t in content.tokens),
        marked_s=round(sum(each.duration_s for each in speech), 3),
        quality=quality.model_dump(),
        made_by_id=user.id,
    )
    db.add(marking)
    db.flush()
    record(db, user, "marking.saved", exhibit, version=marking.version)
    return marking


def confirm_speech(
    db: Session, site: Site, user: User, exhibit: Exhibit, channel: int | None = None
) -> Marking:
    """State that all the speech on a channel is the speaker of interest's.

    The whole recording is marked, pauses too, so that it is measured just as the recordings of a
    population are.
    """
    inspection = inspection_of(exhibit)
    channel = channel or inspection.only_channel
    if channel is None:
        raise Refusal(
            f"{exhibit.name} has {inspection.channels} channels that differ. "
            "Choose the one that holds the speaker of interest."
        )
    if exhibit.marking_version:
        raise Conflict(f"{exhibit.name} is marked already. Open it to change the marking.")
    require_channel(exhibit.name, inspection.channels, channel)
    if not inspection.quality[channel - 1].net_speech_s:
        raise Refusal(no_speech(exhibit))
    whole = Region(start_s=0, end_s=inspection.duration_s)
    content = MarkingIn(base_version=0, channel=channel, speech=[whole])
    return save_marking(db, site, user, exhibit, content)


def check_marking(db: Session, user: User, exhibit: Exhibit, version: int) -> Marking:
    """Record that a second person has listened to a version and agrees with it."""
    marking = get_marking(db, exhibit, version)
    if marking.made_by_id == user.id:
        raise Forbidden("You made this marking, so somebody else must check it.")
    lock(db, marking)
    if marking.checked_by:
        raise Conflict(f"{marking.checked_by.name} has checked this marking already.")
    marking.checked_by, marking.checked_at = user, now()
    record(db, user, "marking.checked", exhibit, version=version)
    return marking


def record(db: Session, user: User, action: str, exhibit: Exhibit, **details: int | str) -> None:
    audit.record(db, user, action, subject_id=exhibit.id, case_id=exhibit.case_id, **details)


def no_speech(exhibit: Exhibit) -> str:
    return f"{exhibit.name} holds no speech, so it cannot be compared."


def summarise(marking: Marking) -> MarkingSummary:
    quality = Quality.model_validate(marking.quality)
    return MarkingSummary(
        version=marking.version,
        channel=marking.channel,
        marked_s=marking.marked_s,
        net_speech_s=quality.net_speech_s,
        quality=quality,
        made_by=marking.made_by.name,
        made_by_id=marking.made_by_id,
        made_at=marking.created_at,
        checked_by=marking.checked_by.name if marking.checked_by else None,
        checked_at=marking.checked_at,
    )


def describe(db: Session, marking: Marking) -> MarkingOut:
    return MarkingOut(
        **dict(summarise(marking)),
        speech=as_regions(marking.speech),
        noise=as_regions(marking.noise),
        tokens=[
            Token(start_s=start_s, end_s=end_s, label=label, rejected=rejected)
            for start_s, end_s, label, rejected in marking.tokens
        ],
    )


def as_regions(stretches: Iterable[Segment | Sequence[float]]) -> list[Region]:
    return [Region(start_s=each[0], end_s=each[1]) for each in stretches]


def as_segments(stored: Iterable[Sequence[float]]) -> tuple[Segment, ...]:
    return tuple(Segment(start_s, end_s) for start_s, end_s in stored)


def tokens_of(marking: Marking, *, rejected: bool = False) -> tuple[Segment, ...]:
    return tuple(Segment(*token[:3]) for token in marking.tokens if token[3] == rejected)


def _tidied(regions: Iterable[Region], duration_s: float) -> tuple[Segment, ...]:
    """To the microsecond, which is what marking files keep."""
    return merged(Segment(round(r.start_s, 6), round(min(r.end_s, duration_s), 6)) for r in regions)


def _require_apart(speech: Sequence[Segment], noise: Sequence[Segment]) -> None:
    end_s = 0.0
    for each in sorted((*speech, *noise)):
        if each.start_s < end_s:
            raise Refusal(
                f"At {each.start_s:.2f} s a stretch is marked both as speech and as noise only. "
                "Clear one of them."
            )
        end_s = each.end_s
