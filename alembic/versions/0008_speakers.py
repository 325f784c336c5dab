"""Speakers, and a marking for each speaker in an exhibit. What was a marking is now its version."""

from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

KEPT = (
    "id, created_at, version, channel, speech, noise, tokens, marked_s, quality, made_by_id, "
    "checked_by_id, checked_at"
)


def upgrade() -> None:
    _add_speakers()
    _move_versions()
    _add_markings()
    with op.batch_alter_table("marking_versions") as versions:
        name = "fk_marking_versions_marking_id"
        versions.create_foreign_key(name, "markings", ["marking_id"], ["id"], ondelete="CASCADE")
    op.add_column("exhibits", sa.Column("session", sa.Text()))
    op.execute("UPDATE exhibits SET session = ''")
    with op.batch_alter_table("exhibits") as exhibits:
        exhibits.alter_column("session", nullable=False)
        exhibits.alter_column("survey", new_column_name="inspection")
        exhibits.drop_column("side")
        exhibits.drop_column("marking_version")
    with op.batch_alter_table("cases") as cases:
        cases.drop_column("questioned_speaker")
        cases.drop_column("known_speaker")


def _add_speakers() -> None:
    speakers = op.create_table(
        "speakers",
        sa.Column("id", sa.Uuid(), primary_key=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("case_id", sa.Uuid(), sa.ForeignKey("cases.id"), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("side", sa.Text(), nullable=False),
        sa.UniqueConstraint("case_id", "number"),
    )
    query = sa.text(
        "SELECT id AS case_id, created_at, questioned_speaker, known_speaker FROM cases "
        "WHERE purged_at IS NULL"
    ).columns(case_id=sa.Uuid, created_at=sa.DateTime)
    rows = [
        {"id": uuid4(), "created_at": at, "case_id": key, "number": n, "name": name, "side": side}
        for key, at, *names in op.get_bind().execute(query).all()
        for n, side, name in zip((1, 2), ("questioned", "known"), names, strict=True)
    ]
    op.bulk_insert(speakers, rows)


def _move_versions() -> None:
    op.create_table(
        "marking_versions",
        sa.Column("id", sa.Uuid(), primary_key=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("marking_id", sa.Uuid(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("channel", sa.BigInteger(), nullable=False),
        *(sa.Column(name, sa.JSON(), nullable=False) for name in ("speech", "noise", "tokens")),
        sa.Column("marked_s", sa.Double(), nullable=False),
        sa.Column("quality", sa.JSON(), nullable=False),
        sa.Column("made_by_id", sa.Uuid(), sa.ForeignKey("users.id"), nullable=False),
        sa.Column("checked_by_id", sa.Uuid(), sa.ForeignKey("users.id")),
        sa.Column("checked_at", sa.DateTime()),
        sa.UniqueConstraint("marking_id", "version"),
    )
    op.execute(
        f"INSERT INTO marking_versions (marking_id, {KEPT}) SELECT exhibit_id, {KEPT} FROM markings"
    )
    op.drop_table("markings")


def _add_markings() -> None:
    op.create_table(
        "markings",
        sa.Column("id", sa.Uuid(), primary_key=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("exhibit_id", sa.Uuid(), sa.ForeignKey("exhibits.id"), nullable=False),
        sa.Column(
            "speaker_id", sa.Uuid(), sa.ForeignKey("speakers.id"), nullable=False, index=True
        ),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.UniqueConstraint("exhibit_id", "speaker_id"),
    )
    op.execute(
        "INSERT INTO markings (id, created_at, exhibit_id, speaker_id, version) "
        "SELECT e.id, e.created_at, e.id, s.id, e.marking_version FROM exhibits e "
        "JOIN speakers s ON s.case_id = e.case_id AND s.side = e.side"
    )
