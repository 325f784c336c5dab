"""Pair the database with its folder, and keep what recognises audio and describes a model."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "identity",
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("value", name=op.f("pk_identity")),
    )
    op.create_table(
        "audio_links",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("one", sa.Text(), nullable=False),
        sa.Column("other", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audio_links")),
    )
    for column in ("one", "other"):
        op.create_index(op.f(f"ix_audio_links_{column}"), "audio_links", [column])
    for table, column in (
        ("analysis_exhibits", "peaks"),
        ("analysis_exhibits", "contours"),
        ("population_fingerprints", "contours"),
    ):
        op.add_column(table, sa.Column(column, sa.LargeBinary()))
    for table, column in (
        ("neural_models", "settings"),
        ("population_imports", "own_columns"),
        ("population_import_rows", "span"),
    ):
        op.add_column(table, sa.Column(column, sa.JSON(none_as_null=True)))
    op.add_column("population_imports", sa.Column("writer", sa.Uuid()))
    # An import under way keeps its files, and is described and checked again by today's rules.
    op.execute("UPDATE population_import_files SET checked_as = NULL")
    op.execute("UPDATE population_imports SET checked_revision = NULL, writer = id")
