"""Just enough of <anystream/timer.h> for timer.py."""

import ctypes
from collections.abc import Callable
from ctypes import POINTER, Structure, byref, c_double, c_size_t, c_uint32, c_uint64, c_void_p

Queue = ctypes.CFUNCTYPE(ctypes.c_int32, c_void_p, c_void_p)
FIGURES = (
    "median_us median_low_us median_high_us confidence mean_us min_us max_us host_us offset_us "
    "tick_us drift gigabytes_per_second operations_per_second ratio ratio_low ratio_high"
)


# Each is the first part of its C struct, which the size field allows.
class Work(Structure):
    _fields_ = (("size", c_size_t), ("queue", Queue))


class Options(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("precision", c_double),
        ("budget_ns", c_uint64),
        ("min_samples", c_uint32),
        ("max_samples", c_uint32),
    )


class Measurement(Structure):
    _fields_ = (
        ("size", c_size_t),
        *((name, c_double) for name in FIGURES.split()),
        ("method", c_uint32),
        ("stop", c_uint32),
    )


def as_work(function: Callable[[], object]) -> Work:
    def queue(_stream: int, _user: int) -> int:
        function()
        return 0

    return Work(ctypes.sizeof(Work), Queue(queue))


class Timer:
    def __init__(self, library: ctypes.CDLL, native_stream: int) -> None:
        self.library, self.stream, device = library, c_void_p(), c_void_p()
        library.anys_last_error.restype = library.anys_stop_name.restype = ctypes.c_char_p
        self.check(library.anys_device_get(b"cuda", byref(device)))
        self.check(library.anys_stream_wrap(device, c_void_p(native_stream), byref(self.stream)))

    def check(self, status: int) -> None:
        if status < 0:
            raise RuntimeError(self.library.anys_last_error().decode())

    def stop_name(self, measurement: Measurement) -> str:
        return str(self.library.anys_stop_name(measurement.stop).decode())

    def compare(self, *functions: Callable[[], object], max_samples: int = 0) -> list[Measurement]:
        count = len(functions)
        works = (POINTER(Work) * count)(*(ctypes.pointer(as_work(f)) for f in functions))
        options = Options(size=ctypes.sizeof(Options), max_samples=max_samples)
        results = (POINTER(Measurement) * count)()
        self.check(
            self.library.anys_measure_compare(self.stream, works, count, byref(options), results)
        )
        copies = [Measurement.from_buffer_copy(result.contents) for result in results]
        for result in results:
            self.library.anys_measurement_release(result)
        return copies
