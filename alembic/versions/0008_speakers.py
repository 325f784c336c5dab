"""Speakers, and a marking for each speaker in an exhibit. What was a marking is now its version."""

from collections import defaultdict
from uuid import UUID, uuid4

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
    _tell_suspects_apart()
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


def _tell_suspects_apart() -> None:
    """Known exhibits stay one person's only where an analysis combined them.

    Those of the latest analysis keep the case's suspect. Others take their own analysis's name.
    """
    run, case_id = op.get_bind().execute, sa.column("case_id", sa.Uuid)
    key, at = sa.column("id", sa.Uuid), sa.column("created_at", sa.DateTime)
    known = defaultdict(list)
    query = sa.text(
        "SELECT case_id, id, name FROM exhibits WHERE side = 'known' ORDER BY created_at"
    )
    for case, exhibit, name in run(query.columns(case_id=sa.Uuid, id=sa.Uuid)).all():
        known[case].append(({exhibit}, f"the speaker in {name[-170:]}"))
    query = sa.text("SELECT case_id, inputs FROM analyses ORDER BY number")
    for case, inputs in run(query.columns(case_id=sa.Uuid, inputs=sa.JSON)).all():
        together = {
            UUID(each["exhibit_id"]) for each in inputs["exhibits"] if each["side"] == "known"
        }
        together = together.union(*(own for own, _ in known[case] if own & together))
        name = inputs["propositions"]["same_speaker"].rpartition(" and the known speaker (")[2]
        name = name.removesuffix(") are the same person.").strip("\u2066\u2069")
        known[case] = [(together, name), *(each for each in known[case] if not each[0] & together)]
    speakers = sa.table("speakers", key, at, case_id, *map(sa.column, ("number", "name", "side")))
    markings = sa.table("markings", sa.column("id", sa.Uuid), sa.column("speaker_id", sa.Uuid))
    for case, groups in known.items():
        own = run(speakers.select().where(case_id == case)).all()
        taken = {each.name.casefold() for each in own}
        for number, (exhibits, name) in enumerate(groups[1:], 3):
            name = f"{name} ({number - 1})" if name.casefold() in taken else name
            taken.add(name.casefold())
            new = {"id": uuid4(), "created_at": own[0].created_at, "case_id": case, "side": "known"}
            run(speakers.insert().values(**new, number=number, name=name))
            run(markings.update().where(markings.c.id.in_(exhibits)).values(speaker_id=new["id"]))
