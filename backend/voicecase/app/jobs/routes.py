from uuid import UUID

from fastapi import APIRouter
from sqlalchemy import select

from voicecase.app.accounts.access import Anyone
from voicecase.app.http.dependencies import Db
from voicecase.app.http.paging import Page, Paging, paginate
from voicecase.app.jobs import access, service
from voicecase.app.jobs.schemas import JobOut
from voicecase.app.jobs.tables import UNFINISHED, Job
from voicecase.app.jobs.view import present

router = APIRouter(prefix="/jobs", tags=["jobs"])


@router.get("")
def list_jobs(db: Db, user: Anyone, paging: Paging) -> Page[JobOut]:
    """Your own jobs, or everyone's for an admin. Unfinished ones come first."""
    query = select(Job).filter_by(parent_id=None)
    if not user.has("admin"):
        query = query.filter_by(user_id=user.id)
    query = query.order_by(Job.state.in_(UNFINISHED).desc(), Job.created_at.desc())
    return paginate(db, query, paging, lambda job: present(db, user, job))


@router.get("/{job_id}")
def read_job(job_id: UUID, db: Db, user: Anyone) -> JobOut:
    return present(db, user, access.find_job(db, user, job_id))


@router.post("/{job_id}/cancel")
def cancel_job(job_id: UUID, db: Db, user: Anyone) -> JobOut:
    job = access.find_job(db, user, job_id, access.may_cancel)
    service.cancel(db, user, job)
    return present(db, user, job)


@router.post("/{job_id}/retry")
def retry_job(job_id: UUID, db: Db, user: Anyone) -> JobOut:
    job = access.find_job(db, user, job_id, access.may_retry)
    service.retry(db, user, job)
    return present(db, user, job)
