"""Builds the interface with the package, so that an installed wheel needs no Node."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NEEDS_NODE = (
    "Building voicecase from source needs Node.js (20.19+, or 22.12 and later) with npm, {found}. "
    "Install it from https://nodejs.org, or install voicecase from a built wheel."
)


class InterfaceHook(BuildHookInterface):  # type: ignore[type-arg]
    scratch: tempfile.TemporaryDirectory[str] | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        source = root / "frontend"
        if version == "editable":  # which serves frontend/dist and alembic/ where they are
            if not (source / "dist" / "index.html").exists():
                build_interface(source)
            return
        # A copy is built, so that nothing stale in the checkout reaches the wheel.
        self.scratch = tempfile.TemporaryDirectory()
        copy = Path(self.scratch.name) / "frontend"
        shutil.copytree(source, copy, ignore=shutil.ignore_patterns("node_modules", "dist"))
        build_interface(copy)
        build_data["force_include"][str(copy / "dist")] = "voicecase/interface"
        build_data["force_include"][str(root / "alembic")] = "voicecase/migrations"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            self.scratch.cleanup()


def build_interface(folder: Path) -> None:
    node, npm = shutil.which("node"), shutil.which("npm")
    if not (node and npm):
        raise SystemExit(NEEDS_NODE.format(found="which was not found"))
    found = subprocess.check_output([node, "--version"], text=True).strip()
    release = tuple(map(int, found.removeprefix("v").split(".")[:2]))
    if not ((20, 19) <= release < (21, 0) or release >= (22, 12)):
        raise SystemExit(NEEDS_NODE.format(found=f"but {found} is installed"))
    for arguments in (["ci", "--include=dev", "--prefer-offline"], ["run", "build"]):
        if subprocess.run([npm, *arguments], cwd=folder).returncode:
            raise SystemExit(f"The interface was not built: `npm {' '.join(arguments)}` failed.")
