"""Refusals that have an HTTP status of their own. Any other refusal is a 422."""

import errno

from sqlalchemy.exc import OperationalError

from voicecase.engine.errors import Refusal

DISK_FULL = "The server's disk is full, so nothing was saved. Ask the lab admin to free some space."


class NotLoggedIn(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    status = 409


class TooManyAttempts(Refusal):
    status = 429


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OperationalError):
        sqlite_code = getattr(error.orig, "sqlite_errorname", None)
        return sqlite_code == "SQLITE_FULL" or getattr(error.orig, "sqlstate", None) == "53100"
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
