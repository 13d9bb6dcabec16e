"""`anystream trace` around a program."""

import fcntl
import json
import os
import re
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest
from playing import (
    COMMAND,
    PATIENCE,
    PLAYER,
    SOME_WORK,
    files,
    play,
    read_until,
    run,
    running,
    wait_until_written,
)
from timeline import Timeline

HUNG = [*SOME_WORK, "gate g", "wait a g", "pid hung", "sync a"]
TWO_PROGRAMS = ["sh", "-c", '"$@"; "$@"', "sh", PLAYER, *SOME_WORK]


def trace(*arguments, **options):
    return run(COMMAND, "trace", *arguments, **options)


def written(ended):
    return [(Path(t["file"]).name, t["pid"]) for t in json.loads(ended.stdout)["timelines"]]


def test_it_sums_up_a_run():
    steps = ["device cpu", "stream a upload", "stream b", "nap a", "follow b a", "fill b", "sync b"]
    ended = trace("--", PLAYER, *steps)
    assert (ended.returncode, ended.stderr, files()) == (0, "", ["anystream-trace.json"])
    assert Timeline("anystream-trace.json").lost == 0
    for part in "nap_ends", os.path.abspath(files()[0]), '"upload"', "Overlap", "wait for stream":
        assert part in ended.stdout


def test_json_is_alone_on_standard_output():
    ended = trace("--json", "-orun.json", PLAYER, "chdir /", *SOME_WORK, "nap a", "sync a")
    report = json.loads(ended.stdout)
    (stream,) = report["timelines"][0]["streams"]
    spans = Timeline("run.json").of("launch", "call")
    assert (report["exit_status"], stream["operations"]) == (0, 2) and "nap_ends" in ended.stderr
    assert stream["busy_us"] == pytest.approx(sum(s.end - s.start for s in spans) / 1000)


@pytest.mark.parametrize("separator", [["--"], []], ids=["separated", "not separated"])
def test_the_programs_words_are_its_own(separator):
    words = ["--help", "-h", "--json", "-o", "x.json", "--", "", "$(touch y); *", "a b"]
    ended = trace(*separator, "printf", "<%s>", *words)
    assert ended.stdout == "".join(f"<{word}>" for word in words) and files() == []


def test_input_and_the_exit_status_pass_through():
    ended = trace("sh", "-c", 'cat; "$0" "$@"; exit 42', PLAYER, *SOME_WORK, input="typed\n")
    assert ended.returncode == 42 and ended.stdout.startswith("typed\n")
    assert "Overlap" in ended.stdout and files() == ["anystream-trace.json"]


def test_the_status_survives_an_ignored_sigchld():
    ignoring = lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # noqa: E731
    assert trace("sh", "-c", "exit 3", preexec_fn=ignoring).returncode == 3


@pytest.mark.parametrize("program, status", [("no-such-program", 127), ("/", 126)])
def test_a_program_that_cannot_run(program, status):
    ended = trace(program)
    assert (ended.returncode, ended.stdout, files()) == (status, "", [])
    assert ended.stderr.startswith(f'anystream: cannot run "{program}"')
    assert ended.stderr.count("\n") == 1


def test_an_earlier_runs_files_are_not_reported():
    assert len(written(trace("--json", "-o", "run.json", *TWO_PROGRAMS))) == 2
    before = {name: Path(name).read_bytes() for name in files()}
    ended = trace("-o", "run.json", "true")
    assert (ended.returncode, ended.stdout) == (0, "")
    assert "never used anystream" in ended.stderr and "an earlier run's" in ended.stderr
    assert {name: Path(name).read_bytes() for name in files()} == before
    assert len(written(trace("--json", "-o", "run.json", PLAYER, *SOME_WORK))) == 1


@pytest.mark.parametrize("name", ["run.json", "run", ".run", "a [*].b.json"])
def test_every_process_of_a_script_keeps_its_file(name):
    ended = trace("--json", "-o", name, *TWO_PROGRAMS)
    (first, first_pid), (second, second_pid) = written(ended)
    assert first == name and f".{second_pid}" in second and first_pid != second_pid
    assert files() == sorted([first, second])


