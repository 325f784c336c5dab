"""HTTP for methods. They hold nothing of any case, so everyone in the laboratory may read them."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Path, Query, Response
from sqlalchemy import func, select

from voicecase.app.accounts.access import Anyone, Reviewer, allow
from voicecase.app.accounts.tables import User
from voicecase.app.core.database import find
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.downloads import download, figure_download
from voicecase.app.http.paging import Page, Paging, paginate
from voicecase.app.laboratory.service import logo
from voicecase.app.methods import planning, service, views
from voicecase.app.methods.schemas import (
    MOST_VALIDATIONS,
    MethodDecision,
    MethodPlan,
    MethodSummary,
    MethodView,
)
from voicecase.app.methods.tables import Method
from voicecase.app.validations.schemas import SetupPreview
from voicecase.reports.document import Document
from voicecase.reports.drawing import ImageKind
from voicecase.reports.pdf import document_pdf

router = APIRouter(prefix="/methods", tags=["methods"])

Builder = Annotated[User, allow("admin", "practitioner")]
Number = Annotated[int | None, Query(ge=1, le=MOST_VALIDATIONS)]
"""Of one of its validations. Without it, the method's own report is meant."""


def _method(db: Db, user: Anyone, method_id: UUID) -> Method:
    return find(db, Method, method_id)


FoundMethod = Annotated[Method, Depends(_method)]


@router.get("")
def list_methods(db: Db, user: Anyone, paging: Paging) -> Page[MethodSummary]:
    query = select(Method).order_by(func.lower(Method.name), Method.version.desc())
    return paginate(db, query, paging, lambda each: views.summarise_method(db, each))


@router.post("/preview")
def preview_method(db: Db, user: Builder, plan: MethodPlan) -> SetupPreview:
    """The counts and warnings that this plan would give. Nothing is stored."""
    return planning.preview_method(db, plan)


@router.post("", status_code=201)
def build_method(db: Db, user: Builder, plan: MethodPlan) -> MethodView:
    return views.describe_method(db, user, service.build_method(db, user, plan))


@router.get("/{method_id}")
def get_method(db: Db, user: Anyone, method: FoundMethod) -> MethodView:
    return views.describe_method(db, user, method)


@router.post("/{method_id}/approval", status_code=204)
def approve_method(db: Db, user: Reviewer, method: FoundMethod, decision: MethodDecision) -> None:
    service.approve_method(db, user, method, decision.note)


@router.post("/{method_id}/retirement", status_code=204)
def retire_method(db: Db, user: Anyone, method: FoundMethod, decision: MethodDecision) -> None:
    service.retire_method(db, user, method, decision.note)


@router.delete("/{method_id}", status_code=204)
def delete_method(db: Db, user: Builder, method: FoundMethod) -> None:
    service.delete_method(db, user, method)


@router.get("/{method_id}/report")
def get_method_report(
    db: Db, user: Anyone, method: FoundMethod, validation: Number = None
) -> Document:
    return views.document_of(db, user, method, validation)


@router.get("/{method_id}/report.pdf", response_class=Response)
def download_method_report(
    db: Db, site: CurrentSite, user: Anyone, method: FoundMethod, validation: Number = None
) -> Response:
    document = views.document_of(db, user, method, validation)
    pdf = document_pdf(document, logo(db, site))
    service.record(db, user, "method_report.downloaded", method)
    return download(pdf, f"method-{document.imprint.identifier}.pdf")


@router.get("/{method_id}/figures/{name}.{format}", response_class=Response)
def download_method_figure(
    db: Db,
    user: Anyone,
    method: FoundMethod,
    name: Annotated[str, Path(max_length=40)],
    format: ImageKind,
    validation: Number = None,
) -> Response:
    figures = views.document_of(db, user, method, validation).figures()
    service.record(db, user, "figure.downloaded", method, figure=name)
    return figure_download(figures, name, format, "method")


@router.get("/{method_id}/trials.csv", response_class=Response)
def download_method_trials(
    db: Db, site: CurrentSite, user: Anyone, method: FoundMethod, validation: Number = None
) -> Response:
    own = views.numbered_validation(method, validation or 1)
    service.record(db, user, "trials.downloaded", method)
    content = views.disclosure_for(user, method).trials(site, own)
    return download(content, f"method-{method.identifier}-V{own.number}-trials.csv")
