"""The timeline and the list of what is unfinished, from Python. tests/trace has the rest."""

import json
import os
import subprocess
import sys
import textwrap
import threading

import anystream
import pytest
from anystream import Event, Stream
from rig import BRIEF, LONG, names_in, run_python


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.json"


def test_a_block_is_traced_and_nothing_else(path, stream, filler):
    fill = filler(64)
    with stream:
        fill()
        with anystream.trace(path), stream.range('a "step"\n'), stream.range("é"):
            fill()
            stream.synchronize()
        fill()
    assert names_in(path, "range", "fill") == ['a "step"\n', "é", "fill"]


def test_an_exception_ends_the_range_and_the_trace(path, stream):
    with pytest.raises(KeyError), anystream.trace(path), stream.range("step"):
        raise KeyError
    with pytest.raises(ValueError, match="range"):
        stream.range_end()
    with anystream.trace(os.fsencode(path)):
        pass


def test_a_flush_writes_what_has_finished(path, stream):
    anystream.start_trace(path=str(path))
    try:
        stream.range_begin("step")
        stream.range_end()
        stream.synchronize()
        anystream.flush_trace()
        assert names_in(path, "range") == ["step"]
    finally:
        anystream.stop_trace()


def test_mistakes_are_named(path, stream):
    with pytest.raises(OSError, match="No such file") as raised, anystream.trace(path / "x"):
        pytest.fail("the block ran")
    assert raised.value.status == "ANYS_ERROR_IO"
    with anystream.trace(path), pytest.raises(ValueError, match="running"):
        anystream.start_trace(path)
    for name, error in (None, TypeError), ("a\0b", ValueError), ("x" * 256, ValueError):
        with pytest.raises(error), stream.range(name):
            pytest.fail("the block ran")
    with pytest.raises(TypeError):
        anystream.start_trace(None)


def test_each_wait_is_one_span(path, stream, gate):
    closed = gate(stream)
    event = stream.record_event()
    opener = threading.Timer(0.3, closed.signal)  # long enough for several checks for Ctrl-C
    with anystream.trace(path):
        with pytest.raises(TimeoutError):
            event.synchronize(BRIEF)
        opener.start()
        event.synchronize()
        event.synchronize()
        stream.synchronize(LONG)
    opener.join()
    expected = [f"synchronize event {event.event_id}"] * 3 + [f"synchronize stream {hash(stream)}"]
    assert names_in(path, "blocked") == expected


def test_a_wait_for_a_failed_event_is_one_span(path, device):
    expired = Event.manual(BRIEF, device)
    with anystream.trace(path):
        for _ in range(2):
            with pytest.raises(anystream.Error, match="did not signal"):
                expired.synchronize()
    assert len(names_in(path, "blocked")) == 2


def test_what_is_unfinished_is_listed(device, gate):
    first, second = Stream(device, label="loader é"), Stream(device, label="trainer")
    closed = gate(first)
    second.wait_stream(first)
    text = anystream.unfinished()
    assert "loader é" in text and "trainer" in text and f"event {closed.event_id}" in text
    closed.signal()
    second.synchronize()
    assert "trainer" not in anystream.unfinished()


@pytest.mark.parametrize("early", [True, False], ids=["imported first", "imported by the worker"])
@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_a_workers_last_moments_are_written(tmp_path, path, method, early):
    code = f"""
        {"import anystream" * early}
        def work():
            import anystream
            stream = anystream.Stream("cpu")
            with stream.range("last"):
                pass
            stream.synchronize()

        if __name__ == "__main__":
            {'anystream.Stream("cpu")' * early}
            import multiprocessing
            worker = multiprocessing.get_context("{method}").Process(target=work)
            worker.start()
            worker.join()
    """
    (tmp_path / "program.py").write_text(textwrap.dedent(code))
    environment = os.environ | {"ANYS_TRACE": str(path)}
    subprocess.run([sys.executable, tmp_path / "program.py"], env=environment, check=True)
    found = [
        name for each in tmp_path.glob("*.json") for name in names_in(each, "range", "blocked")
    ]
    assert sorted(name.split()[0] for name in found) == ["last", "synchronize"]


def test_importing_alone_starts_no_trace(path):
    run_python("import multiprocessing.util, anystream", ANYS_TRACE=str(path))
    assert not path.exists()


def test_the_command_traces_python(path):
    code = "import anystream as a; s = a.Stream('cpu', label='x'); s.call(int); s.synchronize()"
    command = ["-m", "anystream", "trace", "--json", "-o", path, sys.executable, "-c", code]
    (timeline,) = json.loads(subprocess.check_output([sys.executable, *command]))["timelines"]
    assert [stream["operations"] for stream in timeline["streams"]] == [1]
