"""What a report says of a case's exhibits, and of who handled them."""

from collections.abc import Iterator, Sequence

from sqlalchemy.orm import Session

from voicecase.app.analyses.inputs import FrozenExhibit
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.tables import Exhibit, Marking
from voicecase.engine.audio.quality import Quality
from voicecase.reports.case_facts import ExhibitFacts
from voicecase.reports.wording import Step, clock, counted, isolated


def exhibit_account(
    db: Session, exhibit: Exhibit, used: Sequence[FrozenExhibit], *, evaluated: bool
) -> tuple[ExhibitFacts, list[Step]]:
    """With the marking that the report's analyses used, or else the latest."""
    versions = [each.marking_version for each in used if each.exhibit_id == exhibit.id]
    version = max(versions, default=exhibit.marking_version)
    marking = markings.get_marking(db, exhibit, version) if version else None
    details = list(_details(exhibit, marking))
    if evaluated and not versions:
        details.insert(0, ("Use", "The conclusion does not rest on this exhibit."))
    facts = ExhibitFacts(
        name=exhibit.name,
        side=exhibit.side,
        sha256=exhibit.sha256,
        channel=marking.channel if marking else None,
        regions=markings.as_segments(marking.speech) if marking else (),
        details=tuple(details),
    )
    name, uploader = isolated(exhibit.name), exhibit.uploaded_by.name
    steps = [Step(action=f"Added {name}", person=uploader, at=exhibit.created_at)]
    if marking:
        maker = marking.made_by.name
        steps.append(
            Step(action=f"Marked the speech in {name}", person=maker, at=marking.created_at)
        )
        if marking.checked_by and marking.checked_at:
            action, checker = f"Checked the marking of {name}", marking.checked_by.name
            steps.append(Step(action=action, person=checker, at=marking.checked_at))
    return facts, steps


def _details(exhibit: Exhibit, marking: Marking | None) -> Iterator[tuple[str, str]]:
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
    yield "Language", exhibit.language
    yield "Speaking style", exhibit.style
    if marking:
        quality = Quality.model_validate(marking.quality)
        noise = "" if quality.snr_db is None else f", {quality.snr_db:.0f} dB above the noise"
        yield (
            "Quality",
            f"{quality.net_speech_s:.1f} s of speech without its pauses{noise}, with frequencies "
            f"up to {quality.bandwidth_hz:,.0f} Hz",
        )
