"""Turns exceptions into answers whose body is one sentence for the user."""

import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy import exc
from sqlalchemy.orm.exc import ObjectDeletedError, StaleDataError
from starlette.exceptions import HTTPException

from voicecase.app.core.errors import DISK_FULL, is_disk_full
from voicecase.app.http.edits import Overtaken
from voicecase.app.storage.spare_space import release_spare_space
from voicecase.engine.errors import Refusal
from voicecase.engine.faults import fault_in_words, field_in_words

log = logging.getLogger(__name__)


def problem(status: int, detail: str, **more: object) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="replace").decode(), **more}, status)


def _describe_invalid(error: RequestValidationError) -> str:
    def describe(fault: Mapping[str, Any]) -> str:
        location = fault["loc"][1:] or fault["loc"]
        field = " ".join(map(field_in_words, location))[:100]
        return f"{field[:1].upper()}{field[1:]}: {fault_in_words(fault)}"

    return "; ".join(map(describe, error.errors()[:10]))


async def _answer(request: Request, error: Exception) -> Response:
    if isinstance(error, Overtaken):
        return problem(error.status, str(error), current=error.current)
    if isinstance(error, Refusal):
        return problem(getattr(error, "status", 422), str(error))
    if isinstance(error, RequestValidationError):
        if any(
            each["loc"][0] == "path" and each["type"] == "uuid_parsing" for each in error.errors()
        ):
            return problem(404, "Nothing is at this address. The link may be incomplete.")
        return problem(422, _describe_invalid(error))
    if isinstance(error, exc.DataError):
        return problem(422, "A value is too large to store, or holds a NUL character.")
    if isinstance(error, exc.IntegrityError):
        log.info("a change broke a constraint", exc_info=error)
        return problem(409, "This clashes with something already stored. Reload and try again.")
    if isinstance(error, ObjectDeletedError | StaleDataError):
        return problem(409, "Somebody changed or removed this just now. Reload and try again.")
    if is_disk_full(error) or (error.__cause__ and is_disk_full(error.__cause__)):
        log.error("the disk is full")
        if isinstance(error, exc.OperationalError):  # so that people can log in, and purge
            release_spare_space(request.app.state.site)
        return problem(507, DISK_FULL)
    if isinstance(error, exc.OperationalError | exc.TimeoutError):
        log.error("the database is unavailable", exc_info=error)
        return problem(503, "The database is busy or unavailable. Try again in a moment.")
    if isinstance(error, HTTPException):  # FastAPI wraps whatever stops it reading a body
        return await http_exception_handler(request, error)
    raise error


async def _answer_fault(request: Request, error: Exception) -> JSONResponse:
    return problem(500, "The server met an unexpected fault. Its log says where.")


def answer_problems(app: FastAPI) -> None:
    for kind in (Refusal, RequestValidationError, HTTPException, exc.SQLAlchemyError, OSError):
        app.add_exception_handler(kind, _answer)
    app.add_exception_handler(Exception, _answer_fault)
