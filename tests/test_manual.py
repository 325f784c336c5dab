"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from voicecase.pipeline.inputs import load_systems

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def example(language):
    page = (ROOT / "docs/command-line.md").read_text()
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


@pytest.fixture
def run(corpus, tmp_path):
    """Runs a command beside the files that the examples name."""
    for name, manifest in (("train", corpus.train), ("test", corpus.test)):
        text = manifest.read_text("utf-8-sig").replace("audio/", f"{manifest.parent}/audio/")
        (tmp_path / f"{name}.csv").write_text(text)
    everyone = (tmp_path / "train.csv").read_text() + text.split("\n", 1)[1]
    (tmp_path / "population.csv").write_text(everyone)
    for name, recording in zip(("questioned", "known"), corpus.outsiders, strict=False):
        shutil.copy(recording.path, tmp_path / f"{name}.wav")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "XDG_CACHE_HOME": str(tmp_path)}
    return lambda *command: subprocess.check_output(
        command, cwd=tmp_path, env=environment, text=True
    )


def test_the_settings(tmp_path):
    (tmp_path / "system.toml").write_text(example("toml"))
    [system], _ = load_systems([str(tmp_path / "system.toml")])
    assert (system.gaussians, system.cepstra.deltas, system.cepstra.filters) == (128, 1, 26)
    assert (system.calibration.kappa, system.calibration.balanced) == (1, False)


def test_the_commands(run):
    printed = run("bash", "-ec", example("sh"))
    assert "times as probable" in printed and '"cllr_min"' in printed


DOCSTRINGS = """
import doctest
validation.save_trials("trials.csv")
finder, runner = doctest.DocTestFinder(), doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
for name in vc.__all__:
    for test in finder.find(getattr(vc, name), globs={"vc": vc}):
        runner.run(test)
print(runner.tries, runner.failures)
"""


def test_the_python_example_and_those_in_the_docstrings(run):
    printed = run(sys.executable, "-c", example("python") + DOCSTRINGS)
    assert "Failed example" not in printed, printed
    cllr, log10_lr, tries, failures = map(float, printed.split())
    assert cllr < 1 and log10_lr > 0
    assert tries >= 8 and failures == 0


def test_importing_the_package_loads_no_library():
    code = "import sys, voicecase; print('numpy' in sys.modules, voicecase.Refusal.__name__)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False Refusal\n"


def test_the_first_releases_python_example_still_runs(run, corpus, tmp_path):
    """It uses the population as recorded, which lacks the echo of the first outsider's room."""
    for name, recording in zip(("questioned", "known"), corpus.outsiders[2:], strict=True):
        shutil.copy(recording.path, tmp_path / f"{name}.wav")
    code = (ROOT / "tests/released/0.1.0/example.txt").read_text()
    cllr, log10_lr = map(float, run(sys.executable, "-c", code).split())
    assert cllr < 1 and log10_lr > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", text.replace(" ", "-")) for text in headings]
