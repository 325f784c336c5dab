import json
import tarfile
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))


@pytest.fixture(scope="session", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def expected(release):
    return json.loads((release / "expected.json").read_text())


@pytest.fixture(scope="session")
def stored(release, tmp_path_factory):
    """The folder of what the release wrote. A test copies whatever it would change."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(release / "stored.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder
