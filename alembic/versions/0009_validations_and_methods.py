"""Validations and comparisons become rows of their own, and methods can hold validations.

An analysis's setup and its one validation take the analysis's id, so reports keep their numbers.
"""

import re
from typing import Any
from uuid import UUID, uuid4

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

SIDES = ("questioned", "known")
JSON = sa.JSON(none_as_null=True)
NAMES = re.compile(r"The questioned speaker \((.*)\) and the known speaker \((.*)\) are the", re.S)
MOVED = (
    "amounts",
    "validation",
    "verdict",
    "cllr",
    "system_sha256",
    "trials_sha256",
    "obstacles",
    "accepted_by_id",
    "accepted_at",
    "acceptance_reason",
)


def upgrade() -> None:
    _create_tables()
    for column in (
        sa.Column("setup_id", sa.Uuid()),
        sa.Column("method_id", sa.Uuid()),
        sa.Column("rounds", sa.BigInteger()),
        sa.Column("aim", JSON),
        sa.Column("grouped", sa.Boolean()),
    ):
        op.add_column("analyses", column)
    for column in (
        *(sa.Column(side, JSON) for side in SIDES),
        sa.Column("pools", sa.Boolean()),
        sa.Column("part_of", sa.BigInteger()),
        sa.Column("validation_id", sa.Uuid()),
        *(sa.Column(name, sa.Double()) for name in ("questioned_s", "known_s", "expected")),
        sa.Column("settled_at", sa.DateTime()),
    ):
        op.add_column("comparisons", column)
    _move_rows()
    op.drop_table("analysis_exhibits")
    op.drop_table("analysis_assets")
    with op.batch_alter_table("analyses") as analyses:
        for name in ("system_sha256", "trials_sha256"):
            analyses.drop_index(f"ix_analyses_{name}")
        analyses.drop_constraint("fk_analyses_accepted_by_id", type_="foreignkey")
        for name in MOVED:
            analyses.drop_column(name)
        analyses.alter_column("method", new_column_name="summary")
        for name in ("setup_id", "rounds", "grouped"):
            analyses.alter_column(name, nullable=False)
        for name, table in (("setup_id", "validation_setups"), ("method_id", "methods")):
            analyses.create_index(f"ix_analyses_{name}", [name])
            analyses.create_foreign_key(f"fk_analyses_{name}", table, [name], ["id"])
    with op.batch_alter_table("comparisons") as comparisons:
        for name in (*SIDES, "pools"):
            comparisons.alter_column(name, nullable=False)
        comparisons.create_index("ix_comparisons_validation_id", ["validation_id"])
        name = "fk_comparisons_validation_id"
        comparisons.create_foreign_key(name, "validations", ["validation_id"], ["id"])


def _needed(name: str, kind: Any, *more: Any, index: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, nullable=False, index=index)


def _refers(name: str, table: str, *, index: bool = False) -> sa.Column[Any]:
    return _needed(name, sa.Uuid(), sa.ForeignKey(f"{table}.id"), index=index)


def _signed(deed: str) -> list[sa.Column[Any]]:
    by = sa.Column(f"{deed}_by_id", sa.Uuid(), sa.ForeignKey("users.id"))
    return [by, sa.Column(f"{deed}_at", sa.DateTime())]


def _create(name: str, *parts: Any) -> None:
    key = sa.Column("id", sa.Uuid(), primary_key=True)
    op.create_table(name, key, _needed("created_at", sa.DateTime()), *parts)


def _create_tables() -> None:
    _create("validation_setups", _needed("settings", JSON))
    _create(
        "validation_assets",
        _refers("setup_id", "validation_setups", index=True),
        _needed("sha256", sa.String(64), index=True),
    )
    _create(
        "validations",
        _refers("setup_id", "validation_setups"),
        _needed("number", sa.BigInteger()),
        _needed("aim", JSON),
        _needed("result", JSON),
        _needed("verdict", sa.Text()),
        sa.Column("cllr", sa.Double()),
        _needed("superseded", sa.Boolean()),
        _needed("system_sha256", sa.String(64), index=True),
        _needed("trials_sha256", sa.String(64), index=True),
        sa.UniqueConstraint("setup_id", "number"),
    )
    _create(
        "methods",
        _needed("name", sa.Text()),
        _needed("version", sa.BigInteger()),
        _needed("plan", JSON),
        _refers("setup_id", "validation_setups", index=True),
        _refers("built_by_id", "users"),
        sa.Column("job_id", sa.Uuid(), sa.ForeignKey("jobs.id", ondelete="SET NULL")),
        sa.Column("failure", sa.Text()),
        *_signed("approved"),
        _needed("approval_note", sa.Text()),
        *_signed("retired"),
        _needed("retirement_note", sa.Text()),
        sa.UniqueConstraint("name", "version"),
    )
    _create(
        "analysis_markings",
        _refers("analysis_id", "analyses", index=True),
        _refers("marking_id", "markings", index=True),
        _needed("sha256", sa.String(64), index=True),
        sa.Column("peaks", sa.LargeBinary()),
        sa.Column("contours", sa.LargeBinary()),
    )
    _create(
        "analysis_validations",
        _refers("analysis_id", "analyses"),
        _refers("validation_id", "validations", index=True),
        _needed("number", sa.BigInteger()),
        sa.Column("fits", JSON),
        *_signed("accepted"),
        _needed("acceptance_reason", sa.Text()),
        sa.Column("compared_at", sa.DateTime()),
        sa.UniqueConstraint("analysis_id", "number"),
    )


