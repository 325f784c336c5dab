"""What a report says of a case's exhibits, and of who handled them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.exhibits import markings
from voicecase.app.exhibits.tables import Exhibit, Marking, MarkingVersion
from voicecase.pipeline.recording import Origin
from voicecase.reports.case_facts import ExhibitFacts
from voicecase.reports.wording import Step, counted, day, isolated, listed

_MOST_NAMED = 3


def exhibit_accounts(
    db: Session, exhibits: Sequence[Exhibit], used: Mapping[UUID, int]
) -> tuple[list[ExhibitFacts], list[Step]]:
    """Each marking, in the version that `used` has for it, or else the latest."""
    accounts, steps = [], []
    for exhibit in exhibits:
        steps.append(("Added", exhibit.label, exhibit.uploaded_by.name, exhibit.created_at))
        for marking in exhibit.markings:
            versions = markings.versions_of(db, marking)[: used.get(marking.id, marking.version)]
            accounts.append(_facts(marking, versions, unused=bool(used) and marking.id not in used))
            for each in versions:
                done = (
                    "Checked and confirmed the proposed turns of"
                    if each.origin
                    else "Marked the speech in"
                )
                steps.append((done, marking.title, _maker(each), each.made.at))
            if versions and (checked := versions[-1].checked):
                steps.append(("Checked the marking of", marking.title, checked.by, checked.at))
    return accounts, list(_by_day(steps))


def _by_day(steps: Sequence[tuple[str, str, str, datetime]]) -> Iterator[Step]:
    """What one person did to many recordings on one day is one step, at the last of its times."""
    together = defaultdict[tuple[str, str, date], dict[str, datetime]](dict)
    for deed, name, person, at in steps:
        together[deed, person, at.date()][isolated(name)] = at
    for (deed, person, _), own in together.items():
        what = listed(own) if len(own) <= _MOST_NAMED else f"{len(own):,} recordings"
        yield Step(action=f"{deed} {what}", person=person, at=max(own.values()))


def _facts(marking: Marking, versions: Sequence[MarkingVersion], *, unused: bool) -> ExhibitFacts:
    exhibit, version = marking.exhibit, versions[-1] if versions else None
    return ExhibitFacts(
        name=exhibit.label,
        side=marking.speaker.side,
        sha256=exhibit.sha256,
        channel=version.channel if version else None,
        regions=markings.as_segments(version.speech) if version else (),
        reference=exhibit.reference,
        speaker=marking.speaker.name,
        control=marking.speaker.control,
        unused=unused,
        file=_file(exhibit, version),
        description=_description(exhibit),
        marking=_marking(versions) if versions else "",
    )


def _description(exhibit: Exhibit) -> str:
    parts = (
        f"recorded on {day(exhibit.recorded_on)}" if exhibit.recorded_on else "",
        *map(isolated, (exhibit.language, exhibit.style)),
        f"part of session {isolated(exhibit.session)}" if exhibit.session else "",
    )
    words = ", ".join(filter(None, parts))
    return words and f"{words[0].upper()}{words[1:]}."


def _file(exhibit: Exhibit, version: MarkingVersion | None) -> str:
    if exhibit.state != "ready":
        return exhibit.refusal or "It has not been read yet."
    own = markings.inspection_of(exhibit)
    channels = counted(own.channels, "channel")
    minutes, seconds = divmod(round(own.duration_s, 1), 60)
    length = f"{minutes:.0f} min " * bool(minutes) + f"{seconds:.1f} s"
    words = f"{length} long, {own.codec}, {own.sample_rate_hz:,} Hz, {channels}."
    words += f" It was received as {isolated(exhibit.name)}." * bool(exhibit.namesake)
    if version:
        snr_db = version.quality.snr_db
        words += f" Speech reaches {version.quality.bandwidth_hz:,.0f} Hz"
        words += "." if snr_db is None else f", and is {snr_db:.0f} dB above the noise."
    return " ".join((words, *own.warnings))


def _maker(version: MarkingVersion) -> str:
    if not (imported := version.imported):
        return version.made.by
    laboratory = imported.laboratory or "another laboratory"
    return f"{imported.made.by} ({laboratory}, as the imported bundle says)"


def _marking(versions: Sequence[MarkingVersion]) -> str:
    last, makers = versions[-1], listed(dict.fromkeys(isolated(_maker(v)) for v in versions))
    words = _proposed(last.origin, makers) if last.origin else f"Marked by {makers}."
    return words + (f" Checked by {isolated(last.checked.by)}." if last.checked else "")


def _proposed(origin: Origin, people: str) -> str:
    changes = [counted(origin.corrections, "correction")] * bool(origin.corrections)
    changes += ["edits by hand"] * origin.edited
    how = f"after {listed(changes)}" if changes else "unchanged"
    return (
        f"The software proposed the turns from this exhibit alone (networks "
        f"{origin.segmentation_sha256[:8]} and {origin.embedding_sha256[:8]}). "
        f"{people} checked and confirmed them, {how}."
    )
