"""Events, and waiting for them."""

import multiprocessing
import pickle

import anystream
import pytest
from anystream import Event, Stream
from rig import BRIEF, LONG


def test_one_never_recorded_is_complete(stream):
    for event in Event(), Event(stream.device), Event(stream.device.type):
        assert (event.event_id, event.query(), event.synchronize(0)) == (0, True, None)
        stream.wait_event(event)
        event.wait(stream)
        assert anystream.wait_any([event]) == 0 and event.event_id == 0
    stream.synchronize(LONG)


def test_the_id_is_stable_and_unique(stream):
    event = stream.record_event()
    first = event.event_id
    event.record(stream=Stream(stream.device))
    assert 0 != first == event.event_id != stream.record_event().event_id
    assert repr(event) == f"<anystream.Event device={stream.device} event_id={first}>"


@pytest.mark.parametrize("chosen", [0, 1])
@pytest.mark.parametrize("by_backend", [False, True])
def test_the_first_record_gives_the_device(two_devices, chosen, by_backend):
    event = Event(two_devices[0][:-2] if by_backend else None)
    event.query(), event.synchronize(), anystream.wait_all([event]), repr(event)
    assert event.device.index is None
    event.record(Stream(two_devices[chosen]))
    assert event.device == two_devices[chosen]
    with pytest.raises(RuntimeError) as raised:
        event.record(Stream(two_devices[1 - chosen]))
    assert raised.value.status == "ANYS_ERROR_DEVICE_MISMATCH"


def test_record_defaults_to_the_current_stream(two_devices, gate):
    event = Event()
    with Stream(two_devices[1]) as stream:
        gate(stream)
        event.record()
    assert event.device == two_devices[1] and not event.query()


def test_the_backend_is_binding(gpu):
    with pytest.raises(RuntimeError, match="is for cpu"):
        Event("cpu").record(Stream(gpu))


@pytest.mark.parametrize("blocking", [False, True])
def test_a_timeout_leaves_it_usable(stream, gate, blocking):
    closed, event = gate(stream), stream.record_event(Event(blocking=blocking))
    for timeout in 0, BRIEF:
        with pytest.raises(TimeoutError) as raised:
            event.synchronize(timeout=timeout)
        assert raised.value.status == "ANYS_ERROR_TIMEOUT" and event.query() is False
    closed.signal()
    event.synchronize(float("inf"))
    assert event.query() is True


@pytest.mark.parametrize("timeout", [-1, float("nan")])
def test_a_timeout_is_from_zero_up(timeout):
    with pytest.raises(ValueError, match="timeout"):
        Event().synchronize(timeout)


def test_elapsed_time_raises_as_pytorch_does(stream, gate):
    start, end = Event(enable_timing=True), Event(enable_timing=True)
    with pytest.raises(ValueError, match="enable_timing=True"):
        start.elapsed_time(Event())
    with pytest.raises(ValueError, match="must be recorded"):
        start.elapsed_time(end)
    start.record(stream)
    start.synchronize()
    with pytest.raises(ValueError, match="enable_timing=True"):
        start.elapsed_time(stream.record_event())
    closed = gate(stream)
    end.record(stream)
    with pytest.raises(RuntimeError, match="must be completed"):
        start.elapsed_time(end)
    with pytest.raises(TimeoutError):
        end.synchronize(0.02)
    closed.signal()
    end.synchronize()
    assert 19 < start.elapsed_time(end_event=end) < LONG * 1000


def test_elapsed_time_across_devices(two_devices):
    start, end = (Stream(name).record_event(Event(enable_timing=True)) for name in two_devices)
    with pytest.raises(RuntimeError) as raised:
        start.elapsed_time(end)
    assert raised.value.status == "ANYS_ERROR_DEVICE_MISMATCH"


def test_manual_events(device):
    event = Event.manual(None, device)
    assert not event.query()
    event.signal()
    assert event.query()
    for wrong in event.signal, event.record, Event().signal:
        with pytest.raises(ValueError):
            wrong()
    with pytest.raises(anystream.Error, match="did not signal") as raised:
        Event.manual(BRIEF, device).synchronize()
    assert raised.value.status == "ANYS_ERROR_EXPIRED"


def test_wait_any_and_all(stream, gate):
    streams = [stream, Stream("cpu:1")]
    gates, events = [gate(each) for each in streams], [each.record_event() for each in streams]
    with pytest.raises(TimeoutError):
        anystream.wait_any(events, BRIEF)
    gates[1].signal()
    assert anystream.wait_any(iter(events)) == 1
    with pytest.raises(TimeoutError):
        anystream.wait_all(events, timeout=BRIEF)
    gates[0].signal()
    anystream.wait_all(events)
    assert events[0].query()


def test_waiting_for_no_events():
    assert anystream.wait_all([]) is None
    with pytest.raises(ValueError):
        anystream.wait_any([])


def test_only_interprocess_events_leave_the_process(stream):
    with pytest.raises(TypeError, match="interprocess=True"):
        pickle.dumps(stream.record_event())
    with pytest.raises(RuntimeError, match="interprocess=True"):
        stream.record_event().ipc_handle()
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        with pytest.raises(TypeError):
            pickle.dumps(stream, protocol)
    with pytest.raises(NotImplementedError):
        Event(stream.device, interprocess=True, enable_timing=True)


@pytest.mark.parametrize("handle", [b"", b"short", bytes(64), bytes(1000)])
def test_a_damaged_handle_is_refused(device, handle):
    with pytest.raises(ValueError):
        Event.from_ipc_handle(device, handle)


def watch(pipe):
    event = pipe.recv()
    pipe.send((str(event.device), event.query()))
    event.synchronize(LONG)
    pipe.send(event.query())


def test_a_pickled_event_works_in_another_process(stream, gate):
    spawning = multiprocessing.get_context("spawn")
    ours, theirs = spawning.Pipe()
    child = spawning.Process(target=watch, args=(theirs,), daemon=True)
    child.start()
    theirs.close()
    event = Event(stream.device, interprocess=True)
    closed = gate(stream)
    event.record(stream)
    ours.send(event)
    assert ours.recv() == (stream.device, False)
    closed.signal()
    assert ours.recv() is True
    child.join(LONG)
    assert child.exitcode == 0


def test_a_signal_can_carry_a_failure(stream):
    closed = Event.manual(LONG, stream.device)
    stream.wait_event(closed)
    with pytest.raises(TypeError, match="an exception or None"):
        closed.signal("no input")
    assert not closed.query()
    closed.signal(error=KeyError("no input"))
    with pytest.raises(anystream.Error, match="KeyError: 'no input'") as raised:
        stream.synchronize()
    assert raised.value.status == "ANYS_ERROR_USER"


def test_wait_any_says_which_event_failed(device):
    pending, failed = (Event.manual(LONG, device) for _ in range(2))
    failed.signal(OSError("gone"))
    with pytest.raises(anystream.Error, match="ANYS_ERROR_USER") as raised:
        anystream.wait_any([pending, failed])
    assert raised.value.index == 1
