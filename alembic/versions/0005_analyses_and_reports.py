"""Analyses, studies and reports."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "analyses",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("case_id", sa.Uuid(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("started_by_id", sa.Uuid(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("inputs", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("job_id", sa.Uuid(), nullable=True),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("amounts", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("validation", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("verdict", sa.Text(), nullable=True),
        sa.Column("cllr", sa.Double(), nullable=True),
        sa.Column("system_sha256", sa.String(length=64), nullable=True),
        sa.Column("trials_sha256", sa.String(length=64), nullable=True),
        sa.Column("lookalikes", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("obstacles", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("accepted_by_id", sa.Uuid(), nullable=True),
        sa.Column("accepted_at", sa.DateTime(), nullable=True),
        sa.Column("acceptance_reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["accepted_by_id"], ["users.id"], name="fk_analyses_accepted_by_id"
        ),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_analyses_case_id"),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name="fk_analyses_job_id", ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(["started_by_id"], ["users.id"], name="fk_analyses_started_by_id"),
        sa.PrimaryKeyConstraint("id", name="pk_analyses"),
        sa.UniqueConstraint("case_id", "number", name="uq_analyses_case_id_number"),
    )
    op.create_index("ix_analyses_system_sha256", "analyses", ["system_sha256"])
    op.create_index("ix_analyses_trials_sha256", "analyses", ["trials_sha256"])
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
        "studies",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("population", sa.Text(), nullable=False),
        sa.Column("started_by_id", sa.Uuid(), nullable=False),
        sa.Column("plan", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("settings", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("selection", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("job_id", sa.Uuid(), nullable=True),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.Column("finding", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name="fk_studies_job_id", ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(["started_by_id"], ["users.id"], name="fk_studies_started_by_id"),
        sa.PrimaryKeyConstraint("id", name="pk_studies"),
    )
    op.create_table(
        "analysis_assets",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("analysis_id", sa.Uuid(), nullable=False),
        sa.Column("sha256", sa.String(length=64), nullable=False),
        sa.ForeignKeyConstraint(
            ["analysis_id"], ["analyses.id"], name="fk_analysis_assets_analysis_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_analysis_assets"),
    )
    op.create_index("ix_analysis_assets_analysis_id", "analysis_assets", ["analysis_id"])
    op.create_index("ix_analysis_assets_sha256", "analysis_assets", ["sha256"])
    op.create_table(
        "analysis_exhibits",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("analysis_id", sa.Uuid(), nullable=False),
        sa.Column("exhibit_id", sa.Uuid(), nullable=False),
        sa.Column("sha256", sa.String(length=64), nullable=False),
        sa.ForeignKeyConstraint(
            ["analysis_id"], ["analyses.id"], name="fk_analysis_exhibits_analysis_id"
        ),
        sa.ForeignKeyConstraint(
            ["exhibit_id"], ["exhibits.id"], name="fk_analysis_exhibits_exhibit_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_analysis_exhibits"),
    )
    op.create_index("ix_analysis_exhibits_analysis_id", "analysis_exhibits", ["analysis_id"])
    op.create_index("ix_analysis_exhibits_exhibit_id", "analysis_exhibits", ["exhibit_id"])
    op.create_index("ix_analysis_exhibits_sha256", "analysis_exhibits", ["sha256"])
    op.create_table(
        "comparisons",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("analysis_id", sa.Uuid(), nullable=False),
        sa.Column("place", sa.BigInteger(), nullable=False),
        sa.Column("log10_lr", sa.Double(), nullable=True),
        sa.Column("result", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("refusal", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["analysis_id"], ["analyses.id"], name="fk_comparisons_analysis_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_comparisons"),
        sa.UniqueConstraint("analysis_id", "place", name="uq_comparisons_analysis_id_place"),
    )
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
    op.create_table(
        "study_files",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("study_id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("sha256", sa.String(length=64), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], name="fk_study_files_study_id"),
        sa.PrimaryKeyConstraint("id", name="pk_study_files"),
    )
    op.create_index("ix_study_files_sha256", "study_files", ["sha256"])
    op.create_index("ix_study_files_study_id", "study_files", ["study_id"])
