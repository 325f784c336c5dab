"""HTTP for an analysis's files: reports, figures, tables and sound."""

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response

from voicecase.app.accounts.access import Practitioner
from voicecase.app.analyses import documents, samples, service
from voicecase.app.analyses.access import ChosenUse, ReadableAnalysis, ShownRecord
from voicecase.app.analyses.changes import outdated_in_words
from voicecase.app.analyses.lookalikes import lookalikes_of
from voicecase.app.audit import service as audit
from voicecase.app.cases.access import CaseUser, EditableCase
from voicecase.app.core.errors import NotFound
from voicecase.app.exhibits.hearing import marked_speech
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.downloads import download, figure_download
from voicecase.app.laboratory.service import logo
from voicecase.app.recordings.service import playback
from voicecase.pipeline.recording import Side
from voicecase.reports.drawing import ImageKind
from voicecase.reports.pdf import document_pdf

router = APIRouter(prefix="/{analysis_id}")


@router.get("/report.pdf", response_class=Response)
def download_validation_report(
    db: Db, site: CurrentSite, user: CaseUser, record: ShownRecord, use: ChosenUse
) -> Response:
    document = documents.analysis_document(record, use)
    pdf = document_pdf(document, logo(db, site))
    service.record(db, user, "validation_report.downloaded", record.analysis)
    return download(pdf, f"validation-{document.imprint.identifier}.pdf")


@router.get("/figures/{name}.{format}", response_class=Response)
def download_analysis_figure(
    db: Db,
    user: CaseUser,
    record: ShownRecord,
    use: ChosenUse,
    name: Annotated[str, Path(max_length=40)],
    format: ImageKind,
) -> Response:
    service.record(db, user, "figure.downloaded", record.analysis, figure=name)
    figures = documents.figures_for(record, use, name)
    return figure_download(figures, name, format, f"analysis-{record.number}")


@router.get("/trials.csv", response_class=Response)
def download_analysis_trials(
    db: Db, site: CurrentSite, user: CaseUser, record: ShownRecord, use: ChosenUse
) -> Response:
    service.record(db, user, "trials.downloaded", record.analysis)
    which = f"-validation-{use.number}" if record.analysis.uses[1:] else ""
    return download(
        record.shown.trials(site, use.validation), f"analysis-{record.number}{which}-trials.csv"
    )


@router.get("/comparisons.csv", response_class=Response)
def download_comparisons(db: Db, user: CaseUser, record: ShownRecord) -> Response:
    service.record(db, user, "comparisons.downloaded", record.analysis)
    content = record.sheet.csv(outdated_in_words(record.outdated))
    return download(content, f"analysis-{record.number}-comparisons.csv")


@router.get("/markings/{place}/audio", response_class=Response)
def play_marked_speech(
    db: Db, site: CurrentSite, user: CaseUser, analysis: ReadableAnalysis, place: int
) -> Response:
    """The first five minutes of what was marked, as the analysis took it."""
    marking = dict(enumerate(analysis.inputs.markings)).get(place)
    if marking is None:
        raise NotFound("This analysis has no such marking.")
    service.record(db, user, "marking.played", analysis)
    return Response(marked_speech(site, marking), media_type="audio/wav")


@router.get("/lookalikes/{place}/audio", response_class=Response)
def play_lookalike(
    db: Db,
    site: CurrentSite,
    user: CaseUser,
    analysis: ReadableAnalysis,
    place: int,
    request: Request,
) -> Response:
    """Whoever may read the case may hear these few, though a reviewer cannot browse populations."""
    recording = dict(enumerate(each for _, each in lookalikes_of(db, analysis))).get(place)
    if recording is None or recording.sha256 is None:
        raise NotFound("There is no such recording, or it has been erased.")
    response = playback(site, recording.sha256, recording.channel, request)
    if request.headers.get("range", "bytes=0-").startswith("bytes=0-"):
        audit.record(db, user, "lookalike.played", recording.id, analysis.case_id)
    return response


@router.get("/samples/{side}/{number}/audio", response_class=Response)
def play_validation_sample(
    db: Db,
    site: CurrentSite,
    user: Practitioner,
    case: EditableCase,
    use: ChosenUse,
    side: Side,
    number: Annotated[int, Path(ge=0, le=10**6)],
) -> Response:
    """A test recording as the validation heard it. Each number gives another of its channels."""
    wav = samples.validation_sample(db, site, use, side, number)
    audit.record(db, user, "sample.heard", use.analysis_id, case.id, side=side)
    return Response(wav, media_type="audio/wav")
