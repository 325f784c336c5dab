"""What a report says of a case's exhibits, and of who handled them."""

from collections.abc import Iterator, Mapping
from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.exhibits import markings
from voicecase.app.exhibits.tables import Exhibit, MarkingVersion
from voicecase.pipeline.recording import Origin
from voicecase.reports.case_facts import ExhibitFacts
from voicecase.reports.wording import Step, clock, counted, isolated, listed


def exhibit_account(
    db: Session, exhibit: Exhibit, used: Mapping[UUID, int], *, evaluated: bool
) -> tuple[list[ExhibitFacts], list[Step]]:
    """Each of its markings, in the version that `used` has for it, or else the latest."""
    added = Step(
        action=f"Added {isolated(exhibit.name)}",
        person=exhibit.uploaded_by.name,
        at=exhibit.created_at,
    )
    accounts, steps = [], [added]
    for marking in exhibit.markings:
        number = used.get(marking.id, marking.version)
        version = markings.get_version(db, marking, number) if number else None
        details = [("Speaker", marking.speaker.name), *_details(exhibit, version)]
        if evaluated and marking.id not in used:
            details.insert(0, ("Use", "The conclusion does not rest on this exhibit."))
        elif marking.speaker.control:
            details.insert(
                0, ("Use", "A control: somebody else, compared only to test the system.")
            )
        accounts.append(
            ExhibitFacts(
                name=marking.title,
                side=exhibit.side if marking.speaker.control else marking.speaker.side,
                sha256=exhibit.sha256,
                channel=version.channel if version else None,
                regions=markings.as_segments(version.speech) if version else (),
                details=tuple(details),
            )
        )
        steps += _steps(isolated(marking.title), version) if version else ()
    return accounts, steps


def _steps(name: str, version: MarkingVersion) -> Iterator[Step]:
    done = (
        "Checked and confirmed the proposed turns of" if version.origin else "Marked the speech in"
    )
    yield Step(action=f"{done} {name}", person=version.made_by.name, at=version.created_at)
    if version.checked_by and version.checked_at:
        action, checker = f"Checked the marking of {name}", version.checked_by.name
        yield Step(action=action, person=checker, at=version.checked_at)


def _details(exhibit: Exhibit, marking: MarkingVersion | None) -> Iterator[tuple[str, str]]:
    day = exhibit.recorded_on
    yield "Reference", exhibit.reference
    if exhibit.state == "ready":
        inspection = markings.inspection_of(exhibit)
        yield (
            "File",
            f"{clock(inspection.duration_s)} long, {inspection.codec}, "
            f"{inspection.sample_rate_hz:,} Hz, {counted(inspection.channels, 'channel')}",
        )
        yield "Warnings", " ".join(inspection.warnings)
    else:
        yield "File", exhibit.refusal or "It has not been read yet."
    yield "Recorded", f"{day.day} {day:%B %Y}" if day else ""
    yield "Session", exhibit.session
    yield "Language", exhibit.language
    yield "Speaking style", exhibit.style
    if marking:
        if marking.origin:
            yield "Marking", _proposed(marking.origin, isolated(marking.made_by.name))
        quality = marking.quality
        noise = "" if quality.snr_db is None else f", {quality.snr_db:.0f} dB above the noise"
        yield (
            "Quality",
            f"{quality.net_speech_s:.1f} s of speech without its pauses{noise}, with frequencies "
            f"up to {quality.bandwidth_hz:,.0f} Hz",
        )


def _proposed(origin: Origin, person: str) -> str:
    changes = [counted(origin.corrections, "correction")] * bool(origin.corrections)
    changes += ["edits by hand"] * origin.edited
    how = f"after {listed(changes)}" if changes else "unchanged"
    return (
        "The software proposed the turns from this exhibit alone, without hearing any other. "
        f"{person} checked and confirmed them, {how}. "
        f"The networks' SHA-256 hashes begin {origin.segmentation_sha256[:12]} (turns) and "
        f"{origin.embedding_sha256[:12]} (voices)."
    )
