"""Sends a file under a name that a user may have chosen."""

import mimetypes
from pathlib import Path
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import FileResponse


def download(
    content: bytes | Path, filename: str, media_type: str | None = None, inline: bool = False
) -> Response:
    media_type = media_type or mimetypes.guess_type(filename)[0] or "application/octet-stream"
    disposition = "inline" if inline else "attachment"
    headers = {"Content-Disposition": f"{disposition}; filename*=UTF-8''{quote(filename, safe='')}"}
    if isinstance(content, Path):
        return FileResponse(content, media_type=media_type, headers=headers)
    return Response(content, media_type=media_type, headers=headers)
