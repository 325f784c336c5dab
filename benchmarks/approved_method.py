"""With an approved method: one pair, and 200 calls against 5 suspects, on a real server and worker.

Usage: python benchmarks/approved_method.py [CALLS]

The method is built on 70 speakers, as recorded. The exhibits are other speakers': calls of 30 s,
and interviews of 60 s. None has been measured before.
Times run from the request to the results' table.
"""

import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

import soundfile
from data import AS_RECORDED, SPEECH
from served_laboratory import DETAILS, Laboratory, call, running, served

from voicecase.app.analyses.tables import Analysis
from voicecase.app.validations.running import system_of
from voicecase.engine.run import Run
from voicecase.formats.files import file_sha256
from voicecase.formats.tables.manifest import read_manifest
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.speech.exhibits import exhibit_speech
from voicecase.pipeline.workspace import Workspace

SUSPECTS, CALL_S, INTERVIEW_S = 5, 30, 60


def cut_exhibits(folder: Path, calls: int, population: set[str]) -> tuple[list[Path], list[Path]]:
    """The calls, and the interviews, of speakers outside the population."""
    paths: list[Path] = []
    outside = [r for r in read_manifest(SPEECH / "recordings.csv") if r.speaker not in population]
    for start_s, row in product((0, INTERVIEW_S, INTERVIEW_S + CALL_S), reversed(outside)):
        if len(paths) == calls + SUSPECTS + 2:
            break
        seconds = INTERVIEW_S if len(paths) <= SUSPECTS else CALL_S
        samples, rate_hz = soundfile.read(row.path, 16000 * seconds, 16000 * start_s)
        if len(samples) == rate_hz * seconds:
            paths.append(folder / f"{row.path.stem}-{start_s}.wav")
            soundfile.write(paths[-1], samples, rate_hz)
    return paths[SUSPECTS + 1 :], paths[: SUSPECTS + 1]


def approved_method(lab: Laboratory) -> str:
    plan: dict[str, Any] = {
        "name": "Calls",
        "scope": "Read speech",
        "population_id": lab.plan["population_id"],
    }
    plan |= {"questioned_speech": {"least_s": 12, "most_s": 20}, **AS_RECORDED}
    plan |= {"known_speech": {"least_s": 35, "most_s": 35}}
    lab.wait_for(method := call(lab.client, "POST", "/methods", json=plan))
    _, reviewer = lab.person("reviewer", "reviewer")
    call(reviewer, "POST", f"/methods/{method['id']}/approval", json={"note": "For timing."})
    return method["id"]


def timed_case(lab: Laboratory, method_id: str, calls: list[Path], known: list[Path]) -> str:
    """Gives the analysis's id."""
    opened = call(lab.client, "POST", "/cases", json=DETAILS | {"reference": uuid4().hex})
    case = f"/cases/{opened['id']}"
    plan: dict[str, Any] = {"method_id": method_id, "questioned": [], "known": []}
    for side, path in [*(("questioned", p) for p in calls), *(("known", p) for p in known)]:
        form = {"data": {"side": side}, "files": {"file": (path.name, path.read_bytes())}}
        lab.wait_for(exhibit := call(lab.client, "POST", f"{case}/exhibits", **form), 0.02)
        call(lab.client, "POST", f"{case}/exhibits/{exhibit['id']}/confirm")
        plan[side].append(exhibit["id"])
    started = time.perf_counter()
    lab.wait_for(analysis := call(lab.client, "POST", f"{case}/analyses", json=plan), 0.05)
    call(lab.client, "GET", f"{case}/analyses/{analysis['id']}")
    rows = call(lab.client, "GET", f"{case}/analyses/{analysis['id']}/comparisons")["rows"]
    rated = sum(row["lr"] is not None for row in rows)
    print(f"{len(calls)} against {len(known)}: {time.perf_counter() - started:.1f} s, {rated} LRs")
    return analysis["id"]


def time_floor(lab: Laboratory, analysis_id: str, paths: list[Path]) -> None:
    """Decoding each file and representing it whole, with no check of fit or of copies."""
    with lab.site.transaction() as db:
        sha256 = db.get_one(Analysis, UUID(analysis_id)).uses[0].validation.system_sha256
    [trained], started = system_of(lab.site, sha256).trained, time.perf_counter()

    def represent(path: Path) -> None:
        speech = exhibit_speech(Recording(path.name, path, file_sha256(path)))
        trained.represent_pieces([trained.system.measure(speech, for_training=False)], Run(1))

    with Workspace().running() as run:
        list(run.map(represent, paths))
    print(f"Decoding and representing each once: {time.perf_counter() - started:.1f} s")


def main(count: int) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        served(70, []) as lab,
        running(lab.site, "worker"),
    ):
        calls, known = cut_exhibits(Path(folder), count, lab.speakers)
        method_id = approved_method(lab)
        timed_case(lab, method_id, calls[:1], known[:1])
        time_floor(lab, timed_case(lab, method_id, calls[1:], known[1:]), calls[1:] + known[1:])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
