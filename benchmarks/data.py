"""Where the benchmarks find the test data."""

import os
from pathlib import Path

SHARED = Path(os.environ.get("VOICECASE_TEST_DATA", "../shared")).resolve()
SPEECH = SHARED / "speech"

AS_RECORDED = {"questioned_condition_id": "as-recorded", "known_condition_id": "as-recorded"}
"""For an analysis's plan, where the time to infer conditions is not what is measured."""
