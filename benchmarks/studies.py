"""The thesis's 18 rows of settings in all three designs of a mismatch study, with an empty cache.

Like the case: the benchmark's two conditions. Unlike it: the same stretches of clean speech. Each
holds 786 training and 210 test recordings. Half of the test speakers rank a grid.

Usage: python benchmarks/studies.py BENCH [ROW ...]
"""

import resource
import sys
import time
from dataclasses import replace
from pathlib import Path

from data import SPEECH

from voicecase.engine.audio.segments import Segment
from voicecase.pipeline.inputs import manifest_recordings
from voicecase.pipeline.recording import SIDES, Recording
from voicecase.pipeline.studies.grids import THESIS_GRID
from voicecase.pipeline.studies.run import conduct
from voicecase.pipeline.studies.settings import Study, parse_settings
from voicecase.pipeline.validation.split import split_speakers
from voicecase.pipeline.workspace import Workspace
from voicecase.reports.studies.document import study_finding

QUESTIONED_S = 46
TARGET_MIN = 20


def with_clean_copies(manifest: Path, clean: dict[tuple[str, str], Recording]) -> list[Recording]:
    recordings = []
    for degraded in manifest_recordings(manifest):
        source = clean[degraded.speaker, degraded.session]
        end_s = min(QUESTIONED_S, float(source.attributes["seconds"]) - 0.1)
        copy = replace(
            source,
            name=f"{source.name} ({degraded.side})",
            side=degraded.side,
            regions=(Segment(0, end_s),) if degraded.side == "questioned" else None,
        )
        for each, quality in ((degraded, "degraded"), (copy, "clean")):
            recordings.append(replace(each, attributes={**each.attributes, "quality": quality}))
    return recordings


def main(bench: Path, rows: list[int]) -> None:
    start_s = time.perf_counter()
    clean = {(r.speaker, r.session): r for r in manifest_recordings(SPEECH / "recordings.csv")}
    train, tested = (with_clean_copies(bench / name, clean) for name in ("train.csv", "test.csv"))
    development, test = ([], tested) if len(rows) == 1 else split_speakers(tested, test_speakers=20)
    settings = {
        "kind": "mismatch",
        "systems": [{"name": "thesis"}],
        "grid": [THESIS_GRID[row - 1] for row in rows] or THESIS_GRID,
        "attribute": "quality",
        "case": {side: {"value": "degraded"} for side in SIDES},
        "other": {side: {"value": "clean"} for side in SIDES},
        "match": ["sex"],
    }
    result = conduct(Study(parse_settings(settings), train, test, development), Workspace()).result
    minutes, usage = (time.perf_counter() - start_s) / 60, resource.getrusage(resource.RUSAGE_SELF)

    assert result.findings.kind == "mismatch"
    print("row  matched  mismatched  mixed  ranked")
    for row in result.findings.rows:
        costs = "".join(f"{each.cllr:9.3f}" for each in row.designs.values())
        print(f"{row.number:3}{costs}  {row.refusal or row.rank or 1}")
    print(study_finding(result).text)
    print(
        f"{len(result.findings.rows)} of 18 rows: {minutes:.1f} minutes (target under "
        f"{TARGET_MIN} for all on 2 cores), {usage.ru_utime + usage.ru_stime:.0f} s of CPU "
        f"besides decoding, {usage.ru_maxrss / 2**20:.1f} GB"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), [int(row) for row in sys.argv[2:]])
