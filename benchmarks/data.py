"""Where the benchmarks find the test data."""

import os
from pathlib import Path

SHARED = Path(os.environ.get("VOICECASE_TEST_DATA", "../shared")).resolve()
SPEECH = SHARED / "speech"
