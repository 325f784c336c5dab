"""Which analysed files hold the same audio, however it was saved.

Fingerprints find trimmed and re-encoded copies, and are purged with their case. Links between
hashes stay, and with a hash of the decoded samples they still find a purged exhibit in another
container.
"""

from collections.abc import Iterable
from uuid import UUID

from sqlalchemy import or_, select, update
from sqlalchemy.orm import Session

from voicecase.app.analyses.tables import Analysis, AnalysisMarking, AudioLink
from voicecase.app.jobs.attempt import Attempt
from voicecase.engine.audio.fingerprint import Fingerprint
from voicecase.engine.errors import Refusal
from voicecase.pipeline.checks.exhibits import copies_among
from voicecase.pipeline.recording import Snapshot
from voicecase.pipeline.speech.exhibits import exhibit_identity

_BATCH = 200


def recognise(job: Attempt) -> None:
    """Link every analysed exhibit that has no fingerprint yet to those that hold its audio."""
    with job.site.transaction() as db:
        new = select(AnalysisMarking.analysis_id).filter_by(peaks=None).distinct()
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
        inputs = analysis.inputs if analysis else None
    exhibits = zip(inputs.marking_ids, inputs.markings, strict=True) if inputs else ()
    workspace = job.workspace()

    def identify(marking: tuple[UUID, Snapshot]) -> tuple[UUID, str, Fingerprint, str] | None:
        key, each = marking
        try:
            exhibit = each.recording(job.site.files.path(each.sha256))
            return key, each.sha256, *exhibit_identity(exhibit, workspace.exhibit_cache)
        except Refusal:  # a damaged file is tried again next time
            return None

    with workspace.running() as run:
        heard = list(filter(None, run.map(identify, list(exhibits), "Reading the exhibits")))
    prints = [own for _, _, own, _ in heard]
    links = {(sha256, samples_sha256) for _, sha256, _, samples_sha256 in heard}
    with job.transaction() as db:
        stored = select(AnalysisMarking.sha256, AnalysisMarking.peaks, AnalysisMarking.contours)
        stored = stored.where(AnalysisMarking.peaks.is_not(None)).distinct()
        with db.execute(stored.execution_options(yield_per=_BATCH)) as rows:
            for batch in rows.partitions():
                others = [Fingerprint.from_bytes(row.peaks, row.contours) for row in batch]
                for one, other in copies_among(prints, others):
                    links.add((heard[one][1], batch[other].sha256))
        db.add_all(AudioLink(one=one, other=other) for one, other in links if one != other)
        for key, _, own, _ in heard:
            row = update(AnalysisMarking).filter_by(analysis_id=analysis_id, marking_id=key)
            peaks, contours = own.to_bytes()
            db.execute(row.values(peaks=peaks, contours=contours))
