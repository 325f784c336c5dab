"""Python imports this on starting, if its folder is on PYTHONPATH."""

import tests.support.handlers  # noqa: F401
from tests.support.pauses import allow_pauses

allow_pauses()
