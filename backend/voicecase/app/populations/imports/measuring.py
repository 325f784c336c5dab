"""Reading an import's files. Each result is committed, so an interruption costs little."""

import base64
import zlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any
from uuid import UUID

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from voicecase.app.core.database import find
from voicecase.app.core.site import Site
from voicecase.app.populations.imports.sources import Container, open_container
from voicecase.app.populations.tables import ImportFile, PopulationImport
from voicecase.app.populations.tokens import store_tokens
from voicecase.engine.audio.fingerprint import Fingerprint, Fingerprinter
from voicecase.engine.errors import Refusal
from voicecase.engine.progress import Progress
from voicecase.engine.run import Run
from voicecase.formats.tables.manifest_marks import read_marks
from voicecase.pipeline.speech.inspection import inspect_file

Transaction = Callable[[], AbstractContextManager[Session]]
STAGE = "Checking recordings"


def fingerprint_in(file: Any, channel: int) -> Fingerprint:
    peaks, _, contours = file.fingerprints[channel - 1].partition(" ")
    return Fingerprint.from_bytes(base64.b64decode(peaks), base64.b64decode(contours))


def unchecked_files(db: Session, import_id: UUID) -> list[Any]:
    files = select(ImportFile.path, ImportFile.role, ImportFile.sha256).filter_by(
        import_id=import_id
    )
    unchecked = (
        ImportFile.role.is_not(None),
        ImportFile.checked_as.is_distinct_from(ImportFile.role),
    )
    return list(db.execute(files.where(*unchecked)))


def measure_files(
    site: Site,
    transaction: Transaction,
    import_id: UUID,
    *,
    threads: int,
    progress: Progress,
    part: int = 0,
    parts: int = 1,
) -> None:
    with site.transaction() as db:
        draft = find(db, PopulationImport, import_id)
        files = unchecked_files(db, import_id)
    files = [file for file in files if zlib.crc32(file.path.encode()) % parts == part]
    with open_container(site, draft) as container:
        check = partial(_check, site, transaction, import_id, container)
        list(Run(threads, progress).map(check, files, STAGE))


def _check(
    site: Site, transaction: Transaction, import_id: UUID, container: Container | None, file: Any
) -> None:
    found: dict[str, Any] = {"checked_as": file.role, "refusal": None, "sha256": file.sha256}
    try:
        with transaction() as db:
            try:
                if container and not file.sha256:
                    with container.open(file.path) as content:
                        found["sha256"] = site.files.put(db, content).sha256
                stored = site.files.path(found["sha256"])
                if file.role == "audio":
                    found |= _measure_audio(stored, file.path)
                else:
                    found |= _read_annotation(db, site, stored, file.path)
            except Refusal as refusal:
                found["refusal"] = str(refusal).replace("\0", "")
            own = update(ImportFile).filter_by(import_id=import_id, path=file.path)
            db.connection().execute(own.values(found))
    except Exception:  # the import was discarded or cancelled meanwhile
        site.files.delete_unreferenced(
            {found.get(k) or "" for k in ("sha256", "tokens_sha256")} - {""}
        )
        raise


def _measure_audio(path: Path, name: str) -> dict[str, Any]:
    channels: dict[int, Fingerprinter] = defaultdict(Fingerprinter)
    found = inspect_file(
        path, name=name, listener=lambda channel, block: channels[channel].add(block)
    )
    parts = (channels[channel].finish().to_bytes() for channel in range(1, found.channels + 1))
    return {
        "findings": found.model_dump(mode="json"),
        "fingerprints": [b" ".join(map(base64.b64encode, each)).decode() for each in parts],
    }


def _read_annotation(db: Session, site: Site, path: Path, name: str) -> dict[str, Any]:
    speech, tokens = read_marks(path, name=name)
    regions, channel, notes = speech or (None, None, ())
    end_s = max((segment.end_s for segment in (*(regions or ()), *tokens)), default=0.0)
    return {
        "findings": {
            "regions": regions,
            "tokens": len(tokens),
            "end_s": end_s,
            "channel": channel,
            "notes": notes,
        },
        "tokens_sha256": store_tokens(db, site, tokens),
    }
