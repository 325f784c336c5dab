"""Markings: versions that never change, each with who made it and who checked it."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Conflict, NotFound
from voicecase.app.core.site import Site
from voicecase.app.exhibits.schemas import MarkingIn, MarkingOut, MarkingSummary, Region, Token
from voicecase.app.exhibits.tables import Exhibit, Marking, MarkingVersion
from voicecase.app.recordings import service as recordings
from voicecase.engine.audio.segments import Segment, merged, total_s, within
from voicecase.engine.errors import Refusal
from voicecase.formats.audio.reading import require_channel, require_within
from voicecase.pipeline.recording import Origin, Snapshot
from voicecase.pipeline.speech.inspection import Inspection

MAX_VERSIONS = 1000
_SHIFT_S = 0.2
_OVERLAP_S = 0.5


def inspection_of(exhibit: Exhibit) -> Inspection:
    """What reading the exhibit found. A refusal until it has been read."""
    if exhibit.state != "ready" or exhibit.inspection is None:
        raise Refusal(exhibit.refusal or f"{exhibit.name} is still being read.")
    return exhibit.inspection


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


def versions(marking: Marking) -> Select[MarkingVersion]:
    return select(MarkingVersion).where(MarkingVersion.marking_id == marking.id)


def versions_of(db: Session, marking: Marking) -> list[MarkingVersion]:
    return list(db.scalars(versions(marking).order_by(MarkingVersion.version)))


def get_version(db: Session, marking: Marking, version: int | None = None) -> MarkingVersion:
    """A version, or the latest."""
    wanted = marking.version if version is None else version
    found = db.scalar(versions(marking).where(MarkingVersion.version == wanted))
    if found is None:
        raise NotFound(
            f"{marking.title} has no marking{f' of version {wanted}' if wanted else ''}."
        )
    return found


def latest(db: Session, marking: Marking) -> MarkingVersion | None:
    return get_version(db, marking) if marking.version else None


def not_ready(marking: Marking, version: MarkingVersion | None) -> str | None:
    """Why that version, its latest, cannot be analysed."""
    try:
        inspection = inspection_of(marking.exhibit)
    except Refusal as refusal:
        return str(refusal)
    if not any(quality.net_speech_s for quality in inspection.quality):
        return no_speech(marking.exhibit)
    if version is None:
        return f"The speaker of interest has not been marked in {marking.title}."
    if not version.quality.net_speech_s:
        return f"What is marked in {marking.title} holds no speech. Mark the speaker of interest."
    return None


def ready_version(db: Session, marking: Marking) -> MarkingVersion:
    """The latest, or a refusal if it cannot be analysed."""
    version = latest(db, marking)
    if reason := not_ready(marking, version):
        raise Refusal(reason)
    assert version
    return version


def snapshot_of(db: Session, marking: Marking) -> Snapshot:
    """The marking as it now stands."""
    version = ready_version(db, marking)
    return Snapshot(
        name=marking.exhibit.label,  # results keep it, so it holds nothing that could be corrected
        side=marking.speaker.side,
        sha256=marking.exhibit.sha256,
        channel=version.channel,
        regions=as_segments(version.speech),
        marking_version=version.version,
        tokens=tokens_of(version),
        attributes=attributes_of(marking.exhibit),
        speaker=marking.speaker.name,
        one_voice=version.one_voice,
    )


def attributes_of(exhibit: Exhibit) -> dict[str, str]:
    attributes = {
        "style": exhibit.style,
        "language": exhibit.language,
        "date": exhibit.recorded_on.isoformat() if exhibit.recorded_on else "",
        "session": exhibit.session,
    }
    return {name: value for name, value in attributes.items() if value}


def save_marking(
    db: Session, site: Site, user: User, marking: Marking, content: MarkingIn
) -> MarkingVersion:
    """Add the next version, unless somebody has saved one that its author has not seen."""
    version = add_version(db, site, user, marking, content, None)
    require_one_speaker(db, marking)
    return version


def add_version(
    db: Session, site: Site, user: User, marking: Marking, content: MarkingIn, origin: Origin | None
) -> MarkingVersion:
    """For whoever saves several of an exhibit's, and then calls `require_one_speaker` on each."""
    exhibit = marking.exhibit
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
    if content.base_version != lock(db, marking).version:
        theirs = get_version(db, marking)
        raise Conflict(
            f"{theirs.made_by.name} saved version {theirs.version} of this marking while you were "
            "working. Yours was not saved over it: look at theirs, then save again."
        )
    if marking.version >= MAX_VERSIONS:
        raise Refusal(f"A marking can have {MAX_VERSIONS} versions. Upload the exhibit again.")
    earlier = latest(db, marking)
    marking.version += 1
    version = MarkingVersion(
        marking_id=marking.id,
        version=marking.version,
        channel=content.channel,
        speech=[each[:2] for each in speech],
        noise=[each[:2] for each in noise],
        tokens=sorted([t.start_s, t.end_s, t.label, t.rejected] for t in content.tokens),
        marked_s=round(sum(each.duration_s for each in speech), 3),
        quality=quality,
        made_by_id=user.id,
        origin=origin,
    )
    if earlier:
        _inherit(version, earlier)
    db.add(version)
    db.flush()
    record(db, user, "marking.saved", exhibit, version=marking.version)
    return version


