"""Importing a manifest from this machine's disk, by the same steps but without a worker."""

from pathlib import Path
from uuid import UUID

from sqlalchemy import select

from voicecase.app.accounts.tables import User
from voicecase.app.core.database import find
from voicecase.app.core.site import Site
from voicecase.app.populations.imports import admission, describing, judging, measuring, sources
from voicecase.app.populations.imports.schemas import ImportAdmission
from voicecase.app.populations.schemas import PopulationDetails
from voicecase.app.populations.service import create_population, delete_population
from voicecase.app.populations.tables import ImportFile, ImportRow, PopulationImport
from voicecase.engine.errors import Refusal
from voicecase.engine.progress import Progress, silent
from voicecase.engine.run import usable_cores
from voicecase.formats.tables.manifest import REQUIRED, Problem, read_manifest, summarise
from voicecase.formats.tables.reading import read_table


def import_local(
    site: Site,
    user: User | None,
    manifest: Path,
    *,
    name: str,
    description: str = "",
    source: str = "",
    consent: str = "",
    progress: Progress = silent,
) -> UUID:
    """A new population with all the rows, or a refusal and nothing stored.

    The manifest may name any file on this machine, so it must never come from a request.
    """
    rows = read_manifest(manifest)
    paths = {row.file: row.path for row in rows}
    paths |= {r.annotation_file: r.annotation for r in rows if r.annotation_file and r.annotation}
    sizes = {typed: path.stat().st_size for typed, path in paths.items()}
    details = PopulationDetails(name=name, description=description, source=source, consent=consent)
    with site.transaction() as db:
        population_id = create_population(db, user, details).id
        draft = sources.begin(db, population_id, sizes, source="folder", source_name=manifest.name)
        describing.store_rows(db, draft, read_table(manifest, REQUIRED), find=str)
    try:
        with site.transaction() as db:
            stored = {typed: site.files.put(db, path).sha256 for typed, path in paths.items()}
            for file in db.scalars(select(ImportFile).filter_by(import_id=draft.id)).all():
                file.sha256 = stored[file.path]
        measuring.measure_files(
            site, site.transaction, draft.id, threads=usable_cores(), progress=progress
        )
        with site.transaction() as db:
            draft = find(db, PopulationImport, draft.id)
            judging.judge(db, draft)
            faulty = db.scalars(select(ImportRow).filter_by(import_id=draft.id, status="problem"))
            if problems := [Problem(row.row, " ".join(row.messages)) for row in faulty]:
                raise Refusal(summarise(manifest.name, problems))
            admission.admit(db, user, draft, ImportAdmission())
    except BaseException:
        with site.transaction() as db:
            sources.discard(db, user, sources.current_import(db, population_id))
            delete_population(db, user, population_id)
        raise
    return population_id
