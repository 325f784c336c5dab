"""A released system.zip gives the ratios that it gave, however long the exhibit is."""

import json

import pytest
from typer.testing import CliRunner

from voicecase.cli.main import app


@pytest.mark.parametrize("call", ["short-call.wav", "long-call.wav"])
@pytest.mark.parametrize("system", ["ivector", "fused"])
def test_compare_gives_the_stored_ratio(stored, expected, system, call):
    questioned, known = stored / "exhibits" / call, stored / "exhibits/interview.flac"
    arguments = [
        *("compare", stored / f"systems/{system}.zip", questioned, known, "--json"),
        *("--questioned-marking", questioned.with_suffix(".txt")),
        *("--known-marking", known.with_suffix(".txt")),
    ]
    done = CliRunner().invoke(app, list(map(str, arguments)))
    assert done.exit_code == 0, done.output
    now, then = json.loads(done.stdout), expected["systems"][system][call]
    for key in ("log10_lr", "log10_lr_unbounded", "bounds"):
        assert now[key] == pytest.approx(then[key], abs=0.001), key
    assert now["scores"] == pytest.approx(then["scores"], abs=0.01)