def _inherit(version: MarkingVersion, earlier: MarkingVersion) -> None:
    speech, before = as_segments(version.speech), as_segments(earlier.speech)
    if (version.channel, speech) == (earlier.channel, before):
        version.second_voice, version.one_voice = earlier.second_voice, earlier.one_voice
        version.origin = version.origin or earlier.origin
    elif earlier.origin and not version.origin and within(speech, before):
        version.origin = earlier.origin.model_copy(update={"edited": True})


def confirm_speech(
    db: Session, site: Site, user: User, marking: Marking, channel: int | None = None
) -> MarkingVersion:
    """State that all the speech on a channel is the speaker of interest's.

    The whole recording is marked, pauses too, so that it is measured just as the recordings of a
    population are.
    """
    exhibit = marking.exhibit
    inspection = inspection_of(exhibit)
    channel = channel or inspection.only_channel
    if channel is None:
        raise Refusal(
            f"{exhibit.name} has {inspection.channels} channels that differ. "
            "Choose the one that holds the speaker of interest."
        )
    if marking.version:
        raise Conflict(f"{marking.title} is marked already. Open it to change the marking.")
    require_channel(exhibit.name, inspection.channels, channel)
    if not inspection.quality[channel - 1].net_speech_s:
        raise Refusal(no_speech(exhibit))
    whole = Region(start_s=0, end_s=inspection.duration_s)
    content = MarkingIn(base_version=0, channel=channel, speech=[whole])
    return save_marking(db, site, user, marking, content)


def record(db: Session, user: User, action: str, exhibit: Exhibit, **details: int | str) -> None:
    audit.record(db, user, action, subject_id=exhibit.id, case_id=exhibit.case_id, **details)


def no_speech(exhibit: Exhibit) -> str:
    return f"{exhibit.name} holds no speech, so it cannot be compared."


def summarise(marking: MarkingVersion) -> MarkingSummary:
    return MarkingSummary(
        version=marking.version,
        channel=marking.channel,
        marked_s=marking.marked_s,
        net_speech_s=marking.quality.net_speech_s,
        quality=marking.quality,
        made_by=marking.made.by,
        made_by_id=None if marking.imported else marking.made_by_id,
        made_at=marking.made.at,
        checked_by=marking.checked.by if marking.checked else None,
        checked_at=marking.checked.at if marking.checked else None,
        proposed=marking.origin is not None,
        second_voice=as_regions(marking.second_voice or ()),
        one_voice=marking.one_voice,
    )


def describe(marking: MarkingVersion) -> MarkingOut:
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


def tokens_of(marking: MarkingVersion, *, rejected: bool = False) -> tuple[Segment, ...]:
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


def require_one_speaker(db: Session, marking: Marking) -> None:
    """Rule 13: no stretch of one sound is given to two people."""
    version = get_version(db, marking)
    channel, speech = version.channel, as_segments(version.speech)
    alike = inspection_of(marking.exhibit).only_channel is not None
    for other in marking.exhibit.markings:
        theirs = None if other is marking else latest(db, other)
        if theirs and (alike or theirs.channel == channel):
            both_s = total_s(within(speech, as_segments(theirs.speech)))
            if both_s > _OVERLAP_S:
                raise Refusal(
                    f"{both_s:.1f} s of this is also marked as {other.speaker.name}. Each stretch "
                    "can be one person's only. Take it out of one marking or the other."
                )
