"""Give each typed JSON value its format number, and a sent report the state of its case."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

TYPED = {
    "laboratory": ["scale"],
    "population_recordings": ["quality"],
    "conditions": ["steps"],
    "studies": ["plan", "settings"],
    "report_documents": ["content"],
    "exhibits": ["survey"],
    "markings": ["quality"],
    "comparisons": ["result"],
    "analyses": ["lookalikes"],
}


def upgrade() -> None:
    for table, names in TYPED.items():
        for name in names:
            column = sa.column(name)
            text = sa.cast(column, sa.Text)
            value: sa.ColumnElement[object] = sa.type_coerce(
                sa.literal('{"format": 1, "value": ', sa.Text) + text + "}", sa.types.NullType()
            )
            if op.get_bind().dialect.name == "postgresql":
                value = sa.cast(value, sa.JSON)
            op.execute(sa.table(table, column).update().where(text != "null").values({name: value}))
    op.add_column("population_selection_members", sa.Column("fold", sa.BigInteger()))
    with op.batch_alter_table("reports") as reports:
        reports.add_column(sa.Column("case_state", sa.JSON(none_as_null=True)))
        reports.drop_column("facts_sha256")
