"""Each case runs on torch.Event and on ours, with the same expectations."""

import time

import anystream
import pytest
from torch_rig import KINDS, held, held_briefly, needs_cuda, torch

UNTIMED = "Both events must be created with argument 'enable_timing=True'"
UNRECORDED = "Both events must be recorded before calculating elapsed time"
INCOMPLETE = "Both events must be completed before calculating elapsed time"


@pytest.fixture(params=[torch, anystream], ids=["torch", "anystream"])
def api(request):
    return request.param


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture(
    params=[
        pytest.param((torch, "cuda"), id="torch-cuda", marks=needs_cuda),
        pytest.param((anystream, "cuda"), id="anystream-cuda", marks=needs_cuda),
        pytest.param((anystream, "cpu"), id="anystream-cpu"),
    ]
)
def make(request):
    """Makes streams and events that can be recorded, which PyTorch's cannot on the CPU."""
    api, kind = request.param

    class Maker:
        def stream(self):
            return api.Stream(kind)

        def event(self, timing=False):
            return api.Event(kind, enable_timing=timing)

    return Maker()


def test_a_new_event_is_complete_and_has_no_id(api, kind):
    event = api.Event(kind)
    assert event.event_id == 0
    assert (event.device.type, event.device.index) == (kind, None)
    assert event.query() is True
    assert event.synchronize() is None


def test_waiting_for_a_new_event_does_nothing(api, kind):
    event, stream = api.Event(kind), api.Stream(kind)
    assert event.wait(stream) is None
    assert stream.wait_event(event) is None
    assert event.event_id == 0


@pytest.mark.parametrize("timing", [(False, False), (True, False), (False, True), (True, True)])
def test_timing_is_checked_before_recording(api, kind, timing):
    start, end = (api.Event(kind, enable_timing=each) for each in timing)
    with pytest.raises(ValueError, match=UNRECORDED if all(timing) else UNTIMED):
        start.elapsed_time(end)


def test_the_first_record_gives_a_lasting_id_and_a_device(make):
    stream, first, second = make.stream(), make.event(), make.event()
    assert first.record(stream) is None
    assert stream.record_event(second) is second
    known = first.event_id
    assert 0 != known != second.event_id != 0
    assert first.device.index == 0
    first.record(make.stream())
    first.synchronize()
    assert first.event_id == known


def test_query_is_false_until_the_record_is_reached(make):
    stream, event = make.stream(), make.event()
    with held(stream):
        event.record(stream)
        assert event.query() is False
        assert stream.query() is False
    assert event.query() is True
    assert stream.query() is True


def test_synchronize_returns_once_the_record_is_reached(make):
    stream, event = make.stream(), make.event()
    with held_briefly(stream) as freed:
        event.record(stream)
        assert event.synchronize() is None
        assert freed.is_set()
        assert event.query() is True


def test_record_uses_the_current_stream(make):
    stream, event = make.stream(), make.event()
    with held(stream), stream:
        event.record()
        assert event.query() is False


def test_a_query_sees_the_latest_record_and_a_wait_keeps_its_own(make):
    stopped, waiter, idle, event = make.stream(), make.stream(), make.stream(), make.event()
    with held(stopped):
        event.record(stopped)
        event.wait(waiter)
        event.record(idle)
        event.synchronize()
        assert event.query() is True
        assert waiter.query() is False
    waiter.synchronize()


@pytest.mark.parametrize("timing", [(False, False), (True, False), (False, True)])
def test_recorded_events_need_timing(make, timing):
    stream = make.stream()
    start, end = (stream.record_event(make.event(each)) for each in timing)
    stream.synchronize()
    with pytest.raises(ValueError, match=UNTIMED):
        start.elapsed_time(end)


def test_elapsed_time_needs_both_recorded_and_then_both_complete(make):
    stream, done, other = make.stream(), make.event(True), make.event(True)
    stream.record_event(done).synchronize()
    both_ways = [(done, other), (other, done)]
    for start, end in both_ways:
        with pytest.raises(ValueError, match=UNRECORDED):
            start.elapsed_time(end)
    with held(stream):
        other.record(stream)
        for start, end in both_ways:
            with pytest.raises(RuntimeError, match=INCOMPLETE):
                start.elapsed_time(end)


def test_elapsed_time_is_signed_milliseconds(make):
    stream, start, end = make.stream(), make.event(True), make.event(True)
    began = time.perf_counter()
    stream.record_event(start).synchronize()
    time.sleep(0.02)
    stream.record_event(end).synchronize()
    on_the_host = (time.perf_counter() - began) * 1e3
    elapsed = start.elapsed_time(end)
    assert isinstance(elapsed, float)
    assert 19 <= elapsed <= on_the_host + 1
    assert end.elapsed_time(start) == pytest.approx(-elapsed)
    assert start.elapsed_time(start) == 0


@needs_cuda
def test_another_kind_of_device_is_refused(api):
    event = api.Event("cuda", enable_timing=True)
    with pytest.raises(RuntimeError):
        event.record(api.Stream("cpu"))
    api.Stream("cuda").record_event(event).synchronize()
    with pytest.raises(RuntimeError):
        event.elapsed_time(api.Event("cpu", enable_timing=True))


@needs_cuda
def test_our_times_and_pytorchs_nest():
    stream = torch.Stream("cuda")
    outer, ours, inner = (
        [api.Event("cuda", enable_timing=True) for _ in range(2)]
        for api in (torch, anystream, torch)
    )
    with stream:
        for start, _ in outer, ours, inner:
            start.record()
        torch.cuda._sleep(5_000_000)
        for _, end in inner, ours, outer:
            end.record()
    stream.synchronize()
    times = [start.elapsed_time(end) for start, end in (inner, ours, outer)]
    assert times[0] > 1
    assert times == sorted(times)
