"""Running the player and the command, whose paths Meson gives."""

import contextlib
import os
import subprocess
import time
from pathlib import Path

from timeline import Timeline

DEVICE = os.environ["ANYS_TEST_BACKEND"]
PLAYER = os.environ["ANYS_TEST_PLAYER"]
COMMAND = os.environ["ANYS_TEST_COMMAND"]
PATIENCE = 120  # seconds, for what is sure to happen
SOME_WORK = [f"device {DEVICE}", "stream a", "launch a", "sync a"]


def run(*command, **options):
    return subprocess.run(
        command, capture_output=True, text=True, errors="replace", timeout=PATIENCE, **options
    )


def run_player(*steps, trace=""):
    return run(PLAYER, *steps, env=os.environ | {"ANYS_TRACE": trace})


def numbers(output):
    """What the player printed: the ids of its streams and events by their letters, and so on."""
    return {name: int(number) for name, number in map(str.split, output.splitlines())}


def play(*steps, trace="run.json"):
    """Plays steps that must succeed quietly, and returns what was printed."""
    ended = run_player(*steps, trace=trace)
    assert (ended.returncode, ended.stderr) == (0, "")
    return numbers(ended.stdout)


def traced(*steps):
    """The timeline of the steps on the device, and what was printed."""
    printed = play(f"device {DEVICE}", *steps)
    timeline = Timeline("run.json")
    assert (timeline.lost, timeline.unfinished) == (0, [])
    return timeline, printed


@contextlib.contextmanager
def running(*command, trace="", **options):
    with subprocess.Popen(
        command,
        env=os.environ | {"ANYS_TRACE": trace},
        text=True,
        **{"stdin": subprocess.PIPE, "stdout": subprocess.PIPE} | options,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(process, name):
    for line in process.stdout:
        if line.split()[0] == name:
            return int(line.split()[1])
    raise AssertionError(f"it ended before printing {name}")


def wait_until_written(pattern, *texts):
    deadline = time.monotonic() + PATIENCE
    while not any(all(t in p.read_text() for t in texts) for p in Path().glob(pattern)):
        assert time.monotonic() < deadline, f"{texts} never came"
        time.sleep(0.01)


def files():
    return sorted(os.listdir())