def _move_rows() -> None:
    (metadata := sa.MetaData()).reflect(op.get_bind())
    for table in metadata.tables.values():
        for column in table.columns:  # SQLite does not say which columns hold ids
            if column.name == "id" or column.name.endswith("_id"):
                column.type = sa.Uuid()
    for key in op.get_bind().scalars(sa.select(metadata.tables["analyses"].c.id)).all():
        _move_analysis(metadata, key)
    op.execute(
        "INSERT INTO validation_assets (id, created_at, setup_id, sha256) "
        "SELECT id, created_at, analysis_id, sha256 FROM analysis_assets"
    )
    same = "id, created_at, analysis_id, sha256, peaks, contours"
    op.execute(
        f"INSERT INTO analysis_markings (marking_id, {same}) "
        f"SELECT exhibit_id, {same} FROM analysis_exhibits"
    )
    op.execute(
        "UPDATE population_selections SET owner_kind = 'validation' WHERE owner_kind = 'analysis'"
    )


def _stored(value: Any) -> dict[str, Any]:
    return {"format": 1, "value": value}


def _move_analysis(metadata: sa.MetaData, key: UUID) -> None:
    run, tables = op.get_bind().execute, metadata.tables
    analyses, comparisons = tables["analyses"], tables["comparisons"]
    old = run(analyses.select().filter_by(id=key)).one()
    inputs, own = _inputs(old.inputs), {"id": key, "created_at": old.created_at}
    settings = {
        n: old.inputs[n] for n in ("population", "selection", "match", "conditions", "systems")
    }
    settings["sharing"] = old.inputs["plan"].get("sharing", "unknown")
    run(tables["validation_setups"].insert().values(**own, settings=_stored(settings)))
    compared = run(comparisons.select().filter_by(analysis_id=key)).all()
    if validated := old.verdict is not None:
        run(tables["validations"].insert().values(**own, **_validation(old, inputs)))
        acceptance = {
            n: getattr(old, n) for n in ("accepted_by_id", "accepted_at", "acceptance_reason")
        }
        acceptance["compared_at"] = compared[0].created_at if compared else None
        use = {"analysis_id": key, "validation_id": key, "number": 1}
        run(tables["analysis_validations"].insert().values(**own, **use, **acceptance))
    changes = {"inputs": _stored(inputs), "setup_id": key, "grouped": validated}
    run(analyses.update().filter_by(id=key).values(**changes, rounds=int(validated)))
    by_place = {row.place: row for row in compared}
    for place, voice in enumerate(inputs["voices"]["questioned"]):
        pair = {"questioned": voice, "known": inputs["voices"]["known"][0], "pools": False}
        pair["validation_id"] = key if validated else None
        if row := by_place.get(place):
            pair |= {"settled_at": row.created_at, **_seconds(row.result)}
            run(comparisons.update().filter_by(id=row.id).values(pair))
        else:
            run(
                comparisons.insert().values(
                    own | pair | {"id": uuid4(), "analysis_id": key, "place": place}
                )
            )


def _inputs(old: dict[str, Any]) -> dict[str, Any]:
    """Its known exhibits were all the one suspect's, and were combined."""
    found = NAMES.match(re.sub("[\u2066\u2069]", "", old["propositions"]["same_speaker"]))
    names = dict(zip(SIDES, found.groups() if found else ("", ""), strict=True))
    markings = [each | {"speaker": names[each["side"]]} for each in old["exhibits"]]
    questioned, known = ([[n] for n, m in enumerate(markings) if m["side"] == s] for s in SIDES)
    voices = [questioned] if old["plan"]["pooled"] else [[each] for each in questioned]
    return {
        "plan": old["plan"],
        "relevant_population": old["propositions"]["relevant_population"],
        "marking_ids": [each.pop("exhibit_id") for each in markings],
        "markings": markings,
        "suspects": True,
        "voices": {"questioned": voices, "known": [known]},
        "unlike": old.get("unlike", []),
    }


def _validation(old: sa.Row[Any], inputs: dict[str, Any]) -> dict[str, Any]:
    aim = {
        "like": {s: [[m] for m in inputs["markings"] if m["side"] == s] for s in SIDES},
        "amounts": old.amounts or {},
        "combined": {side: len(inputs["voices"][side][0]) for side in SIDES},
    }
    superseded = "fits" not in old.validation
    obstacles = {"pair_misfits": old.obstacles} if superseded and old.obstacles else {}
    return {
        "setup_id": old.id,
        "number": 1,
        "aim": _stored(aim),
        "result": _stored(old.validation | obstacles),
        "superseded": superseded,
        **{n: getattr(old, n) for n in ("verdict", "cllr", "system_sha256", "trials_sha256")},
    }


def _seconds(result: dict[str, Any] | None) -> dict[str, float | None]:
    def used(exhibit: dict[str, Any]) -> float:
        return max((a["used"] for a in exhibit["amounts"] if a["unit"] == "seconds"), default=0)

    exhibits = result["value"]["exhibits"] if result else []
    return {f"{s}_s": sum(used(e) for e in exhibits if e["side"] == s) or None for s in SIDES}
