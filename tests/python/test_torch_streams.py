"""One current stream for PyTorch and us, and waits between the two."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anystream
import pytest
from torch_rig import EXAMPLES, PATIENCE, held, needs_cuda, python, torch, torch_handle

pytestmark = needs_cuda


def our_handle():
    return anystream.current_stream("cuda").native_handle


def test_outside_any_block_both_are_on_the_default_stream():
    assert our_handle() == torch_handle() == 0


@pytest.mark.parametrize(
    "block",
    [lambda: torch.cuda.stream(torch.cuda.Stream()), lambda: torch.Stream("cuda")],
    ids=["typed", "generic"],
)
def test_inside_pytorchs_block_we_report_its_stream(block):
    with block():
        assert our_handle() == torch_handle() != 0
        with ThreadPoolExecutor() as other_thread:
            assert other_thread.submit(our_handle).result() == 0
    assert our_handle() == 0


@pytest.mark.parametrize("make", ["Stream", "default_stream"])
def test_inside_our_block_pytorch_reports_ours_and_afterwards_its_own(make):
    original, ours = getattr(torch.cuda, make)(), anystream.Stream("cuda")
    with torch.cuda.stream(original):
        with pytest.raises(KeyError), ours:
            assert torch_handle() == ours.native_handle
            assert anystream.current_stream() == ours
            raise KeyError
        assert torch.cuda.current_stream() == original
        assert our_handle() == original.cuda_stream


def test_the_innermost_block_wins():
    outer, inner, theirs = anystream.Stream("cuda"), anystream.Stream("cuda"), torch.cuda.Stream()
    with outer:
        with torch.cuda.stream(theirs):
            with inner:
                assert our_handle() == torch_handle() == inner.native_handle
            with anystream.as_stream(torch.cuda.default_stream()):
                assert our_handle() == torch_handle() == 0
            assert our_handle() == torch_handle() == theirs.cuda_stream
        with torch.cuda.stream(torch.cuda.default_stream()):
            assert our_handle() == 0
        assert our_handle() == torch_handle() == outer.native_handle
    assert torch.cuda.current_stream() == torch.cuda.default_stream()


def test_pytorchs_own_block_takes_our_stream():
    for ours in anystream.Stream("cuda"), anystream.Stream.from_handle(0, "cuda"):
        with torch.cuda.stream(torch.cuda.Stream()), torch.cuda.stream(ours):
            assert torch_handle() == ours.native_handle
            assert anystream.current_stream("cuda") == ours
            assert torch.ones(3, device="cuda").sum().item() == 3


def test_the_latest_set_stream_wins():
    def check():
        ours, theirs, default = (
            anystream.Stream("cuda"),
            torch.cuda.Stream(),
            torch.cuda.default_stream(),
        )
        for setter, stream, handle in [
            (anystream.set_stream, ours, ours.native_handle),
            (torch.cuda.set_stream, theirs, theirs.cuda_stream),
            (anystream.set_stream, default, 0),
            (anystream.set_stream, theirs, theirs.cuda_stream),
            (torch.cuda.set_stream, default, 0),
            (torch.cuda.set_stream, ours, ours.native_handle),
        ]:
            setter(stream)
            assert our_handle() == torch_handle() == handle, (setter, stream)

    # It lasts as long as the thread.
    with ThreadPoolExecutor() as other_thread:
        other_thread.submit(check).result()
    assert our_handle() == torch_handle() == 0


class Race:
    """A PyTorch stream writes a value, and one of ours reads it."""

    def __init__(self):
        self.producer, self.consumer = torch.cuda.Stream(), anystream.Stream("cuda")
        self.data, self.seen = torch.zeros(1, device="cuda"), torch.zeros(1, device="cuda")
        torch.cuda.synchronize()
        self.write(0)
        self.read()
        torch.cuda.synchronize()

    def write(self, value):
        with torch.cuda.stream(self.producer):
            self.data.fill_(value)

    def read(self):
        with self.consumer:
            torch.add(self.data, 0, out=self.seen)


def test_a_consumer_that_waits_always_reads_fresh_data():
    race = Race()
    for value in range(1, 1001):
        with held(race.producer):
            race.write(value)
            race.consumer.wait_stream(race.producer)
            race.read()
            assert not race.consumer.query()
        race.consumer.synchronize(PATIENCE)
        assert race.seen.item() == value


def test_a_consumer_that_does_not_wait_reads_stale_data():
    race = Race()
    with held(race.producer):
        race.write(1)
        race.read()
        race.consumer.synchronize(PATIENCE / 2)
    assert (race.seen.item(), race.data.item()) == (0, 1)


def test_pytorchs_stream_waits_for_our_streams_and_events():
    ours, first, second = anystream.Stream("cuda"), torch.cuda.Stream(), torch.cuda.Stream()
    with held(ours):
        first.wait_stream(ours)
        second.wait_event(ours.record_event())
        assert (first.query(), second.query()) == (False, False)
    torch.cuda.synchronize()


@pytest.mark.parametrize(
    "order",
    [
        lambda later, earlier: later.wait_stream(earlier),
        lambda later, earlier: later.wait_event(earlier.record_event()),
    ],
    ids=["wait_stream", "wait_event"],
)
def test_a_graph_holds_our_waits(order):
    x, y, z = (torch.zeros(1, device="cuda") for _ in range(3))
    side, graph = anystream.Stream("cuda"), torch.cuda.CUDAGraph()
    # Each step is slow, so that a missing edge would let the next one overtake it.
    with torch.cuda.graph(graph):
        capturing = anystream.current_stream("cuda")
        torch.cuda._sleep(2_000_000)
        x.add_(1)
        order(side, capturing)
        assert side.is_capturing()
        with side:
            torch.cuda._sleep(1_000_000)
            torch.mul(x, 2, out=y)
        order(capturing, side)
        torch.add(y, 1, out=z)
    assert not side.is_capturing()
    torch.cuda.synchronize()
    assert (x.item(), y.item(), z.item()) == (0, 0, 0)
    for replays in range(1, 6):
        graph.replay()
        assert z.item() == 2 * replays + 1


def test_a_refused_call_leaves_pytorchs_capture_intact():
    x, graph = torch.zeros(1, device="cuda"), torch.cuda.CUDAGraph()
    ours = anystream.Stream("cuda")
    with torch.cuda.graph(graph, stream=anystream.to_torch(ours)):
        x.add_(1)
        event = ours.record_event()
        for call in ours.query, ours.synchronize, event.query, event.synchronize:
            with pytest.raises(RuntimeError) as refusal:
                call()
            assert refusal.value.status == "ANYS_ERROR_CAPTURING"
    graph.replay()
    assert x.item() == 1


def test_the_graph_example():
    output = python(EXAMPLES / "interop/pytorch_graph.py")
    assert output.splitlines() == ["1 gives 3", "2 gives 8", "3 gives 15"]


FOLLOWER = """
#include <anystream/anystream.h>

