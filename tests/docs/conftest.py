"""The samples run as a reader's would, on an installed library and Python package."""

import os
import site
import subprocess
import sys

import pytest
from pages import ROOT


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    options = [f"--prefix={folder}", "--libdir=lib", "--buildtype=plain"]
    subprocess.run(["meson", "setup", *options, folder / "build", ROOT], check=True)
    subprocess.run(["meson", "install", "--quiet", "-C", folder / "build"], check=True)
    return folder


@pytest.fixture
def shell(prefix, tmp_path):
    """shell(script) runs it in the test's own folder, and returns what it prints."""

    def first(variable, *folders):
        return {variable: ":".join(map(str, filter(None, [*folders, os.environ.get(variable)])))}

    environment = {
        **os.environ,
        **first("PATH", prefix / "bin", os.path.dirname(sys.executable)),
        **first("LD_LIBRARY_PATH", prefix / "lib"),
        **first("PKG_CONFIG_PATH", prefix / "lib/pkgconfig"),
        **first("CMAKE_PREFIX_PATH", prefix),
        "HOME": str(tmp_path),
        "PYTHONUSERBASE": site.getuserbase(),  # Meson may be there
    }

    def run(script):
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
