"""The migrations and the built interface: inside an installed package, or live in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
_CHECKOUT = _PACKAGE.parents[1]
_INSTALLED = (_PACKAGE / "migrations").is_dir()

MIGRATIONS = _PACKAGE / "migrations" if _INSTALLED else _CHECKOUT / "alembic"
INTERFACE = _PACKAGE / "interface" if _INSTALLED else _CHECKOUT / "frontend" / "dist"
