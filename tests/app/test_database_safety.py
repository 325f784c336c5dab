"""A folder opens only with its own database, and a migration keeps every row."""

import shutil
import tarfile
from contextlib import closing
from datetime import date, datetime
from itertools import pairwise
from pathlib import Path
from uuid import uuid4

import pytest
import sqlalchemy as sa
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from typer.testing import CliRunner

from tests.support.cases import open_case
from voicecase.app.backups import layout
from voicecase.app.backups.backup import back_up
from voicecase.app.backups.restore import restore
from voicecase.app.core import migration
from voicecase.app.core.database import connect
from voicecase.app.core.settings import Settings
from voicecase.app.core.site import open_site
from voicecase.app.core.tables import Base
from voicecase.cli.main import app
from voicecase.engine.errors import Refusal


@pytest.fixture
def empty(request, site, tmp_path):
    """Makes settings for a new folder and an empty database of the same kind."""

    def make():
        url = site.settings.database_url and request.getfixturevalue("postgres").new_database()
        return Settings(data=tmp_path / uuid4().hex, database_url=url, broker_url=None)

    return make


@pytest.fixture
def filled(site, practitioner):
    url = f"/api/cases/{open_case(practitioner)['id']}/exhibits"
    practitioner.post(url, data={"side": "known"}, files={"file": ("a.wav", b"RIFF")})
    site.engine.dispose()
    return site


def with_database_of(site, other):
    if other.database_url:
        return site.settings.model_copy(update={"database_url": other.database_url})
    (site.folder / "voicecase.sqlite").unlink()
    if (other.data / "voicecase.sqlite").exists():
        shutil.copy(other.data / "voicecase.sqlite", site.folder)
    return site.settings


@pytest.mark.parametrize("other", ["empty", "new", "restored"])
def test_another_database_erases_and_backs_up_nothing(filled, empty, tmp_path, other):
    settings = empty()
    if other == "new":
        open_site(settings).close()
    elif other == "restored":
        back_up(filled, tmp_path / "earlier")
        restore(settings, tmp_path / "earlier").close()
        filled.engine.dispose()
    environment = with_database_of(filled, settings).environment()
    for command in (["verify", "--delete-orphans"], ["backup", str(tmp_path / "b")], ["migrate"]):
        done = CliRunner().invoke(app, command, env=environment)
        assert done.exit_code and "was not opened" in f"{done.exception} {done.output}"
    assert len(list(filled.files.hashes())) == 1
    assert not (tmp_path / "b").exists()


def test_a_pair_without_identities_must_share_a_file(filled):
    def forget_identities():
        (filled.folder / "identity").unlink()
        with filled.engine.begin() as connection:
            connection.exec_driver_sql("DELETE FROM identity")

    forget_identities()
    open_site(filled.settings).close()
    forget_identities()
    filled.files.path(*filled.files.hashes()).rename(filled.folder / "elsewhere")
    with pytest.raises(Refusal, match="no stored file in common"):
        open_site(filled.settings)


def test_a_database_from_before_the_pairing_does_not_take_the_folder_over(filled):
    own = (filled.folder / "identity").read_text()
    with filled.engine.begin() as connection:
        connection.exec_driver_sql("DELETE FROM identity")
    with pytest.raises(Refusal, match="the same identity"):
        open_site(filled.settings)
    assert (filled.folder / "identity").read_text() == own


def tables_of(connection):
    (metadata := sa.MetaData()).reflect(connection)
    return [table for table in metadata.sorted_tables if table.name != "alembic_version"]


def contents(connection):
    return {t.name: connection.execute(t.select()).mappings().all() for t in tables_of(connection)}


def fill(connection):
    """A row in every empty table, with every reference in use."""
    values = {bool: True, int: 1, float: 1.5, bytes: b"x", date: date.min, datetime: datetime.min}
    for table in tables_of(connection):
        if connection.execute(table.select()).first():
            continue
        row = {}
        for column in table.columns:
            target = next((key.column for key in column.foreign_keys), None)
            if target is not None:
                row[column.name] = connection.scalar(sa.select(target))
            elif isinstance(column.type, sa.JSON | sa.Uuid):
                row[column.name] = ["x"] if isinstance(column.type, sa.JSON) else uuid4()
            else:
                row[column.name] = values.get(column.type.python_type, uuid4().hex)
        connection.execute(table.insert(), row)


def assert_kept(engine, before):
    with engine.connect() as connection:
        after = contents(connection)
        for name, [row] in before.items():
            changed = {column for column, value in row.items() if after[name][0][column] != value}
            assert changed <= {"checked_as", "checked_revision"}, name
        with pytest.raises(sa.exc.DBAPIError, match="append-only"):
            connection.exec_driver_sql("DELETE FROM audit_events")


@pytest.fixture
def engine(empty):
    settings = empty()
    settings.data.mkdir()
    engine = connect(settings)
    yield engine
    engine.dispose()


RESHAPING = ("0007", "0008", "0009")
"""These read and move what rows hold, so the next test gives them a real laboratory."""


@pytest.mark.parametrize("later", [False, True])
def test_every_migration_keeps_a_filled_database(engine, later):
    with closing(engine.connect()) as connection:
        revisions = migration.revisions(connection)[::-1]
    for last, revision in pairwise(revisions[1:]):
        if revision in RESHAPING or (revision > RESHAPING[-1]) != later:
            continue
        with migration.changing_tables(engine) as connection:
            migration.upgrade(connection, last)
            fill(connection)
            before = contents(connection)
        with migration.changing_tables(engine) as connection:
            migration.upgrade(connection, revision)
        assert_kept(engine, before)


def test_reshaping_keeps_every_row_of_a_released_laboratory(empty, tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "released/0.1.0/stored.tar.xz") as archive:
        archive.extractall(tmp_path / "released", filter="data")
    backup = tmp_path / "released/backup"
    with closing(restore(empty(), backup)) as site, site.transaction() as db:
        now = contents(db.connection())
        for mapper in Base.registry.mappers:  # every stored value can be read
            db.execute(mapper.local_table.select()).all()
    moved = {"markings": "marking_versions", "analysis_exhibits": "analysis_markings"}
    moved["analysis_assets"] = "validation_assets"
    for name in layout.read_contents(backup).tables:
        before = layout.table_path(backup, name).read_text().splitlines()
        assert len(now[moved.get(name, name)]) >= len(before), name
    assert len(now["validations"]) == len(now["analysis_validations"]) == len(now["analyses"]) > 1
    assert len(now["markings"]) == len(now["exhibits"])


def test_rebuilding_a_table_keeps_its_dependants_and_triggers(engine):
    with migration.changing_tables(engine) as connection:
        migration.upgrade(connection)
        fill(connection)
        before = contents(connection)
    with migration.changing_tables(engine) as connection:
        after_each = migration.keeping_triggers(connection)
        operations = Operations(MigrationContext.configure(connection))
        for table, column in (("population_selections", "label"), ("audit_events", "action")):
            with operations.batch_alter_table(table) as batch:
                batch.alter_column(column, nullable=True)
        after_each()
    assert_kept(engine, before)
    with engine.connect() as connection, pytest.raises(sa.exc.IntegrityError):
        connection.exec_driver_sql("DELETE FROM population_recordings")
