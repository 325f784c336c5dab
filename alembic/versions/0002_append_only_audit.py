"""Start the audit chain, and make the database refuse to change its events."""

from alembic import op

revision = "0002"
down_revision = "0001"

REFUSAL = "'the audit trail is append-only'"


def upgrade() -> None:
    op.execute(f"INSERT INTO audit_head (id, number, hash) VALUES (1, 0, '{'0' * 64}')")
    if op.get_bind().dialect.name == "sqlite":
        for change in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER audit_events_no_{change} BEFORE {change} ON audit_events "
                f"BEGIN SELECT RAISE(ABORT, {REFUSAL}); END"
            )
    else:
        op.execute(
            "CREATE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN RAISE EXCEPTION {REFUSAL}; END $$"
        )
        op.execute(
            "CREATE TRIGGER audit_events_no_change BEFORE UPDATE OR DELETE OR TRUNCATE "
            "ON audit_events EXECUTE FUNCTION refuse_audit_change()"
        )
