"""Wrong types, objects that fight back, and reference counts."""

import contextlib
import gc
import sys
import threading

import anystream as a
import pytest
from anystream import Event, Stream
from rig import LONG, run_python


class Impostor:
    """Passes isinstance for one of our types."""

    def __init__(self, kind):
        self.kind = kind

    @property
    def __class__(self):
        return self.kind


def timed(**options):
    return a.measure(print, **{"stream": Stream("cpu")} | options)


# For each kind of parameter, the calls that have one, and what is wrong there besides NEVER_RIGHT.
NEVER_RIGHT = [object(), {1: 2}, 1j, Impostor(Stream), Impostor(Event)]
PARAMETERS = {
    "device": (
        [Stream, Event, a.current_stream, a.synchronize]
        + [lambda x: Stream.from_handle(0, x), lambda x: Event.manual(1, x)]
        + [lambda x: Event.from_ipc_handle(x, b""), lambda x: a.from_dlpack_stream(None, x)]
        + [lambda x: a.from_array_interface_stream(1, x)],
        [1.0, True, b"cpu", Stream("cpu")],
    ),
    "stream or None": (
        [lambda x: Event().record(x), lambda x: Event().wait(x), lambda x: timed(stream=x)]
        + [a.dlpack_stream, a.array_interface_stream],
        [0, 4096, "cpu", Event(), Stream],
    ),
    "stream": ([Stream("cpu").wait_stream, a.set_stream, a.as_stream], [None, 0, "cpu", Event()]),
    "event": (
        [Stream("cpu").wait_event, Event().elapsed_time]
        + [lambda x: a.wait_any([Event(), x]), lambda x: a.wait_all([x])],
        [None, 0, Stream("cpu"), Event],
    ),
    "event or None": ([Stream("cpu").record_event], [0, Stream("cpu")]),
    "sequence": ([a.wait_any, a.wait_all, a.compare], [None, 0, Event(), "x"]),
    "seconds": (
        [Stream("cpu").synchronize, Event().synchronize, Event.manual]
        + [lambda x: Event().notify(print, timeout=x), lambda x: a.wait_any([Event()], x)]
        + [lambda x: a.wait_all([], x), lambda x: timed(budget=x), lambda x: timed(precision=x)]
        + [lambda x: a.do_bench(print, rep=[x])],
        ["1", b"1"],
    ),
    "integer": (
        [lambda x: Stream("cpu", priority=x), lambda x: Stream.from_handle(x, "cpu")]
        + [lambda x: timed(bytes=x), lambda x: timed(operations=x)]
        + [lambda x: timed(min_samples=x), lambda x: timed(max_samples=x)],
        [None, 1.0, "1"],
    ),
    "stream value": (
        [lambda x: a.from_dlpack_stream(x, "cpu"), a.from_array_interface_stream],
        [1.0, "1", True],
    ),
    "callable": (
        [Stream("cpu").call, Event().notify, a.measure, a.do_bench, lambda x: timed(set_up=x)],
        [0, "print"],
    ),
    "label": ([lambda x: Stream("cpu", label=x)], [0, b"x"]),
    "handle": ([lambda x: Event.from_ipc_handle("cpu", x)], [None, 0, "x" * 64]),
}


@pytest.mark.parametrize(
    ("call", "wrong"),
    [
        pytest.param(call, wrong, id=f"{kind} {number}")
        for kind, (calls, wrong) in PARAMETERS.items()
        for number, call in enumerate(calls)
    ],
)
def test_a_wrong_type_is_a_type_error_and_leaks_nothing(call, wrong):
    for value in NEVER_RIGHT + wrong:
        with pytest.raises(TypeError):
            call(value)
    probe = object()
    before = sys.getrefcount(probe)
    with contextlib.suppress(TypeError):
        call(probe)
    assert sys.getrefcount(probe) == before


def test_wrong_counts_and_names_of_arguments():
    stream, event = Stream("cpu"), Event()
    methods = [
        getattr(owner, name)
        for owner in (stream, event, a._native)
        for name in dir(owner)
        if not name.startswith("_") and name != "Error" and callable(getattr(owner, name))
    ]
    for method in methods:
        for arguments, keywords in ([None] * 4, {}), ([], {"unknown": 1}), ([None], {"x": 1}):
            with pytest.raises(TypeError):
                method(*arguments, **keywords)
    for method in stream.wait_event, stream.wait_stream, event.elapsed_time, a.Measurement:
        with pytest.raises(TypeError):
            method()


