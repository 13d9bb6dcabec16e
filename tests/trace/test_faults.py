"""A timeline when the program, its children or the disk misbehave."""

import os
import shutil
import signal
import stat
from pathlib import Path

import pytest
from playing import (
    DEVICE,
    PLAYER,
    SOME_WORK,
    files,
    numbers,
    play,
    read_until,
    run,
    run_player,
    running,
    wait_until_written,
)
from timeline import Timeline

IO_ERROR = 23
CPU_WORK = ["device cpu", "stream c", "fill c", "sync c"]
not_under_tsan = pytest.mark.skipif(
    "thread" in os.environ["ANYS_TEST_SANITIZER"], reason="TSan allows no threads after a fork"
)


def work_in(path):
    return [span.category for span in Timeline(path).of("launch", "copy", "fill")]


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGABRT, signal.SIGKILL], ids=str)
def test_what_was_flushed_survives_a_crash(number):
    ended = run_player(*SOME_WORK, "flush", f"raise {number.value}", trace="run.json")
    assert ended.returncode == -number
    assert len(Timeline("run.json", killed=True).of("launch")) == 1


def kill_while_hung():
    steps = ["stream b", "gate g", "wait a g", "launch a", "hang b", "await g"]
    with running(PLAYER, *SOME_WORK, *steps, trace="run.json"):
        wait_until_written("run.json", '"cat":"wait"', '"cat":"call"', "synchronize event")


def test_a_hang_shows_with_no_flush():
    kill_while_hung()
    unfinished = Timeline("run.json").unfinished
    assert sorted(span.category for span in unfinished) == ["blocked", "call", "wait"]


def test_perfetto_shows_a_hang(perfetto):
    kill_while_hung()
    assert sum(dur == -1 for *_, dur in perfetto("run.json").slices) == 3


def kill_while_busy():
    with running(PLAYER, *SOME_WORK, "repeat 1000000000 sync a", trace="run.json"):
        wait_until_written("run.json", '"cat":"launch"', '"cat":"blocked"')


def test_a_kill_at_full_speed_leaves_whole_lines():
    kill_while_busy()
    assert Timeline("run.json", killed=True).of("launch")


def test_perfetto_opens_a_torn_file(perfetto):
    play(*SOME_WORK, "launch a", "sync a")
    os.truncate("run.json", os.path.getsize("run.json") - 20)
    assert (
        sum(name == "empty" for _, name, *_ in perfetto("run.json").slices) == 4
    )  # two are the host's


def test_exiting_with_work_held_neither_hangs_nor_hides_it():
    play(*SOME_WORK, "gate g", "wait a g", "launch a")
    timeline = Timeline("run.json")
    assert len(timeline.of("launch")) == 1 and timeline.lost > 0


@not_under_tsan
def test_a_forked_child_has_its_own_file_beside_its_parents():
    child = play(*SOME_WORK, "fork", "chdir /proc", *CPU_WORK, "join", "copy a", "sync a")["child"]
    assert files() == [f"run.{child}.json", "run.json"]
    assert (work_in("run.json"), work_in(files()[0])) == (["launch", "copy"], ["fill"])
    assert Timeline(files()[0]).pid == child


@not_under_tsan
def test_a_child_that_does_nothing_leaves_no_file():
    play(*SOME_WORK, "fork", "join", "fork", "exec", "join")
    assert files() == ["run.json"] and work_in("run.json") == ["launch"]


def test_an_executed_child_has_its_own_file():
    child = play(*SOME_WORK, "fork", "exec", *CPU_WORK, "join")["child"]
    assert (work_in("run.json"), work_in(f"run.{child}.json")) == (["launch"], ["fill"])


def test_a_program_that_replaces_itself_keeps_both_timelines():
    play(*SOME_WORK, "flush", "exec", *CPU_WORK)
    assert sorted(map(work_in, files())) == [["fill"], ["launch"]]


def test_two_programs_do_not_share_a_file():
    with running(PLAYER, *SOME_WORK, "pid ready", "pause", trace="run.json") as first:
        read_until(first, "ready")
        second = play(*CPU_WORK, "pid second")["second"]
        assert play("try start run.json", trace="")["status"] == IO_ERROR
        first.stdin.close()
        assert first.wait() == 0
    assert (work_in("run.json"), work_in(f"run.{second}.json")) == (["launch"], ["fill"])


def carries_on(*steps, trace):
    """Returns the one message."""
    more = ["repeat 200 launch a", "sync a", "try flush"]
    ended = run_player(*SOME_WORK, "try flush", *steps, *more, *more, "pid survived", trace=trace)
    assert ended.returncode == 0 and "survived" in numbers(ended.stdout), ended.stderr
    (message,) = ended.stderr.splitlines()
    assert message.startswith("anystream: ") and trace in message
    return message


@pytest.mark.parametrize(
    "path, cause",
    [
        ("no/such/run.json", "No such file or directory"),
        ("/", "Is a directory"),
        ("/dev/full", "No space left on device"),
    ],
)
def test_a_bad_path_gives_one_message(path, cause):
    assert cause in carries_on(trace=path)


def test_a_file_that_cannot_grow_gives_one_message_and_stays_whole():
    assert "File too large" in carries_on("limit 20000", trace="run.json")
    assert Timeline("run.json").spans and os.path.getsize("run.json") <= 20000


def test_a_bad_path_is_the_callers_to_report():
    assert play("try start no/such.json", *SOME_WORK, trace="")["status"] == IO_ERROR


MANY = 150_000


def overflow():
    # A GPU's driver would block long before so much is queued behind a gate.
    steps = ["gate g", "wait c g", f"repeat {MANY} fill c", "signal g", "sync c", "flush"]
    play(*CPU_WORK, *steps, "copy c", "sync c")
    return Timeline("run.json")


@pytest.mark.skipif(DEVICE != "cpu", reason="the same as on cpu")
def test_lost_records_are_counted():
    timeline = overflow()
    assert 0 < MANY + 1 - len(timeline.of("fill")) <= timeline.lost
    assert len(timeline.of("copy")) == 1 and timeline.unfinished == []


def test_perfetto_shows_lost_records(perfetto):
    play(*SOME_WORK, "gate g", "wait a g", "launch a", "stop", "signal g")
    assert perfetto("run.json").counts[-1] == (Timeline("run.json").lost,) != (0,)


def test_the_variable_is_ignored_in_a_privileged_program():
    """Set-group-id is the same to the loader as set-user-id, and leaves the folders readable."""
    if os.environ["ANYS_TEST_SANITIZER"] != "none":
        pytest.skip("a sanitizer cannot read its own process when that is privileged")
    copy = Path(shutil.copy(os.environ["ANYS_TEST_STATIC_PLAYER"], "player")).resolve()
    steps, environment = ["secure", "open cpu", "stream a", "sync a"], {"ANYS_TRACE": "run.json"}
    run(copy, *steps, env=environment, check=True)
    os.remove("run.json")
    try:
        os.chown(copy, -1, max({*os.getgroups()} - {os.getgid()}, default=os.getgid() + 1))
        copy.chmod(0o700 | stat.S_IXGRP | stat.S_ISGID)
    except OSError as error:
        pytest.skip(f"cannot give a file to another group: {error.strerror}")
    if not numbers(run(copy, *steps, env=environment, check=True).stdout)["secure"]:
        pytest.skip("this file system or container ignores set-id bits")
    assert files() == ["player"]