intptr_t current_handle(void) {
    anys_device *device;
    anys_stream *stream = NULL;
    void *native;
    int failed = anys_device_get("cuda", &device) || anys_stream_current(device, &stream) ||
                 anys_stream_native(stream, &native);
    anys_stream_release(stream);
    return failed ? -1 : (intptr_t)native;
}
"""

HOST = """
import ctypes, sys

if sys.argv[2] == "torch":
    import torch
current_handle = ctypes.CDLL(sys.argv[1]).current_handle
current_handle.restype = ctypes.c_ssize_t
assert current_handle() == 0, current_handle()
assert ("libtorch" in open("/proc/self/maps").read()) == (sys.argv[2] == "torch")

import torch

theirs = torch.cuda.Stream()
with torch.cuda.stream(theirs):
    assert current_handle() == theirs.cuda_stream, (current_handle(), theirs)
assert current_handle() == 0, current_handle()

import anystream

with anystream.Stream("cuda") as ours:
    assert current_handle() == ours.native_handle == torch.cuda.current_stream().cuda_stream
"""


@pytest.mark.parametrize("first", ["torch", "library"])
def test_a_c_library_follows_pytorch_whichever_is_loaded_first(tmp_path, first):
    source, follower = tmp_path / "follower.c", tmp_path / "libfollower.so"
    source.write_text(FOLLOWER)
    library = Path(anystream.get_library())
    flags = ["-shared", "-fPIC", f"-I{anystream.get_include()}", f"-Wl,-rpath,{library.parent}"]
    subprocess.run(["cc", *flags, source, library, "-o", follower], check=True)
    python("-c", HOST, follower, first)