@pytest.mark.parametrize("kind", [Stream, Event, a.Measurement])
def test_no_object_can_be_made_empty_or_change_its_type(kind):
    with pytest.raises(TypeError):
        object.__new__(kind)
    with pytest.raises(TypeError):
        type("Sub", (Stream,), {"__slots__": ()})("cpu").__class__ = kind


class Meddler:
    """Runs `action` whenever it is converted."""

    def __init__(self, action):
        self.action = action

    def __index__(self):
        self.action()
        return 1

    def __float__(self):
        return float(self.__index__())

    def __bool__(self):
        return bool(self.__index__())


def test_an_exception_in_a_conversion_comes_through():
    meddler = Meddler(lambda: {}["mine"])
    for call in (
        *PARAMETERS["seconds"][0][:-1],
        lambda x: Stream("cpu", priority=x),
        lambda x: Event(enable_timing=x),
        lambda x: timed(cold_cache=x),
    ):
        with pytest.raises(KeyError, match="mine"):
            call(meddler)


def test_a_conversion_may_use_the_objects_of_its_call(stream):
    event = Event()
    event.synchronize(Meddler(lambda: event.record(stream)))
    assert event.device == stream.device
    events = [stream.record_event() for _ in range(10)]
    a.wait_all(events, Meddler(events.clear))
    assert events == []


def test_finalisers_may_use_the_api():
    made = []

    class Owner:
        def __del__(self):
            made.append(a.current_stream("cpu:1"))
            with contextlib.suppress(RuntimeError):
                Stream("nowhere")

        def __call__(self):
            raise KeyError("mine")

    Stream.from_handle(0, "cpu:1", owner=Owner())
    stream = Stream("cpu")
    stream.call(Owner())
    with pytest.raises(a.Error, match="mine"):
        stream.synchronize()
    assert [each.device for each in made] == ["cpu:1"] * 2 and made[0] is not made[1]


def test_an_exception_that_cannot_be_described():
    class Mute(Exception):
        def __str__(self):
            raise self

    def fail():
        raise Mute

    stream = Stream("cpu")
    stream.call(fail)
    with pytest.raises(a.Error, match="a Python exception"):
        stream.synchronize()


def test_a_long_chain_of_owners_is_freed():
    code = """
        import anystream
        stream = None
        for _ in range(300_000):
            stream = anystream.Stream.from_handle(0, "cpu", owner=stream)
        del stream
        print("freed")
    """
    assert run_python(code) == "freed"


def test_nothing_leaks(stream):
    class Sub(Stream):
        pass

    cpu, told, shared = Stream("cpu"), threading.Semaphore(0), Event(interprocess=True)
    shared.record(stream)

    def tell(error=None):
        told.release()

    def use_everything():
        start, end = (stream.record_event(Event(enable_timing=True)) for _ in range(2))
        with Sub(stream.device, label="x") as other:
            other.wait_stream(stream=stream)
            end.wait(other)
            Event().record()
            a.set_stream(Stream.from_handle(0, stream.device, owner=tell))
        a.wait_all([start, end]), a.wait_any([end], LONG), start.elapsed_time(end)
        repr(end), repr(other), other.device, hasattr(other, "__cuda_stream__"), shared.__reduce__()
        with contextlib.suppress(ValueError):
            start.elapsed_time(Event())
        cpu.call(tell)
        end.notify(tell)
        assert told.acquire(timeout=LONG) and told.acquire(timeout=LONG)

    def counts(rounds):
        for _ in range(rounds):
            use_everything()
        gc.collect()
        # From 3.12 these are immortal, and their counts mean nothing.
        mortal = (None, True, ValueError) if sys.version_info < (3, 12) else ()
        watched = Stream, Event, Sub, stream, cpu, tell, *mortal
        return [sys.getallocatedblocks(), *map(sys.getrefcount, watched)]

    # One leak in each round would show as 500.
    before, after = counts(100), counts(500)
    assert after == pytest.approx(before, abs=250, rel=0)
