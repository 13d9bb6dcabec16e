"""What the tests share besides fixtures."""

import ctypes
import functools
import json
import os
import subprocess
import sys
import textwrap

import anystream
import pytest

LONG = 60  # seconds, for what is sure to happen
BRIEF = 0.005  # for what must not


@functools.cache
def _why_missing(name):
    try:
        anystream.current_stream(name)
    except anystream.Error as error:
        if error.status != "ANYS_ERROR_NO_DEVICE":
            raise
        return str(error).rpartition(": the ")[2]
    return None


def require(name):
    if reason := _why_missing(name):
        pytest.skip(f"no {name}: {reason}")
    return name


@functools.cache
def library():
    """The package's own copy, as a C user sees it."""
    return ctypes.CDLL(anystream.get_library())


def call_c(function, *arguments):
    assert getattr(library(), function)(*arguments) == 0, function


def get_from_c(function, *arguments):
    result = ctypes.c_void_p()
    call_c(function, *arguments, ctypes.byref(result))
    return result


class Filler:
    """Work for any device: each call queues a fill on the current stream."""

    def __init__(self, device, size):
        self.device = get_from_c("anys_device_get", device.encode())
        self.size = ctypes.c_size_t(size)
        self.memory = get_from_c("anys_memory_allocate", self.device, 0, self.size)

    def __call__(self):
        stream = get_from_c("anys_stream_current", self.device)
        call_c("anys_stream_fill", stream, self.memory, b"x", ctypes.c_size_t(1), self.size)
        library().anys_stream_release(stream)

    def free(self):
        call_c("anys_memory_free", self.device, self.memory)


def driver(function, *arguments):
    assert getattr(ctypes.CDLL("libcuda.so.1"), function)(*arguments) == 0, function


class ForeignStream:
    """Another library's stream on cuda:0, which is destroyed with this object."""

    def __init__(self):
        context, self._handle = ctypes.c_void_p(), ctypes.c_void_p()
        driver("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        driver("cuCtxSetCurrent", context)
        driver("cuStreamCreateWithPriority", ctypes.byref(self._handle), 1, 0)
        self.handle = self._handle.value

    def __cuda_stream__(self):
        return 0, self.handle

    def __del__(self):
        driver("cuStreamDestroy_v2", self._handle)


def run_python(code, *arguments, **environment):
    """Runs a program that must end cleanly and quietly, and returns what it printed."""
    ended = subprocess.run(
        [sys.executable, "-X", "faulthandler", "-c", textwrap.dedent(code), *arguments],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=2 * LONG,
    )
    assert (ended.returncode, ended.stderr) == (0, "")
    return ended.stdout.strip()


def names_in(timeline, *categories):
    return [e["name"] for e in json.loads(timeline.read_text()) if e.get("cat") in categories]
