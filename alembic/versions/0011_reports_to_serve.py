"""Authors, templates, pictures and signing keys, and who made an imported marking."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    _table("signing_keys", sa.Column("private_key", sa.LargeBinary(), nullable=False))
    _table(
        "report_templates",
        sa.Column("family_id", sa.Uuid(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("text", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.Column("saved_by_id", sa.Uuid(), nullable=False),
        sa.ForeignKeyConstraint(
            ["saved_by_id"], ["users.id"], name=op.f("fk_report_templates_saved_by_id")
        ),
        sa.UniqueConstraint(
            "family_id", "version", name=op.f("uq_report_templates_family_id_version")
        ),
    )
    _table(
        "report_pictures",
        sa.Column("case_id", sa.Uuid(), nullable=False),
        sa.Column("sha256", sa.String(64), nullable=False),
        sa.Column("width_px", sa.BigInteger(), nullable=False),
        sa.Column("height_px", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name=op.f("fk_report_pictures_case_id")),
        sa.UniqueConstraint("case_id", "sha256", name=op.f("uq_report_pictures_case_id_sha256")),
    )
    texts = [("laboratory", "address"), ("users", "qualifications")]
    for table, column in texts + [
        ("reports", n) for n in ("digest", "judgement", "customer", "request")
    ]:
        op.add_column(table, sa.Column(column, sa.Text(), nullable=False, server_default=""))
    for table, column in (
        ("cases", "earlier_workers"),
        ("marking_versions", "imported"),
        ("reports", "own_sections"),
    ):
        op.add_column(table, sa.Column(column, sa.JSON(none_as_null=True)))
    with op.batch_alter_table("reports") as reports:
        reports.add_column(
            sa.Column("edited_revision", sa.BigInteger(), nullable=False, server_default="1")
        )
        reports.add_column(sa.Column("received_on", sa.Date()))
        reports.add_column(sa.Column("template_id", sa.Uuid()))
        reports.add_column(sa.Column("replaced_by", sa.Text()))
        reports.add_column(sa.Column("author_id", sa.Uuid()))
        reports.create_foreign_key(op.f("fk_reports_author_id"), "users", ["author_id"], ["id"])
    op.execute(
        "UPDATE reports SET edited_revision = revision, replaced_by = (SELECT later.identifier "
        "FROM reports AS later WHERE later.case_id = reports.case_id "
        "AND later.version = reports.version + 1 AND later.state = 'issued')"
    )


def _table(name: str, *parts: sa.schema.SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        *parts,
        sa.PrimaryKeyConstraint("id", name=op.f(f"pk_{name}")),
    )
