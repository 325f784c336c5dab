"""The runs behind the findings in docs/studies.md.

sessions   the paper's systems on real speech, `mobile` against clean recordings
styles     the mismatch study on synthetic voices, with and without an effect of style

Usage: python benchmarks/study_findings.py sessions | styles
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from data import SPEECH

from voicecase.demo.population import write_population
from voicecase.demo.voices import Voices
from voicecase.engine.conditions.presets import PRESETS
from voicecase.formats.tables.manifest_marks import read_tokens
from voicecase.pipeline.inputs import manifest_recordings
from voicecase.pipeline.studies.run import conduct
from voicecase.pipeline.studies.settings import Study, parse_settings
from voicecase.pipeline.validation.split import split_speakers
from voicecase.pipeline.workspace import Workspace
from voicecase.reports.studies.document import study_finding
from voicecase.reports.studies.tables import results_csv
from voicecase.reports.studies.wording import with_interval

POPULATIONS = {0: 10, 1: 3, 2: 3}
"""How many to make for each strength of the effect."""


def sessions() -> None:
    labelled = [
        replace(each, tokens=read_tokens(grid))
        for each in manifest_recordings(SPEECH / "recordings.csv")
        if (grid := SPEECH / "phones" / f"{each.path.stem}.TextGrid").exists()
    ]
    others, test = (
        [each for each in labelled if each.attributes["subset"] == name]
        for name in ("train", "test")
    )
    train, development = split_speakers(others)
    settings = {
        "kind": "sessions",
        "systems": [{"name": name} for name in ("gmm-ubm", "formants", "nasals")],
        "case": {"questioned": {"condition": PRESETS["mobile"]}},
        "match": ["sex"],
    }
    result = conduct(Study(parse_settings(settings), train, test, development), Workspace()).result
    print(results_csv(result).decode(), study_finding(result).text)


def styles() -> None:
    settings = {
        "kind": "mismatch",
        "systems": [{"name": "gmm-ubm", "settings": {"max_gaussians": 16, "ubm_frames": 20_000}}],
        "case": {"questioned": {"value": "call"}, "known": {"value": "interview"}},
        "other": {"questioned": {"value": "chat"}, "known": {"value": "chat"}},
    }
    for effect, seed in ((e, seed) for e, count in POPULATIONS.items() for seed in range(count)):
        voices = Voices(seed=seed, style_effect=effect, sample_rate_hz=8000)
        with tempfile.TemporaryDirectory() as folder:
            manifests = (
                write_population(
                    Path(folder, f"{first}.csv"),
                    voices,
                    range(first, first + 60, 2),
                    styles=("call", "interview", "chat"),
                    duration_s=10,
                )
                for first in (0, 100)
            )
            train, test = map(manifest_recordings, manifests)
            result = conduct(Study(parse_settings(settings), train, test), Workspace()).result
        assert result.findings.kind == "mismatch"
        changes = "  ".join(map(with_interval, result.findings.differences.values()))
        print(
            f"effect {effect}, voices {seed}: {changes}  {study_finding(result).value}", flush=True
        )


if __name__ == "__main__":
    {"sessions": sessions, "styles": styles}[sys.argv[1]]()
