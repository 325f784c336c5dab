"""Analyses, studies and reports."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "reports",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("case_id", sa.Uuid(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("identifier", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("analysis_ids", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("no_evaluation_reason", sa.Text(), nullable=False),
        sa.Column("background", sa.Text(), nullable=False),
        sa.Column("remarks", sa.Text(), nullable=False),
        sa.Column("amendment_reason", sa.Text(), nullable=False),
        sa.Column("sent_by_id", sa.Uuid(), nullable=True),
        sa.Column("sent_at", sa.DateTime(), nullable=True),
        sa.Column("reviewer_id", sa.Uuid(), nullable=True),
        sa.Column("facts_sha256", sa.Text(), nullable=True),
        sa.Column("logo_sha256", sa.String(length=64), nullable=True),
        sa.Column("issued_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_reports_case_id"),
        sa.ForeignKeyConstraint(["reviewer_id"], ["users.id"], name="fk_reports_reviewer_id"),
        sa.ForeignKeyConstraint(["sent_by_id"], ["users.id"], name="fk_reports_sent_by_id"),
        sa.PrimaryKeyConstraint("id", name="pk_reports"),
        sa.UniqueConstraint("case_id", "version", name="uq_reports_case_id_version"),
        sa.UniqueConstraint("identifier", name="uq_reports_identifier"),
    )
    op.create_index("ix_reports_reviewer_id", "reports", ["reviewer_id"])
    op.create_table(
        "report_documents",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("report_id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("content", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("pdf_sha256", sa.String(length=64), nullable=True),
        sa.ForeignKeyConstraint(
            ["report_id"], ["reports.id"], name="fk_report_documents_report_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_report_documents"),
        sa.UniqueConstraint("report_id", "name", name="uq_report_documents_report_id_name"),
    )
    op.create_table(
        "report_remarks",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("report_id", sa.Uuid(), nullable=False),
        sa.Column("author_id", sa.Uuid(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["users.id"], name="fk_report_remarks_author_id"),
        sa.ForeignKeyConstraint(["report_id"], ["reports.id"], name="fk_report_remarks_report_id"),
        sa.PrimaryKeyConstraint("id", name="pk_report_remarks"),
    )
    op.create_index("ix_report_remarks_report_id", "report_remarks", ["report_id"])
