"""The tests run against the installed package, on cpu and on whatever libcuda.so.1 is found."""

import os

os.environ["ANYS_CPU_DEVICES"] = "2"

import anystream  # noqa: E402
import pytest  # noqa: E402
from rig import LONG, Filler, require  # noqa: E402


@pytest.fixture(params=["cpu:0", "cuda:0"])
def device(request):
    return require(request.param)


@pytest.fixture(params=["cpu", "cuda"])
def two_devices(request):
    return require(f"{request.param}:0"), require(f"{request.param}:1")


@pytest.fixture
def gpu():
    return require("cuda:0")


@pytest.fixture
def stream(device):
    return anystream.Stream(device)


@pytest.fixture
def gate():
    """gate(stream) holds the stream until the result's signal(), or the test's end."""
    made = []

    def close(stream):
        made.append(anystream.Event.manual(LONG, stream.device))
        stream.wait_event(made[-1])
        return made[-1]

    yield close
    for event in made:
        if not event.query():
            event.signal()


@pytest.fixture
def filler(device):
    """filler(bytes) is work for the device."""
    made = []

    def make(size):
        made.append(Filler(device, size))
        return made[-1]

    yield make
    for each in made:
        each.free()
