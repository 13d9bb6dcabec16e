"""Streams, devices and the current stream."""

import threading
from concurrent.futures import ThreadPoolExecutor

import anystream
import pytest
from anystream import Event, Stream, current_stream
from rig import BRIEF, LONG, run_python


def on_new_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result(LONG)


def test_attributes(device):
    stream = Stream(device, label="100%s é")
    assert stream.device == device and (stream.device.type, stream.device.index) == (device[:-2], 0)
    assert (stream.device_index, stream.device_type) == (0, int(device != "cpu:0"))
    assert (stream.label, stream.priority, stream.is_capturing()) == ("100%s é", 0, False)
    assert repr(stream) == f"<anystream.Stream device={device} id={hash(stream)} label=100%s é>"
    assert stream.stream_id == (hash(stream) if device == "cpu:0" else stream.native_handle)


def test_priority_is_clamped(gpu):
    assert -100 < Stream(gpu, priority=-(2**40)).priority < 0
    assert Stream(gpu, priority=2**40).priority == 0


def test_live_streams_are_distinct(device):
    streams = [Stream(device) for _ in range(100)]
    assert len(set(streams)) == len({each.native_handle for each in streams}) == 100


def test_objects_of_one_stream_are_equal(stream):
    again = Stream.from_handle(stream.native_handle, stream.device)
    assert again == stream and hash(again) == hash(stream) and not again != stream  # noqa: SIM202
    assert stream != Stream(stream.device) and stream != stream.native_handle


@pytest.mark.parametrize("handle", [0, 1])
def test_handles_0_and_1_are_the_default_stream(device, handle):
    default = Stream.from_handle(handle, device)
    assert default == on_new_thread(lambda: current_stream(device))
    assert default.native_handle == 0


@pytest.mark.parametrize("handle", [-1, 2**64])
def test_numbers_that_are_no_handle(handle):
    with pytest.raises(ValueError, match="no stream's handle"):
        Stream.from_handle(handle, "cpu")


@pytest.mark.parametrize("name", ["", "cpu:", "cpu:-1", "cpu:2", "nowhere", "cuda:999", 999, -1])
def test_a_bad_device_is_a_runtime_error(name):
    with pytest.raises(RuntimeError):
        Stream(name)


def test_a_name_is_not_cut_at_a_nul():
    with pytest.raises(ValueError, match="null"):
        Stream("cpu\0:7")


def test_the_environment_names_the_default_device():
    code = "import anystream as a; print(a.Stream().device, a.Stream(0).device, a.Event().device)"
    assert run_python(code, ANYS_DEVICE="CPU:1") == "cpu:1 cpu:0 cpu"


@pytest.mark.parametrize("how", ["wait_stream", "wait_event", "wait", "wait on the current"])
def test_a_stream_waits_for_another(stream, gate, how):
    waiter, closed = Stream(stream.device), gate(stream)
    if how == "wait_stream":
        waiter.wait_stream(stream)
    elif how == "wait_event":
        waiter.wait_event(event=stream.record_event())
    elif how == "wait":
        stream.record_event().wait(waiter)
    else:
        with waiter:
            stream.record_event().wait()
    with pytest.raises(TimeoutError):
        waiter.synchronize(timeout=BRIEF)
    assert waiter.query() is False
    closed.signal()
    waiter.synchronize()
    assert waiter.query() is True


def test_a_gpu_waits_for_the_cpu(gpu):
    cpu, waiter, go = Stream("cpu"), Stream(gpu), threading.Event()
    cpu.call(lambda: go.wait(LONG))
    waiter.wait_stream(cpu)
    with pytest.raises(TimeoutError):
        waiter.synchronize(BRIEF)
    go.set()
    waiter.synchronize(LONG)


def test_synchronize_covers_the_device(stream, gate):
    opener = threading.Timer(BRIEF, gate(stream).signal)
    opener.start()
    anystream.synchronize(stream.device)
    assert stream.query()
    opener.join()


def test_blocks_nest_and_survive_exceptions(stream):
    before, inner = current_stream(stream.device), Stream(stream.device)
    with stream as entered:
        assert entered is stream and current_stream() == stream
        with pytest.raises(KeyError), inner, inner:
            assert current_stream(device=stream.device) == inner
            raise KeyError
        assert current_stream() == stream
        assert on_new_thread(lambda: current_stream(stream.device)) == before
    assert current_stream(stream.device) == before


def test_a_block_decides_the_device(two_devices):
    before, backend = Stream().device, two_devices[0][:-2]
    with Stream(two_devices[1]) as stream:
        assert Stream().device == Stream(backend).device == two_devices[1]
        assert current_stream() == current_stream(backend) == stream
        assert current_stream(two_devices[0]).native_handle == 0
    assert Stream().device == before


def test_blocks_on_two_devices_end_in_any_order(two_devices):
    first, second = (Stream(name).__enter__() for name in two_devices)
    first.__exit__(None, None, None)
    assert current_stream() == second
    second.__exit__(None, None, None)


def test_only_the_innermost_block_can_end(stream):
    with stream, Stream(stream.device) as inner:
        with pytest.raises(ValueError, match="innermost"):
            stream.__exit__(None, None, None)
        assert current_stream() == inner


def test_endless_nesting_is_refused(stream):
    def nest():
        with stream:
            nest()

    with pytest.raises(RecursionError):
        nest()
    assert current_stream(stream.device) != stream


def test_set_stream_lasts_until_its_block_ends(two_devices):
    def check():
        base, entered, replacement = (Stream(two_devices[1]) for _ in range(3))
        anystream.set_stream(base)
        assert current_stream() == base and Stream().device == two_devices[1]
        with entered:
            anystream.set_stream(replacement)
            assert current_stream() == replacement
        assert current_stream() == base

    on_new_thread(check)


def test_subclasses(device):
    class Named(Stream):
        def __init__(self, device):
            self.name = "mine"

    class Mark(Event):
        pass

    stream, mark = Named(device), Mark()
    assert stream.record_event(mark) is mark and stream.name == "mine"
    Stream(device).wait_stream(stream)
    mark.wait(stream)
    with stream:
        assert current_stream() == stream and type(current_stream()) is Stream
    assert type(Named.from_handle(0, device)) is Named
    assert type(Mark.manual(LONG, device)) is Mark
    del stream
    assert type(Stream(device)) is Stream


def test_devices_are_listed(device):
    every, backend = anystream.devices(), device.partition(":")[0]
    assert device in every and every[-2:] == ["cpu:0", "cpu:1"]
    assert anystream.devices(backend.upper()) == [each for each in every if each.type == backend]
    assert anystream.devices(backend="absent") == []
    with pytest.raises(ValueError):
        anystream.devices("cpu:x")


def test_a_device_tells_its_capabilities(stream):
    assert {"timing", "kernels"} <= stream.device.capabilities
    assert ("capture" in stream.device.capabilities) == (stream.device.type == "cuda")
