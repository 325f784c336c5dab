"""Exhibits that share a name are numbered, and a proposed condition knows its channel."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"
NAMESAKES = (
    "SELECT count(*) FROM exhibits AS other "
    "WHERE other.case_id = exhibits.case_id AND other.name = exhibits.name"
)


def upgrade() -> None:
    op.add_column("conditions", sa.Column("exhibit_id", sa.Uuid()))
    op.add_column("conditions", sa.Column("channel", sa.BigInteger()))
    op.add_column(
        "exhibits", sa.Column("namesake", sa.BigInteger(), nullable=False, server_default="0")
    )
    op.execute(
        f"UPDATE exhibits SET namesake = ({NAMESAKES} AND (other.created_at, other.id) "
        f"<= (exhibits.created_at, exhibits.id)) WHERE ({NAMESAKES}) > 1"
    )
