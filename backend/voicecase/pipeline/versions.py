"""The versions of the software that a result depends on."""

import platform
from functools import cache
from importlib.metadata import version

_PACKAGES = ("voicecase", "numpy", "scipy", "soxr", "soundfile", "av", "onnxruntime")


@cache
def software_versions() -> dict[str, str]:
    """Of Python, voicecase and the libraries that compute results."""
    return {name: version(name) for name in _PACKAGES} | {"python": platform.python_version()}
