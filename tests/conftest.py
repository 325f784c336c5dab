import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.fixtures import OFFLINE

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

SEGMENTATION = (
    "https://huggingface.co/onnx-community/pyannote-segmentation-3.0/resolve/"
    "733a93b6473d019a773298e08cefa686894b1854/onnx/model.onnx"
)


@pytest.fixture(scope="session")
def shared():
    """The folder of real speech and reference data."""
    default = Path(__file__).parents[2] / "shared"
    folder = Path(os.environ.get("VOICECASE_TEST_DATA", default)).resolve()
    if not (folder / "speech").is_dir():
        pytest.skip("needs the test data: set VOICECASE_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def corpus(shared, tmp_path_factory):
    from tests.support.corpus import real_corpus

    return real_corpus(shared, tmp_path_factory.getbasetemp())


SLOW_FIXTURES = {"new_live", "chromium", "corpus", "postgres", "segmentation"}


def pytest_collection_modifyitems(items):
    """Files with slow tests go first, so that no worker is left with one at the end."""
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)


@pytest.fixture(scope="session")
def segmentation(request):
    """The segmentation network, which is downloaded once."""
    import httpx2

    path = request.config.cache.mkdir("networks") / "segmentation.onnx"
    if not path.exists():
        try:
            answer = httpx2.get(SEGMENTATION, follow_redirects=True, timeout=60).raise_for_status()
        except httpx2.HTTPError:
            pytest.skip(OFFLINE)
        path.with_suffix(f".{os.getpid()}").write_bytes(answer.content)
        path.with_suffix(f".{os.getpid()}").replace(path)
    return path
