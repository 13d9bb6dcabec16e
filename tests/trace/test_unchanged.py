"""Other suites pass while they are traced, so tracing changes no result and no order."""

import os
import subprocess
from pathlib import Path

import pytest
from playing import DEVICE
from timeline import Timeline

PARSED_BYTES = 200_000
SUITES = [suite.split("\t") for suite in os.environ["ANYS_TEST_SUITES"].splitlines()]


@pytest.mark.parametrize("command", SUITES, ids=lambda command: Path(command[0]).name)
def test_a_suite_passes_when_traced(command):
    environment = os.environ | {
        "ANYS_TRACE": os.path.abspath("run.json"),
        "ANYS_TEST_BACKEND": f"{DEVICE}:0",
    }
    ended = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr[-8000:]
    # A process that a case kills may have had no time for its first line.
    paths = [path for path in Path().glob("run*.json") if path.stat().st_size]
    for path in paths:
        os.truncate(path, min(path.stat().st_size, PARSED_BYTES))
    assert sum(len(Timeline(path, killed=True).spans) for path in paths) > 0
