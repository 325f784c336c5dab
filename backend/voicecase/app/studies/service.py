"""Starting, showing and deleting studies."""

from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.core.database import find, lock
from voicecase.app.core.errors import Conflict, Forbidden, NotFound
from voicecase.app.core.site import Site
from voicecase.app.jobs import service as jobs
from voicecase.app.laboratory.service import imprint
from voicecase.app.populations import selections
from voicecase.app.populations.disclosure import (
    FAILURE_WITHHELD,
    may_see_names,
    unnamed_filter,
    unnamed_selection,
)
from voicecase.app.populations.tables import Population
from voicecase.app.storage.erasing import erase_files
from voicecase.app.studies.planning import study_of
from voicecase.app.studies.schemas import StudyPlan, StudySummary, StudyView
from voicecase.app.studies.tables import StoredStudy, StudyFile
from voicecase.pipeline.bundles.pseudonyms import Pseudonyms
from voicecase.pipeline.studies import layout
from voicecase.pipeline.studies.results import StudyResult
from voicecase.pipeline.studies.settings import Study
from voicecase.pipeline.studies.speakers import sources_of
from voicecase.reports.document import Document
from voicecase.reports.studies.document import StudyContext, study_document
from voicecase.reports.studies.tables import RESULT_FILE, result_files
from voicecase.reports.studies.wording import TITLES
from voicecase.reports.wording import Step

OWNER_KIND = "study"
_SPLIT = "The application shared out the speakers by their names alone."


def find_study(db: Session, study_id: UUID) -> StoredStudy:
    if stored := db.get(StoredStudy, study_id):
        return stored
    raise NotFound("No such study.")


def start_study(db: Session, site: Site, user: User, plan: StudyPlan) -> StoredStudy:
    study = study_of(db, site, plan)
    layout.plan(study)
    settings = study.settings
    conditions = [c for sources in sources_of(settings) for c in sources.conditions.values()]
    assets = {sound.sha256 for condition in conditions for sound in condition.sounds}
    assets |= {sha256 for each in settings.systems for sha256 in each.system().assets()}
    stored = StoredStudy(
        kind=plan.kind,
        title=plan.title or TITLES[plan.kind],
        population=find(db, Population, plan.population_id).name,
        started_by=user,
        plan=plan,
        settings=settings,
        selection=[*selections.describe_selection(db, plan.population_id, plan.filter), _SPLIT],
        files=[StudyFile(sha256=sha256) for sha256 in sorted(assets)],
    )
    db.add(stored)
    db.flush()
    for label, recordings in (("training", study.train), ("test", study.test)):
        selections.freeze(
            db,
            plan.population_id,
            recordings,
            owner_kind=OWNER_KIND,
            owner_id=stored.id,
            label=label,
            description=stored.selection,
        )
    arguments, link = {"study_id": stored.id}, f"/studies/{stored.id}"
    title = f"{stored.title}, on {find(db, Population, plan.population_id).name}"
    job = jobs.submit(db, user, "studies.start", arguments, title=title, link=link)
    stored.job_id = job.id
    audit.record(db, user, "study.started", stored.id, name=stored.title, kind=plan.kind)
    return stored


def frozen_study(db: Session, site: Site, stored: StoredStudy, *, verify: bool) -> Study:
    """`verify` checks each recording against its hash, as must be done before a result."""
    ids = selections.selections_of(db, OWNER_KIND, stored.id)
    return Study(
        stored.settings,
        train=selections.frozen(db, site, ids["training"], verify=verify).recordings,
        test=selections.frozen(db, site, ids["test"], verify=verify).recordings,
        assets={f.sha256: site.files.path(f.sha256) for f in stored.files if not f.name},
    )


def describe(db: Session, user: User, stored: StoredStudy) -> StudyView:
    plan, failure = stored.plan, stored.failure
    if not may_see_names(user):
        plan = plan.model_copy(update={"filter": unnamed_filter(plan.filter, {})})
        failure = failure and FAILURE_WITHHELD
    return StudyView(
        **dict(StudySummary.model_validate(stored)),
        plan=plan,
        job_id=stored.job_id,
        failure=failure,
        downloads=[each.name for each in stored.files if each.name],
        withdrawn_speakers=selections.withdrawn_count(db, OWNER_KIND, stored.id),
        can_delete=_may_delete(user, stored) and stored.status != "running",
    )


def file_of(stored: StoredStudy, name: str) -> str:
    if stored.status != "finished":
        raise Conflict("This study has not finished, so it has no results.")
    hashes = {each.name: each.sha256 for each in stored.files if each.name}
    if name not in hashes:
        raise NotFound(f"This study has no such file. It has {', '.join(hashes)}.")
    return hashes[name]


def content_of(site: Site, user: User, stored: StoredStudy, name: str) -> bytes:
    content = site.files.path(file_of(stored, name)).read_bytes()
    if may_see_names(user):
        return content
    result = _result(site, stored)
    pseudonyms = Pseudonyms(result.inputs)
    return result_files(pseudonyms.result(result)).get(name) or pseudonyms.trials(content)


def _result(site: Site, stored: StoredStudy) -> StudyResult:
    return StudyResult.model_validate_json(
        site.files.path(file_of(stored, RESULT_FILE)).read_bytes()
    )


def document_of(db: Session, site: Site, user: User, stored: StoredStudy) -> Document:
    result, selection = _result(site, stored), tuple(stored.selection)
    if not may_see_names(user):
        pseudonyms, plan = Pseudonyms(result.inputs), stored.plan
        result = pseudonyms.result(result)
        selection = unnamed_selection(selection, [plan.filter], pseudonyms.speakers)
    started = Step(action="Started the study", person=stored.started_by.name, at=stored.created_at)
    context = StudyContext(
        title="" if stored.title in TITLES.values() else stored.title,
        population=stored.population,
        selection=selection,
        history=(started,),
    )
    stamp = imprint(db, f"S-{stored.id.hex[:12].upper()}", synthetic=site.synthetic)
    return study_document(result, context, stamp)


def delete_study(db: Session, user: User, stored: StoredStudy) -> None:
    if not _may_delete(user, stored):
        raise Forbidden("Only the person who started a study, or a lab admin, can delete it.")
    if lock(db, stored).status == "running":
        raise Conflict("This study is still running. Cancel it first.")
    hashes = [each.sha256 for each in stored.files] + selections.release(db, OWNER_KIND, stored.id)
    audit.record(db, user, "study.deleted", stored.id, name=stored.title, kind=stored.kind)
    jobs.forget(db, stored.job_id)
    db.delete(stored)
    erase_files(db, hashes)


def _may_delete(user: User, stored: StoredStudy) -> bool:
    return user.has("admin") or user.id == stored.started_by_id
