"""Python code that the library runs: call, notify and await."""

import asyncio
import queue
import sys
import threading

import anystream
import pytest
from anystream import Event, Stream
from rig import BRIEF, LONG


def fail():
    raise KeyError("100%s of the shard")


def failed_event():
    stream = Stream("cpu")
    stream.call(fail)
    return stream.record_event()


def test_calls_run_in_stream_order(gate):
    stream, seen = Stream("cpu"), []
    closed = gate(stream)
    for number in range(2000):
        stream.call(lambda number=number: seen.append(number))
    assert seen == []
    closed.signal()
    stream.synchronize()
    assert seen == list(range(2000))


def test_a_gpu_refuses_calls(gpu):
    with pytest.raises(NotImplementedError, match="notify"):
        Stream(gpu).call(print)


def test_an_exception_fails_the_stream_until_it_is_cleared():
    stream = Stream("cpu")
    stream.call(fail)
    event = stream.record_event()
    waits = (lambda: anystream.wait_any([event]), lambda: anystream.wait_all([event]))
    for ask in stream.synchronize, stream.query, event.synchronize, event.query, *waits:
        with pytest.raises(anystream.Error, match=r"KeyError at .*:\d+: '100%s of") as raised:
            ask()
        assert raised.value.status == "ANYS_ERROR_USER"
    stream.clear_error()
    stream.synchronize()


def test_a_call_cannot_wait_for_its_own_stream():
    stream = Stream("cpu")
    stream.call(stream.synchronize)
    with pytest.raises(anystream.Error, match="own stream"):
        stream.synchronize(LONG)


def test_notify_runs_once_on_another_thread(stream, gate):
    closed, seen = gate(stream), queue.Queue()
    event = stream.record_event()
    event.notify(lambda error: seen.put((error, threading.get_ident())))
    event.notify(seen.put)
    with pytest.raises(queue.Empty):
        seen.get(timeout=BRIEF)
    closed.signal()
    error, thread = seen.get(timeout=LONG)
    assert error is None and thread != threading.get_ident()
    assert seen.get(timeout=LONG) is None and seen.empty()


def test_notify_gives_failures_and_timeouts(stream, gate):
    seen = queue.Queue()
    Event().notify(seen.put)
    assert seen.get(timeout=LONG) is None
    failed_event().notify(seen.put)
    assert "of the shard" in str(seen.get(timeout=LONG))
    gate(stream)
    stream.record_event().notify(seen.put, timeout=BRIEF)
    assert isinstance(seen.get(timeout=LONG), TimeoutError)


def test_an_exception_in_a_notification_is_reported(stream, monkeypatch):
    seen = queue.Queue()
    monkeypatch.setattr(sys, "unraisablehook", lambda report: seen.put(report.exc_type))
    stream.record_event().notify(lambda error: fail())
    assert seen.get(timeout=LONG) is KeyError
    stream.synchronize()


def test_a_notification_may_use_the_api(stream):
    seen = queue.Queue()

    def again(error):
        with Stream(stream.device) as other:
            other.wait_stream(stream)
            other.synchronize()
            other.record_event().notify(seen.put)

    stream.record_event().notify(again)
    assert seen.get(timeout=LONG) is None


def test_await_leaves_the_loop_running(stream, gate):
    async def main():
        closed, event = gate(stream), stream.record_event()
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(event, BRIEF)
        asyncio.get_running_loop().call_later(BRIEF, closed.signal)
        assert await asyncio.gather(event, stream.record_event(), Event()) == [None] * 3
        assert event.query()

    asyncio.run(main())


def test_await_raises_the_failure():
    async def main():
        await failed_event()

    with pytest.raises(anystream.Error, match="of the shard"):
        asyncio.run(main())


@pytest.mark.filterwarnings("error")
def test_an_event_may_outlast_its_loop(stream, gate):
    closed, event, done = gate(stream), stream.record_event(), threading.Event()

    async def main():
        await asyncio.wait_for(event, BRIEF)

    with pytest.raises(asyncio.TimeoutError):
        asyncio.run(main())
    event.notify(lambda error: done.set())
    closed.signal()
    assert done.wait(LONG)
