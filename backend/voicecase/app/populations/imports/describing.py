"""Turning a manifest, or a pattern for file names, into the rows of an import."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import IO, Any
from uuid import uuid4

from sqlalchemy import bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from voicecase.app.core.errors import Conflict
from voicecase.app.core.site import Site
from voicecase.app.populations.erasure import erase
from voicecase.app.populations.imports import turns
from voicecase.app.populations.imports.schemas import ImportDescription
from voicecase.app.populations.imports.sources import (
    changing_import,
    open_container,
    relist_server_folder,
)
from voicecase.app.populations.labels import Labels
from voicecase.app.populations.tables import ImportFile, ImportRow, PopulationImport
from voicecase.engine.errors import Refusal
from voicecase.formats.file_names import ListedFiles
from voicecase.formats.folders import MAX_FILE_BYTES, tidy_path
from voicecase.formats.name_patterns import table_from_names
from voicecase.formats.tables.manifest import (
    MAX_BYTES,
    MAX_VALUE_LENGTH,
    REQUIRED,
    RESERVED,
    Problem,
    parse_manifest,
)
from voicecase.formats.tables.manifest_spans import with_span_columns
from voicecase.formats.tables.reading import Row, Table, parse_table

_SHOWN = (*REQUIRED, "annotation")


def describe(
    db: Session, site: Site, draft: PopulationImport, description: ImportDescription
) -> None:
    relist_server_folder(db, site, draft)
    if description.pattern and not description.manifest:
        _use_pattern(db, draft, description.pattern)
    elif description.manifest and not description.pattern:
        with open_container(site, draft) as container:
            if container is None or description.manifest not in _sizes(db, draft):
                raise Refusal(f'The server has no file "{description.manifest}". Upload it.')
            with container.open(description.manifest) as content:
                data = _read(content, description.manifest)
        _use_manifest(db, site, draft, data, description.manifest, is_listed=True)
    else:
        raise Refusal("Describe the recordings with either a manifest or a pattern.")


def upload_manifest(
    db: Session, site: Site, draft: PopulationImport, content: IO[bytes], path: str
) -> None:
    """A manifest that has the name of one of the import's files stands in for it."""
    name, sizes = tidy_path(path) or "The manifest", _sizes(db, draft)
    namesakes = [each for each in sizes if name in (each, posixpath.basename(each))]
    is_listed = name in sizes or len(namesakes) == 1
    name = namesakes[0] if len(namesakes) == 1 else name
    _use_manifest(db, site, draft, _read(content, name), name, is_listed=is_listed)


def describe_again(db: Session, site: Site, draft: PopulationImport) -> None:
    """Match the rows to a new list of files, or start afresh if the description fits no more."""
    try:
        if draft.pattern:
            _use_pattern(db, draft, draft.pattern)
        elif draft.manifest_sha256 and draft.manifest_name:
            data = site.files.path(draft.manifest_sha256).read_bytes()
            table = parse_table(data, REQUIRED, draft.manifest_name)
            is_listed = draft.manifest_is_listed and draft.manifest_name in _sizes(db, draft)
            store_rows(db, draft, table, _finder(db, draft, draft.manifest_name, is_listed))
    except Conflict:
        raise
    except Refusal:
        db.execute(delete(ImportRow).filter_by(import_id=draft.id))
        _remember(db, draft)


def read_again(db: Session, site: Site, draft: PopulationImport) -> None:
    """Take in what has changed in a server folder, a corrected manifest too."""
    if relist_server_folder(db, site, draft):
        if draft.manifest_changed and draft.manifest_is_listed:
            describe(db, site, draft, ImportDescription(manifest=draft.manifest_name))
        else:
            describe_again(db, site, draft)


def _read(content: IO[bytes], name: str) -> bytes:
    data = content.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES >> 20} MB, the limit for a manifest.")
    return data


def _sizes(db: Session, draft: PopulationImport) -> dict[str, int]:
    files = select(ImportFile.path, ImportFile.size_bytes).filter_by(import_id=draft.id)
    return {path: size_bytes for path, size_bytes in db.execute(files).all()}  # noqa: C416


def _finder(
    db: Session, draft: PopulationImport, name: str, is_listed: bool
) -> Callable[[str], str]:
    return ListedFiles(_sizes(db, draft), posixpath.dirname(name) if is_listed else None).find


def _use_pattern(db: Session, draft: PopulationImport, pattern: str) -> None:
    table, misfits, problems = table_from_names(_sizes(db, draft), pattern)
    store_rows(db, draft, table, _finder(db, draft, "", is_listed=True), misfits, problems)
    _remember(db, draft, pattern=pattern)


