"""Host costs from Python on an NVIDIA GPU, beside PyTorch, CuPy and cuda.core."""

import statistics
import subprocess
import sys
import timeit
from dataclasses import dataclass
from typing import Any

import anystream
import cuda.core
import cupy
import torch

LIBRARIES = ("anystream", "torch.Event", "torch.cuda", "CuPy", "cuda.core")
TORCH = ("torch.Event", "torch.cuda")


@dataclass
class Row:
    name: str
    times_fastest: float  # the target against the fastest peer
    statements: tuple[str | None, ...]  # one for each library
    times_torch: float = 0


def same(ours: str, cupys: str | None = None, cores: str | None = None) -> tuple[str, ...]:
    """PyTorch's two interfaces are spelled as ours is."""
    return (ours, ours, ours, cupys or ours, cores or ours)


ROWS = (
    Row("Query, complete", 4, same("done.query()", "done.done", "done.is_done")),
    Row("Synchronize, complete", 4, same("done.synchronize()", None, "done.sync()")),
    Row("Stream wait, complete", 4, same("other.wait_event(done)", None, "other.wait(done)")),
    Row(
        "New event and record",
        2.5,
        same(
            "Event().record(stream)", "Event(disable_timing=True).record(stream)", "stream.record()"
        ),
    ),
    Row(
        "Stream waits for stream",
        2.5,
        same(
            "other.wait_stream(stream)", "other.wait_event(stream.record())", "other.wait(stream)"
        ),
    ),
    Row("New stream", 2, same("Stream()", "Stream(non_blocking=True)")),
    Row("Record", 1, same("event.record(stream)", None, "stream.record(event)"), 2),
    Row(
        "Elapsed time", 1, same("start.elapsed_time(end)", "elapsed(start, end)", "end - start"), 2
    ),
)
CURRENT = ("current()", "current()", "current()", "current()", None)


def like_torch(module: Any, current: Any) -> dict[str, Any]:
    names = {"Stream": module.Stream, "Event": module.Event, "current": current}
    stream = names["stream"] = module.Stream()
    names["other"] = module.Stream()
    for name in ("event", "done", "start", "end"):
        names[name] = module.Event(enable_timing=name in ("start", "end"))
        names[name].record(stream)
        names[name].synchronize()
    return names


def for_cupy() -> dict[str, Any]:
    module = cupy.cuda
    stream = module.Stream(non_blocking=True)
    names = {"Stream": module.Stream, "Event": module.Event, "stream": stream}
    names |= {"elapsed": module.get_elapsed_time, "current": module.get_current_stream}
    names["other"] = module.Stream(non_blocking=True)
    for name in ("event", "done", "start", "end"):
        names[name] = stream.record(module.Event(disable_timing=name in ("event", "done")))
    stream.synchronize()
    return names


def for_cuda_core() -> dict[str, Any]:
    device = cuda.core.Device(0)
    device.set_current()
    stream = device.create_stream()
    names = {"Stream": device.create_stream, "stream": stream, "other": device.create_stream()}
    timed = cuda.core.EventOptions(timing_enabled=True)
    names |= {name: stream.record() for name in ("event", "done")}
    names |= {name: stream.record(options=timed) for name in ("start", "end")}
    stream.sync()
    return names


def race(row: Row, scopes: list[dict[str, Any]]) -> dict[str, float]:
    """Medians in nanoseconds. The libraries take turns."""
    timers = {
        library: timeit.Timer(statement, globals=scope)
        for library, statement, scope in zip(LIBRARIES, row.statements, scopes, strict=True)
        if statement
    }
    samples: dict[str, list[float]] = {library: [] for library in timers}
    for _ in range(41):
        for library, timer in timers.items():
            samples[library].append(timer.timeit(500) / 500 * 1e9)
            torch.cuda.synchronize()
    return {library: statistics.median(times) for library, times in samples.items()}


def judge(name: str, times: float, target: float) -> str:
    return f" {times:.2f}x {name}, target {target}: {'met' if times >= target else 'MISSED'};"


def report(row: Row, ns: dict[str, float], torches: tuple[str, ...] = TORCH) -> None:
    cells = " | ".join(f"{ns[library]:.0f}" if library in ns else "" for library in LIBRARIES)
    ours = ns.pop("anystream")
    verdicts = judge("the fastest", min(ns.values()) / ours, row.times_fastest)
    if row.times_torch:
        verdicts += judge("PyTorch", min(ns[name] for name in torches) / ours, row.times_torch)
    print(f"| {row.name} | {cells} |{verdicts} |")


def import_ms() -> float:
    code = "import time; t = time.perf_counter(); import anystream; print(time.perf_counter() - t)"
    runs = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9)]
    return statistics.median(runs) * 1e3


def main() -> None:
    torch.zeros(1, device="cuda")
    scopes = [
        like_torch(anystream, anystream.current_stream),
        like_torch(torch, torch.accelerator.current_stream),
        like_torch(torch.cuda, torch.cuda.current_stream),
        for_cupy(),
        for_cuda_core(),
    ]
    # Its handle is out, as in a program that shares it, so every record checks for a capture.
    assert all(scopes[0][name].native_handle for name in ("stream", "other"))
    print(f"{torch.cuda.get_device_name()}\n\n| ns | {' | '.join(LIBRARIES)} | target |")
    for row in ROWS:
        report(row, race(row, scopes))
    for name, stream in (("side", torch.cuda.Stream()), ("default", torch.cuda.default_stream())):
        with torch.cuda.stream(stream):
            row = Row(f"Current stream, on PyTorch's {name} stream", 1, CURRENT, 8)
            report(row, race(row, scopes), TORCH[:1])
    print(f"\nimport anystream: {import_ms():.1f} ms, limit 10")


if __name__ == "__main__":
    main()
