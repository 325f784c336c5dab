"""Sends a file under a name that a user may have chosen."""

import mimetypes
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import FileResponse

from voicecase.app.core.errors import NotFound
from voicecase.reports.drawing import MEDIA_TYPES, ImageKind, draw
from voicecase.reports.figures import Figure


def download(
    content: bytes | Path, filename: str, media_type: str | None = None, inline: bool = False
) -> Response:
    media_type = media_type or mimetypes.guess_type(filename)[0] or "application/octet-stream"
    disposition = "inline" if inline else "attachment"
    headers = {"Content-Disposition": f"{disposition}; filename*=UTF-8''{quote(filename, safe='')}"}
    if isinstance(content, Path):
        return FileResponse(content, media_type=media_type, headers=headers)
    return Response(content, media_type=media_type, headers=headers)


def figure_download(figures: Iterable[Figure], name: str, kind: ImageKind, stem: str) -> Response:
    """One of some figures, drawn."""
    by_name = {figure.name: figure for figure in figures}
    if name not in by_name:
        raise NotFound(f"There is no such figure. There are: {', '.join(by_name)}.")
    return download(draw(by_name[name], kind), f"{stem}-{name}.{kind}", MEDIA_TYPES[kind])
