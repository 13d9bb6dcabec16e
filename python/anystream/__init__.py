"""Streams and events on any device, shared with the other frameworks in the process."""

import atexit
import os

from anystream._device import Device
from anystream._foreign import as_stream, to_cuda_core, to_cupy, to_torch
from anystream._native import (
    Error,
    Event,
    Measurement,
    Stream,
    __version__,
    _pause_callbacks,
    _resume_callbacks,
    _stop_callbacks,
    current_stream,
    devices,
    flush_trace,
    set_stream,
    start_trace,
    stop_trace,
    synchronize,
    unfinished,
    wait_all,
    wait_any,
)
from anystream._paths import get_cmake_dir, get_include, get_library, get_pkgconfig_dir
from anystream._protocols import (
    array_interface_stream,
    dlpack_stream,
    from_array_interface_stream,
    from_dlpack_stream,
)
from anystream._timer import compare, do_bench, measure
from anystream._trace import flush_when_a_worker_ends as _flush_when_a_worker_ends
from anystream._trace import trace

__all__ = [
    "Device",
    "Error",
    "Event",
    "Measurement",
    "Stream",
    "__version__",
    "array_interface_stream",
    "as_stream",
    "compare",
    "current_stream",
    "devices",
    "dlpack_stream",
    "do_bench",
    "flush_trace",
    "from_array_interface_stream",
    "from_dlpack_stream",
    "get_cmake_dir",
    "get_include",
    "get_library",
    "get_pkgconfig_dir",
    "measure",
    "set_stream",
    "start_trace",
    "stop_trace",
    "synchronize",
    "to_cuda_core",
    "to_cupy",
    "to_torch",
    "trace",
    "unfinished",
    "wait_all",
    "wait_any",
]

# A library thread that asked for the GIL during finalisation would be stopped in mid-call.
atexit.register(_stop_callbacks)
os.register_at_fork(
    before=_pause_callbacks, after_in_parent=_resume_callbacks, after_in_child=_resume_callbacks
)

_flush_when_a_worker_ends()
os.register_at_fork(after_in_child=_flush_when_a_worker_ends)