def _use_manifest(
    db: Session,
    site: Site,
    draft: PopulationImport,
    data: bytes,
    name: str,
    *,
    is_listed: bool,
) -> None:
    store_rows(db, draft, parse_table(data, REQUIRED, name), _finder(db, draft, name, is_listed))
    sha256 = site.files.put(db, data).sha256
    _remember(db, draft, name=name, sha256=sha256)
    draft.manifest_is_listed = is_listed


def _remember(
    db: Session,
    draft: PopulationImport,
    *,
    pattern: str | None = None,
    name: str | None = None,
    sha256: str | None = None,
) -> None:
    erase(db, [draft.manifest_sha256])
    draft.manifest_changed = False
    draft.pattern, draft.manifest_name, draft.manifest_sha256 = pattern, name, sha256


def store_rows(
    db: Session,
    draft: PopulationImport,
    table: Table,
    find: Callable[[str], str],
    misfits: Mapping[int, str] | None = None,
    misfit_problems: Sequence[Problem] = (),
) -> None:
    """Replace the import's rows. `find` gives the path of the file that a row names."""
    table = with_span_columns(table)
    typed = {row: {"file": path} for row, path in (misfits or {}).items()}

    def noting(rows: Iterator[Row]) -> Iterator[Row]:
        places = {c: table.columns.index(c) for c in _SHOWN if c in table.columns}
        for row, cells in rows:
            typed[row] = {
                column: cells[place][:MAX_VALUE_LENGTH] for column, place in places.items()
            }
            yield row, cells

    entries, problems = parse_manifest(replace(table, rows=noting(table.rows)))
    by_row, messages = {entry.row: entry for entry in entries}, defaultdict(list)
    for problem in (*problems, *misfit_problems):
        messages[problem.row].append(problem.message[0].upper() + problem.message[1:])
    labels, sizes = Labels(db, draft.population_id), _sizes(db, draft)
    rows: list[dict[str, Any]] = []
    for row, cells in typed.items():
        entry = by_row.get(row)
        path, annotation_path = (
            _located(cells.get(column), find, sizes, messages[row])
            for column in ("file", "annotation")
        )
        if entry and (clash := labels.problem(entry.speaker, entry.session)):
            messages[row].append(clash)
        rows.append(
            {column: cells.get(column, "") for column in REQUIRED}
            | {
                "import_id": draft.id,
                "row": row,
                "condition": entry and entry.condition,
                "channel": entry and entry.channel,
                "span": entry and entry.span and entry.span[:2],
                "attributes": entry.attributes if entry else {},
                "path": path,
                "annotation_path": annotation_path,
                "manifest_problems": messages[row],
                "messages": messages[row],
                "status": "problem" if messages[row] else "ready",
                "recording_id": uuid4(),
                "originals": [],
            }
        )
    changing_import(db, draft)
    draft.columns = [column for column in table.columns if column not in RESERVED]
    draft.own_columns = [column for column in table.columns if column in RESERVED]
    db.execute(delete(ImportRow).filter_by(import_id=draft.id))
    for some in turns.in_turns(db, draft, rows):
        db.connection().execute(insert(ImportRow), some)
    roles = _changed_roles(db, draft, [row for row in rows if row["status"] == "ready"])
    assign = update(ImportFile).filter_by(import_id=draft.id, path=bindparam("wanted"))
    for changes in turns.in_turns(db, draft, roles):
        db.connection().execute(assign.values(role=bindparam("given")), changes)
    turns.finish(draft)


def _located(
    name: str | None, find: Callable[[str], str], sizes: Mapping[str, int], problems: list[str]
) -> str | None:
    if not name:
        return None
    try:
        path = find(name)
    except Refusal as refusal:
        problems.append(str(refusal))
        return None
    if sizes[path] > MAX_FILE_BYTES:
        problems.append(f"{path} is larger than {MAX_FILE_BYTES >> 30} GB. Split it into parts.")
    return path


def _changed_roles(
    db: Session, draft: PopulationImport, rows: Sequence[Mapping[str, Any]]
) -> list[dict[str, str | None]]:
    roles = {row["annotation_path"]: "annotation" for row in rows if row["annotation_path"]}
    roles |= {row["path"]: "audio" for row in rows}
    files = db.execute(select(ImportFile.path, ImportFile.role).filter_by(import_id=draft.id))
    return [
        {"wanted": path, "given": roles.get(path)}
        for path, role in files
        if role != roles.get(path)
    ]
