"""Builds the two libraries with Go, and puts them in the wheel."""

import platform
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Libraries(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if platform.system() != "Linux":
            raise OSError("the Python package is built only on Linux; elsewhere, use WSL, a container or the command")
        self._folder = tempfile.TemporaryDirectory()
        subprocess.run(["bash", "cmd/libedit/build.sh", self._folder.name], cwd=self.root, check=True)
        build_data["force_include"] |= {str(file): f"edit/{file.name}" for file in Path(self._folder.name).iterdir()}
        # ctypes ties the wheel to a platform, but to no version of Python.
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()
