"""Proposed speakers, controls, second voices and notes."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "exhibit_notes",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("exhibit_id", sa.Uuid(), nullable=False),
        sa.Column("time_s", sa.Double(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("author_id", sa.Uuid(), nullable=False),
        sa.ForeignKeyConstraint(
            ["author_id"], ["users.id"], name=op.f("fk_exhibit_notes_author_id")
        ),
        sa.ForeignKeyConstraint(
            ["exhibit_id"],
            ["exhibits.id"],
            name=op.f("fk_exhibit_notes_exhibit_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_exhibit_notes")),
    )
    op.create_index(op.f("ix_exhibit_notes_exhibit_id"), "exhibit_notes", ["exhibit_id"])
    op.create_table(
        "speaker_proposals",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("exhibit_id", sa.Uuid(), nullable=False),
        sa.Column("channel", sa.BigInteger(), nullable=False),
        sa.Column("job_id", sa.Uuid(), nullable=True),
        sa.Column("networks", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("heard", sa.LargeBinary(), nullable=True),
        sa.Column("steps", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("speakers", sa.BigInteger(), nullable=False),
        sa.Column("named", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["exhibit_id"],
            ["exhibits.id"],
            name=op.f("fk_speaker_proposals_exhibit_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("fk_speaker_proposals_job_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_speaker_proposals")),
        sa.UniqueConstraint(
            "exhibit_id", "channel", name=op.f("uq_speaker_proposals_exhibit_id_channel")
        ),
    )
    for column in ("origin", "second_voice"):
        op.add_column("marking_versions", sa.Column(column, sa.JSON(none_as_null=True)))
    for table, column, kind, default in (
        ("comparisons", "alarming", sa.Boolean(), sa.false()),
        ("speakers", "control", sa.Boolean(), sa.false()),
        ("marking_versions", "one_voice", sa.Text(), ""),
        ("neural_models", "role", sa.Text(), "embedding"),
    ):
        op.add_column(table, sa.Column(column, kind, nullable=False, server_default=default))
