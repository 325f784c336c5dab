"""Python imports this on starting, if its folder is on PYTHONPATH."""

import tests.support.handlers  # noqa: F401
