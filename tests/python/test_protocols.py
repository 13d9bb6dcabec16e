"""Other libraries' streams, and each protocol's own numbers for the default streams."""

import enum
import gc
import types
import weakref
from concurrent.futures import ThreadPoolExecutor

import anystream
import pytest
from anystream import Event, Stream, as_stream, current_stream
from rig import BRIEF, LONG, ForeignStream, require

REAL = "a real handle"


def speaking(answer, **attributes):
    return types.SimpleNamespace(__cuda_stream__=lambda: answer, **attributes)


def expect_stream(convert, backend, value, expected):
    """`expected` is a native handle, None for no stream, or an exception's type."""
    real = Stream(require(f"{backend}:0"))
    value, expected = (real.native_handle if each == REAL else each for each in (value, expected))
    if expected is ValueError:
        with pytest.raises(ValueError):
            convert(value, real.device)
    elif expected is None:
        assert convert(value, real.device) is None
    else:
        assert convert(value, real.device) == Stream.from_handle(expected, real.device)


def table(**rows):
    values = None, -1, 0, 1, 2, REAL, -2
    return [(name, *pair) for name, row in rows.items() for pair in zip(values, row, strict=True)]


@pytest.mark.parametrize(
    ("backend", "value", "expected"),
    table(
        cpu=(None, *[ValueError] * 6),
        cuda=(0, None, ValueError, 0, 2, REAL, ValueError),
        hip=(0, None, 0, ValueError, ValueError, REAL, ValueError),
    ),
)
def test_from_dlpack(backend, value, expected):
    expect_stream(anystream.from_dlpack_stream, backend, value, expected)


@pytest.mark.parametrize(
    ("backend", "value", "expected"),
    table(cuda=(None, ValueError, ValueError, 0, 2, REAL, ValueError)),
)
def test_from_the_array_interface(backend, value, expected):
    expect_stream(anystream.from_array_interface_stream, backend, value, expected)


@pytest.mark.parametrize(("handle", "expected"), [(0, 1), (1, 1), (2, 2)])
def test_cuda_default_streams_going_out(gpu, handle, expected):
    stream = Stream.from_handle(handle, gpu)
    assert anystream.dlpack_stream(stream) == anystream.array_interface_stream(stream) == expected
    assert stream.__cuda_stream__() == (0, 2 if handle == 2 else 0)
    assert as_stream(speaking((0, handle))) == stream


def test_real_cuda_streams_going_out(gpu):
    with Stream(gpu) as stream:
        assert anystream.dlpack_stream() == anystream.array_interface_stream() > 2
        assert stream.__cuda_stream__() == (0, anystream.dlpack_stream())
        assert anystream.dlpack_stream() == stream.native_handle


def test_rocm_streams_going_out():
    stream = Stream(require("hip:0"))
    assert anystream.dlpack_stream(stream) == stream.native_handle > 2
    assert anystream.dlpack_stream(Stream.from_handle(0, "hip:0")) == 0
    with pytest.raises(ValueError, match="per-thread"):
        anystream.dlpack_stream(Stream.from_handle(2, "hip:0"))
    assert not hasattr(stream, "__cuda_stream__")


def test_cpu_streams_going_out():
    stream = Stream("cpu")
    assert anystream.dlpack_stream(stream) is None and not hasattr(stream, "__cuda_stream__")
    with pytest.raises(NotImplementedError, match="cpu:0"):
        anystream.array_interface_stream(stream)


def test_a_foreign_stream_serves_wherever_ours_does(gpu, gate):
    foreign, ours, event = ForeignStream(), Stream(gpu), Event()
    assert as_stream(foreign).native_handle == anystream.dlpack_stream(foreign) == foreign.handle
    closed, follower = gate(ours), Stream(gpu)
    ours.record_event().wait(foreign)
    event.record(foreign)
    follower.wait_stream(foreign)
    with pytest.raises(TimeoutError):
        anystream.wait_any([event, follower.record_event()], BRIEF)
    closed.signal()
    follower.synchronize(LONG)


def test_forms_of_the_cuda_stream_protocol(gpu):
    default = Stream.from_handle(0, gpu)
    assert as_stream(types.SimpleNamespace(__cuda_stream__=(0, 0))) == default
    assert as_stream(speaking((0, enum.IntEnum("Handle", "LEGACY").LEGACY))) == default
    with pytest.raises(NotImplementedError, match="version 1"):
        as_stream(speaking((1, 0)))
    with pytest.raises(ValueError):
        as_stream(speaking((0, -1)))


@pytest.mark.parametrize("answer", [None, 0, (0,), [0, 0], (0, None), (0, "4096"), (0, 4096.0)])
def test_malformed_answers(answer):
    with pytest.raises(TypeError):
        as_stream(speaking(answer))


def test_a_foreign_stream_may_name_its_device():
    stream = Stream(require("cuda:1"))
    assert as_stream(speaking(stream.__cuda_stream__(), device_id=1)) == stream


@pytest.mark.parametrize("how", ["wrapped", "set", "entered", "seen as current"])
def test_an_owner_lives_as_long_as_its_handle_can_be_reached(gpu, how):
    def check():
        foreign, ours = ForeignStream(), None
        alive = weakref.ref(foreign)
        if how == "wrapped":
            ours = as_stream(foreign)
        elif how == "set":
            anystream.set_stream(foreign)
        elif how == "entered":
            as_stream(foreign).__enter__()
        else:
            with as_stream(foreign):
                ours = current_stream()
        del foreign
        assert alive()
        (ours or current_stream()).synchronize()
        if how == "set":
            anystream.set_stream(Stream(gpu))
        elif how == "entered":
            current_stream().__exit__(None, None, None)
        del ours
        assert not alive()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(check).result(LONG)


def test_an_owner_may_hold_our_stream(gpu):
    foreign = ForeignStream()
    foreign.ours, alive = as_stream(foreign), weakref.ref(foreign)
    del foreign
    gc.collect()
    assert not alive()
