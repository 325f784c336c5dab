"""Opening a bundle as a new case: its propositions, exhibits, latest markings and conditions.

Its analyses rest on another laboratory's population, and its declaration speaks of that
population, so neither is taken over.
"""

from typing import Any, BinaryIO
from uuid import UUID

from pydantic import ValidationError
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.cases.schemas import CaseDetails
from voicecase.app.cases.service import free_reference, open_case
from voicecase.app.conditions.service import save_condition
from voicecase.app.conditions.sounds import add_sound
from voicecase.app.core.site import Site
from voicecase.app.exhibits.markings import as_regions
from voicecase.app.exhibits.schemas import ExhibitDetails, MarkingIn, NewSpeaker, Token
from voicecase.app.exhibits.service import add_exhibit
from voicecase.app.exhibits.speakers import add_marking, add_speaker
from voicecase.app.exhibits.tables import Imported
from voicecase.app.http.schemas import Output
from voicecase.app.jobs import service as jobs
from voicecase.app.notes.schemas import NoteIn
from voicecase.app.notes.service import MAX_NOTES
from voicecase.app.notes.tables import ExhibitNote
from voicecase.app.reviews.contents import IMPORTED
from voicecase.engine.conditions.presets import PRESETS
from voicecase.engine.errors import Refusal
from voicecase.engine.settings import describe_errors
from voicecase.pipeline.bundles.case import BundledMarking, OpenBundle, open_bundle
from voicecase.pipeline.recording import SIDES


class ImportedCase(Output):
    case_id: UUID
    job_id: UUID
    """Reads the exhibits, and marks them as the bundle has them."""


def import_case(db: Session, site: Site, user: User, file: BinaryIO) -> ImportedCase:
    with open_bundle(file, site.scratch_folder) as bundle:
        try:
            return _import(db, site, user, bundle)
        except ValidationError as error:
            cause = describe_errors(error)[:300]
            raise Refusal(f"The bundle holds a value that a case cannot have: {cause}") from error


def _import(db: Session, site: Site, user: User, bundle: OpenBundle) -> ImportedCase:
    source = bundle.case
    first = {
        s: next(n for n, each in enumerate(source.speakers) if each.side == s and not each.control)
        for s in SIDES
    }
    details = CaseDetails(
        **source.model_dump(include=set(CaseDetails.model_fields)),
        **{f"{side}_speaker": source.speakers[place].name for side, place in first.items()},
    )
    details.reference = free_reference(db, user, details.reference)
    case = open_case(db, user, details, synthetic=source.synthetic)
    audit.record(
        db, user, IMPORTED, case.id, case.id, sha256=bundle.sha256, signed_by=bundle.signed_by
    )
    case.earlier_workers = [each.model_dump(mode="json") for each in source.everybody()]
    marked, records = dict[str, Any](), dict[str, Any]()
    speakers = [
        case.first(each.side)
        if place in first.values()
        else add_speaker(db, user, case, NewSpeaker(**dict(each)))
        for place, each in enumerate(source.speakers)
    ]
    for each in source.exhibits:
        speaker, *further = (speakers[own.speaker] for own in each.speakers)
        facts = ExhibitDetails(
            side=speaker.side, **each.model_dump(include=set(ExhibitDetails.model_fields))
        )
        path = bundle.paths[each.sha256]
        exhibit = add_exhibit(db, site, user, case, path, each.name, facts, speaker)
        rows = [exhibit.first, *(add_marking(db, user, exhibit, other) for other in further)]
        for row, own in zip(rows, each.speakers, strict=True):
            if own.markings:
                marked[str(row.id)] = _marking(own.markings[-1]).model_dump(mode="json")
                latest = own.markings[-1]
                made = Imported(
                    made=latest.made, checked=latest.checked, laboratory=source.laboratory
                )
                records[str(row.id)] = {"origin": latest.origin, "imported": made}
        for note in each.notes[:MAX_NOTES]:
            own_words = NoteIn(time_s=note.time_s, text=note.text)
            text = f"{own_words.text} (From the bundle, by {note.written.by[:200]})"
            db.add(ExhibitNote(exhibit_id=exhibit.id, time_s=note.time_s, text=text, author=user))
    for condition in source.conditions:
        if condition not in PRESETS.values():
            for sound, kind in condition.sound_uses:
                add_sound(db, site, user, bundle.paths[sound.sha256], sound.name, kind, case.id)
            save_condition(db, user, condition, case.id)
    job = jobs.submit(
        db,
        user,
        "bundles.mark",
        {"markings": marked, "records": records},
        title="Importing a case",
        case_id=case.id,
        link=f"/cases/{case.id}/exhibits",
    )
    return ImportedCase(case_id=case.id, job_id=job.id)


def _marking(marking: BundledMarking) -> MarkingIn:
    return MarkingIn(
        base_version=0,
        channel=marking.channel,
        speech=as_regions(marking.speech),
        noise=as_regions(marking.noise),
        tokens=[
            Token(**token._asdict(), rejected=rejected)
            for rejected, tokens in ((False, marking.tokens), (True, marking.rejected_tokens))
            for token in tokens
        ],
    )
