"""Staged races between frameworks, each set in a process of its own.

A framework cannot be unloaded, and PyTorch cannot run on the stand-in driver. So pytest's process
imports none: a scenario runs in a child, and returns what it saw.
"""

import ctypes
import functools
import importlib.util
import json
import os
import subprocess
import sys
from ctypes import byref, c_size_t, c_void_p
from pathlib import Path

import anystream
import pytest
import rig

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples" / "interop"
STALE, FRESH = 1, 2
TIMEOUT = 10


def require(*packages, real_gpu=False):
    for package in packages:
        if not importlib.util.find_spec(package):
            pytest.skip(f"{package} is not installed")
    rig.require("cuda:0")
    if real_gpu and hasattr(ctypes.CDLL("libcuda.so.1"), "stand_in_count"):
        pytest.skip("PyTorch does not run on the stand-in driver")


def in_child(scenario, *arguments, torch=False, timeout=120):
    """What the scenario returns, from a new process in which torch can be imported or not."""
    code = f"""
import faulthandler, json, sys
faulthandler.enable()
faulthandler.dump_traceback_later({timeout}, exit=True)
sys.path[:0] = {[str(HERE), str(EXAMPLES)]!r}
if not {torch}:
    sys.modules["torch"] = None
from {scenario.__module__} import {scenario.__name__} as scenario
print("\\nseen:", json.dumps(scenario(*{arguments!r})))
"""
    # Streams that shared a hardware queue would be held together.
    environment = os.environ | {"CUDA_DEVICE_MAX_CONNECTIONS": "32"}
    child = subprocess.run(
        [sys.executable, "-c", code],
        env=environment,
        capture_output=True,
        text=True,
    )
    if child.returncode:
        pytest.fail(f"exit status {child.returncode}\n{child.stdout}\n{child.stderr}", False)
    return json.loads(child.stdout.rpartition("\nseen:")[2].splitlines()[0])


def race(held, queue, *others):
    """Returns queue(), called while `held` stands still. What it puts on `others` runs first."""
    gate = anystream.Event.manual(2 * TIMEOUT, "cuda:0")
    held = anystream.as_stream(held)
    held.wait_event(gate)
    try:
        result = queue()
        for other in others:
            other.synchronize(TIMEOUT)
    finally:
        gate.signal()
    held.synchronize(TIMEOUT)
    return result


def default_stream():
    return anystream.Stream.from_handle(0, "cuda:0")


def torch_race(stream, model, *others):
    """What model(x), which keeps positive values, reads of an x that `stream` has yet to write."""
    import torch

    x = torch.empty(1024, device="cuda")
    # Nothing may be loaded or allocated for the first time while a stream is held.
    model(x.fill_(STALE))
    torch.cuda.synchronize()
    y = race(stream, lambda: model(x.fill_(FRESH)), *others)
    torch.cuda.synchronize()
    return y.unique().item()


@functools.cache
def _make_context_current():
    context = c_void_p()
    rig.driver("cuInit", 0)
    rig.driver("cuDevicePrimaryCtxRetain", byref(context), 0)
    rig.driver("cuCtxSetCurrent", context)


def cuda(function, *arguments):
    _make_context_current()
    rig.driver(function, *arguments)


def copy(to, source, size, handle):
    cuda("cuMemcpyAsync", c_void_p(to), c_void_p(source), c_size_t(size), c_void_p(handle))


class Cell:
    """A 32-bit integer in device memory, which starts stale."""

    def __init__(self):
        address = c_void_p()
        cuda("cuMemAlloc_v2", byref(address), c_size_t(4))
        self.address = address.value
        self.write(STALE, default_stream())
        default_stream().synchronize(TIMEOUT)

    def write(self, value, stream):
        handle = c_void_p(stream.native_handle)
        cuda("cuMemsetD32Async", c_void_p(self.address), value, c_size_t(1), handle)

    def read(self):
        value = ctypes.c_int32()
        copy(ctypes.addressof(value), self.address, 4, 0)
        default_stream().synchronize(TIMEOUT)
        return value.value


def cell_race(stream, consume, *others):
    """What consume(to, source) reads of a cell that `stream` has yet to write."""
    source, to = Cell(), Cell()
    consume(to, source)  # a first call may load code or allocate, which waits for held streams
    anystream.synchronize("cuda:0")
    to.write(0, stream)
    stream.synchronize(TIMEOUT)

    def queue():
        source.write(FRESH, stream)
        consume(to, source)

    race(stream, queue, *others)
    anystream.synchronize("cuda:0")
    return to.read()
