"""Which analysed files hold the same audio, however it was saved.

Fingerprints find trimmed and re-encoded copies, and are purged with their case. Links between
hashes stay, and with a hash of the decoded samples they still find a purged exhibit in another
container.
"""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from uuid import UUID

from sqlalchemy import or_, select, update
from sqlalchemy.orm import Session

from voicecase.app.analyses.inputs import inputs_of
from voicecase.app.analyses.tables import Analysis, AnalysisExhibit, AudioLink
from voicecase.app.jobs.attempt import Attempt
from voicecase.engine.audio.fingerprint import Fingerprint, fingerprint
from voicecase.engine.errors import Refusal
from voicecase.pipeline.checks.exhibits import copies_among
from voicecase.pipeline.speech.exhibits import whole_audio

_BATCH = 200


def recognise(job: Attempt) -> None:
    """Link every analysed exhibit that has no fingerprint yet to those that hold its audio."""
    with job.site.transaction() as db:
        new = select(AnalysisExhibit.analysis_id).filter_by(peaks=None).distinct()
        waiting = db.scalars(new).all()
    for done, analysis_id in enumerate(waiting):
        job.progress("Looking for the exhibits in other cases", done, len(waiting))
        _recognise(job, analysis_id)


def same_audio(db: Session, sha256s: Iterable[str]) -> set[str]:
    """These files, and all that are linked to them."""
    found, new = set[str](), set(sha256s)
    while new:
        found |= new
        touching = or_(AudioLink.one.in_(new), AudioLink.other.in_(new))
        links = db.execute(select(AudioLink.one, AudioLink.other).where(touching))
        new = {each for link in links for each in link} - found
    return found


def _recognise(job: Attempt, analysis_id: UUID) -> None:
    with job.site.transaction() as db:
        analysis = db.get(Analysis, analysis_id)
        exhibits = inputs_of(analysis).exhibits if analysis else ()
    heard, prints, links = [], [], set()
    for each in exhibits:
        with suppress(Refusal):  # a damaged file is tried again next time
            audio = whole_audio(each.recording(job.site.files.path(each.sha256)))
            heard.append(each)
            prints.append(fingerprint(audio))
            links.add((each.sha256, hashlib.sha256(audio.samples.tobytes()).hexdigest()))
    with job.transaction() as db:
        stored = select(AnalysisExhibit.sha256, AnalysisExhibit.peaks, AnalysisExhibit.contours)
        stored = stored.where(AnalysisExhibit.peaks.is_not(None)).distinct()
        with db.execute(stored.execution_options(yield_per=_BATCH)) as rows:
            for batch in rows.partitions():
                others = [Fingerprint.from_bytes(row.peaks, row.contours) for row in batch]
                for one, other in copies_among(prints, others):
                    links.add((heard[one].sha256, batch[other].sha256))
        db.add_all(AudioLink(one=one, other=other) for one, other in links if one != other)
        for each, own in zip(heard, prints, strict=True):
            row = update(AnalysisExhibit).filter_by(
                analysis_id=analysis_id, exhibit_id=each.exhibit_id
            )
            peaks, contours = own.to_bytes()
            db.execute(row.values(peaks=peaks, contours=contours))