def test_a_file_left_empty_is_no_failure():
    ended = trace(
        "--json", "-o", "run.json", "sh", "-c", 'touch run.1.json; "$@"', "sh", PLAYER, *SOME_WORK
    )
    assert (ended.returncode, len(written(ended))) == (0, 1)


def test_the_program_itself_gets_the_named_file():
    ended = trace("--json", "-o", "run.json", PLAYER, "fork", *SOME_WORK, "join", *SOME_WORK)
    (first, _), (second, child) = written(ended)
    assert (first, second) == ("run.json", f"run.{child}.json")
    assert f"child {child}" in ended.stderr


@pytest.mark.parametrize(
    "path, cause", [("no/such.json", "No such file"), (".", "not a regular file")]
)
def test_a_bad_path_is_refused_before_the_run(path, cause):
    ended = trace("-o", path, "touch", "ran")
    assert (ended.returncode, files()) == (1, []) and cause in ended.stderr


def test_a_file_in_use_is_refused():
    with running(PLAYER, *SOME_WORK, "pid ready", "pause", trace="run.json") as other:
        read_until(other, "ready")
        ended = trace("-o", "run.json", "true")
    assert ended.returncode == 1 and "another process is tracing to run.json" in ended.stderr


def test_a_crash_is_summed_up_and_passed_on():
    ended = trace(PLAYER, *SOME_WORK, "flush", f"raise {signal.SIGSEGV.value}")
    assert ended.returncode == -signal.SIGSEGV
    assert "Segmentation fault" in ended.stderr and "Overlap" in ended.stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=str)
def test_a_signal_goes_to_the_program_and_the_hang_shows(number):
    default = lambda: signal.signal(number, signal.SIG_DFL)  # noqa: E731
    with running(COMMAND, "trace", PLAYER, *HUNG, preexec_fn=default) as command:
        wait_until_written("*.json", "wait for event")
        command.send_signal(number)
        output = command.communicate(timeout=PATIENCE)[0]
    assert command.returncode == -number
    assert "wait for event" in output.partition("Unfinished")[2]


def test_a_hang_lasts_until_the_program_ends():
    with running(COMMAND, "trace", PLAYER, *HUNG) as command:
        wait_until_written("*.json", "wait for event")
        time.sleep(1.1)
        command.terminate()
        output = command.communicate(timeout=PATIENCE)[0]
    assert re.search(r"\d s .*wait for event", output.partition("Unfinished")[2])


def test_ctrl_c_reaches_the_program_once():
    counting = """if True:
        import signal
        awaited = {signal.SIGINT, signal.SIGTERM}
        signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
        print("ready 1", flush=True)
        while signal.sigwait(awaited) == signal.SIGINT:
            print("interrupted 1", flush=True)
    """
    keyboard, terminal = os.openpty()
    with running(
        *[COMMAND, "trace", sys.executable, "-c", counting],
        stdin=terminal,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    ) as command:
        read_until(command, "ready")
        # Stopped, it can only pass the signal on after the program has taken the terminal's.
        command.send_signal(signal.SIGSTOP)
        os.waitpid(command.pid, os.WUNTRACED)
        os.write(keyboard, b"\x03")
        read_until(command, "interrupted")
        command.send_signal(signal.SIGCONT)
        command.terminate()
        assert (command.stdout.read(), command.wait()) == ("", 0)


def test_it_reads_a_file_of_the_librarys():
    play(*SOME_WORK)
    assert "Overlap: none" in trace("run.json", check=True).stdout


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "name a program to run"),
        (["--"], "name a program to run"),
        (["--read"], "name a file to read"),
        (["-o"], "-o needs a value"),
        (["-o", "", "true"], "-o needs a file's name"),
        (["--jsno", "true"], 'does not take "--jsno"'),
        (["-o", "a.json", "b.json"], "-o is for running a program"),
    ],
    ids=str,
)
def test_a_mistake_is_explained(arguments, message):
    ended = trace(*arguments)
    assert (ended.returncode, ended.stdout, files()) == (2, "", [])
    assert message in ended.stderr and "usage: anystream trace" in ended.stderr


def test_help():
    assert "--output FILE" in trace("--json", "--help", check=True).stdout
