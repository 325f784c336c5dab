"""Populations and tokens."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "populations",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("consent", sa.Text(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_populations"),
        sa.UniqueConstraint("name", name="uq_populations_name"),
    )
    op.create_table(
        "population_recordings",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("population_id", sa.Uuid(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("speaker", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), nullable=False),
        sa.Column("condition", sa.Text(), nullable=True),
        sa.Column("style", sa.Text(), nullable=False),
        sa.Column("attributes", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("sha256", sa.String(length=64), nullable=True),
        sa.Column("erased_sha256", sa.Text(), nullable=True),
        sa.Column("channel", sa.BigInteger(), nullable=False),
        sa.Column("regions", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("tokens_sha256", sa.String(length=64), nullable=True),
        sa.Column("token_count", sa.BigInteger(), nullable=False),
        sa.Column("duration_s", sa.Double(), nullable=False),
        sa.Column("net_speech_s", sa.Double(), nullable=False),
        sa.Column("snr_db", sa.Double(), nullable=True),
        sa.Column("codec", sa.Text(), nullable=False),
        sa.Column("quality", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("warnings", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["population_id"],
            ["populations.id"],
            name="fk_population_recordings_population_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_population_recordings"),
    )
    op.create_index(
        "ix_population_recordings_population_id_state_speaker_session",
        "population_recordings",
        ["population_id", "state", "speaker", "session"],
    )
    op.create_index("ix_population_recordings_sha256", "population_recordings", ["sha256"])
    op.create_index(
        "ix_population_recordings_tokens_sha256", "population_recordings", ["tokens_sha256"]
    )
    op.create_table(
        "population_selections",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("population_id", sa.Uuid(), nullable=False),
        sa.Column("population_name", sa.Text(), nullable=False),
        sa.Column("owner_kind", sa.Text(), nullable=False),
        sa.Column("owner_id", sa.Uuid(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("description", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["population_id"], ["populations.id"], name="fk_population_selections_population_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_population_selections"),
        sa.UniqueConstraint(
            "owner_kind",
            "owner_id",
            "label",
            name="uq_population_selections_owner_kind_owner_id_label",
        ),
    )
    op.create_index(
        "ix_population_selections_population_id", "population_selections", ["population_id"]
    )
    op.create_table(
        "population_withdrawals",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("population_id", sa.Uuid(), nullable=False),
        sa.Column("speaker", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("by_id", sa.Uuid(), nullable=False),
        sa.ForeignKeyConstraint(["by_id"], ["users.id"], name="fk_population_withdrawals_by_id"),
        sa.ForeignKeyConstraint(
            ["population_id"],
            ["populations.id"],
            name="fk_population_withdrawals_population_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_population_withdrawals"),
        sa.UniqueConstraint(
            "population_id", "speaker", name="uq_population_withdrawals_population_id_speaker"
        ),
    )
    op.create_table(
        "population_attributes",
        sa.Column("recording_id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("population_id", sa.Uuid(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("number", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["recording_id"],
            ["population_recordings.id"],
            name="fk_population_attributes_recording_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("recording_id", "name", name="pk_population_attributes"),
    )
    op.create_index(
        op.f("ix_population_attributes_population_id_name_value_number_recording_id"),
        "population_attributes",
        ["population_id", "name", "value", "number", "recording_id"],
    )
    op.create_table(
        "population_copies",
        sa.Column("copy_id", sa.Uuid(), nullable=False),
        sa.Column("original_id", sa.Uuid(), nullable=False),
        sa.ForeignKeyConstraint(
            ["copy_id"],
            ["population_recordings.id"],
            name="fk_population_copies_copy_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["original_id"],
            ["population_recordings.id"],
            name="fk_population_copies_original_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("copy_id", "original_id", name="pk_population_copies"),
    )
    op.create_index("ix_population_copies_original_id", "population_copies", ["original_id"])
    op.create_table(
        "population_fingerprints",
        sa.Column("recording_id", sa.Uuid(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("peaks", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["recording_id"],
            ["population_recordings.id"],
            name="fk_population_fingerprints_recording_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("recording_id", name="pk_population_fingerprints"),
    )
    op.create_table(
        "population_imports",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("population_id", sa.Uuid(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("source_name", sa.Text(), nullable=False),
        sa.Column("zip_sha256", sa.String(length=64), nullable=True),
        sa.Column("root", sa.Text(), nullable=True),
        sa.Column("manifest_name", sa.Text(), nullable=True),
        sa.Column("manifest_sha256", sa.String(length=64), nullable=True),
        sa.Column("manifest_is_listed", sa.Boolean(), nullable=False),
        sa.Column("manifest_changed", sa.Boolean(), nullable=False),
        sa.Column("pattern", sa.Text(), nullable=True),
        sa.Column("columns", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("job_id", sa.Uuid(), nullable=True),
        sa.Column("checked_revision", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name="fk_population_imports_job_id", ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["population_id"],
            ["populations.id"],
            name="fk_population_imports_population_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_population_imports"),
        sa.UniqueConstraint("population_id", name="uq_population_imports_population_id"),
    )
    op.create_table(
        "population_selection_members",
        sa.Column("selection_id", sa.Uuid(), nullable=False),
        sa.Column("place", sa.BigInteger(), nullable=False),
        sa.Column("recording_id", sa.Uuid(), nullable=False),
        sa.Column("speaker", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), nullable=False),
        sa.Column("side", sa.Text(), nullable=True),
        sa.Column("attributes", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["recording_id"],
            ["population_recordings.id"],
            name="fk_population_selection_members_recording_id",
        ),
        sa.ForeignKeyConstraint(
            ["selection_id"],
            ["population_selections.id"],
            name="fk_population_selection_members_selection_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("selection_id", "place", name="pk_population_selection_members"),
    )
    op.create_index(
        "ix_population_selection_members_recording_id",
        "population_selection_members",
        ["recording_id"],
    )
    op.create_table(
        "population_import_files",
        sa.Column("import_id", sa.Uuid(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("size_bytes", sa.BigInteger(), nullable=False),
        sa.Column("modified_ms", sa.BigInteger(), nullable=False),
        sa.Column("role", sa.Text(), nullable=True),
        sa.Column("sha256", sa.String(length=64), nullable=True),
        sa.Column("checked_as", sa.Text(), nullable=True),
        sa.Column("refusal", sa.Text(), nullable=True),
        sa.Column("findings", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("tokens_sha256", sa.String(length=64), nullable=True),
        sa.Column("fingerprints", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["import_id"],
            ["population_imports.id"],
            name="fk_population_import_files_import_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("import_id", "path", name="pk_population_import_files"),
    )
    op.create_index("ix_population_import_files_sha256", "population_import_files", ["sha256"])
    op.create_index(
        "ix_population_import_files_tokens_sha256", "population_import_files", ["tokens_sha256"]
    )
    op.create_table(
        "population_import_rows",
        sa.Column("import_id", sa.Uuid(), nullable=False),
        sa.Column("row", sa.BigInteger(), nullable=False),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("speaker", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), nullable=False),
        sa.Column("condition", sa.Text(), nullable=True),
        sa.Column("channel", sa.BigInteger(), nullable=True),
        sa.Column("attributes", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("path", sa.Text(), nullable=True),
        sa.Column("annotation_path", sa.Text(), nullable=True),
        sa.Column("manifest_problems", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("messages", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("recording_id", sa.Uuid(), nullable=False),
        sa.Column("originals", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["import_id"],
            ["population_imports.id"],
            name="fk_population_import_rows_import_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("import_id", "row", name="pk_population_import_rows"),
    )
