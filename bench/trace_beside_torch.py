"""The whole slowdown of a trace beside that of torch.profiler, on the same work."""

import contextlib
import ctypes
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator

import anystream
import torch

OPERATIONS = 20_000
ROUNDS = 3

Work = Callable[[], None]
Tracer = Callable[[str], contextlib.AbstractContextManager[object]]


@contextlib.contextmanager
def profiled(path: str) -> Iterator[None]:
    with torch.profiler.profile() as profile:
        yield
    profile.export_chrome_trace(path)


def seconds(work: Work, tracer: Tracer) -> tuple[float, float]:
    """For the work, and for all until the file is written."""
    with tempfile.TemporaryDirectory() as folder:
        with tracer(os.path.join(folder, "trace.json")):
            start = time.perf_counter()
            work()
            torch.cuda.synchronize()
            worked = time.perf_counter()
        return worked - start, time.perf_counter() - start


def in_ranges(stream: anystream.Stream, step: Callable[[], object], each: int) -> Work:
    def work() -> None:
        for _ in range(OPERATIONS // each):
            with stream.range("step"):
                for _ in range(each):
                    step()

    return work


def fills(stream: anystream.Stream, address: int) -> Work:
    library = ctypes.CDLL("libanystream.so.0")  # the package has loaded it
    device, wrapped, four = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_size_t(4)
    library.anys_device_get(b"cuda", ctypes.byref(device))
    library.anys_stream_wrap(device, ctypes.c_void_p(stream.native_handle), ctypes.byref(wrapped))
    arguments = wrapped, ctypes.c_void_p(address), b"\0\0\0\0", four, four

    def work() -> None:
        for _ in range(OPERATIONS):
            assert library.anys_stream_fill(*arguments) == 0

    return work


def main() -> None:
    stream = anystream.Stream("cuda")
    small, large = (torch.zeros(n, n, device="cuda", dtype=torch.half) for n in (16, 2048))
    works = {
        "4-byte fills": fills(stream, small.data_ptr()),
        "PyTorch's `add_`, a range for each": in_ranges(stream, lambda: small.add_(1), 1),
        "PyTorch's `add_`, a range for 20": in_ranges(stream, lambda: small.add_(1), 20),
        "Products of 2048, a range for each": in_ranges(stream, lambda: large @ large, 1),
    }
    # The profiler comes last, since it leaves the driver slower for good.
    tracers: list[Tracer] = [contextlib.nullcontext, anystream.trace, profiled]
    cells: dict[str, list[str]] = {name: [] for name in works}
    with stream:
        for tracer in tracers:
            for name, work in works.items():
                runs = [seconds(work, tracer) for _ in range(ROUNDS)]
                us = [statistics.median(of) * 1e6 / OPERATIONS for of in zip(*runs, strict=True)]
                cells[name].append(f"{us[0]:.1f} ({us[1]:.1f})")
    print("| µs for each (with the file written) | untraced | anystream | `torch.profiler` |")
    print("|---|---|---|---|")
    for name, row in cells.items():
        print(f"| {name} | {' | '.join(row)} |")


if __name__ == "__main__":
    main()
