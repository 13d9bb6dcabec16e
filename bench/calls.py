"""Host costs from Python on an NVIDIA GPU, beside PyTorch, CuPy, cuda.core and cuda.bindings."""

import statistics
import subprocess
import sys

from python_race import Racecourse
from python_rows import LIBRARIES, ROWS

# How many times faster than the fastest peer, and than PyTorch.
TARGETS = {
    "Query, complete": (4, 0),
    "Synchronize, complete": (4, 0),
    "Stream wait, complete": (4, 0),
    "New event and record": (2.5, 0),
    "Stream waits for stream": (2.5, 0),
    "New stream": (2, 0),
    "Record": (1, 2),
    "Elapsed time": (1, 2),
    "Current stream, side": (1, 8),
    "Current stream, default": (1, 8),
}


def judge(name: str, times: float, target: float) -> str:
    return f" {times:.2f}x {name}, target {target}: {'met' if times >= target else 'MISSED'};"


def report(name: str, ns: dict[str, float], times_fastest: float, times_torch: float) -> None:
    cells = " | ".join(f"{ns[library]:.0f}" if library in ns else "" for library in LIBRARIES)
    ours = ns.pop("anystream")
    verdicts = judge("the fastest", min(ns.values()) / ours, times_fastest)
    if times_torch:
        verdicts += judge("PyTorch", min(ns["torch.Event"], ns["torch.cuda"]) / ours, times_torch)
    print(f"| {name} | {cells} |{verdicts} |", flush=True)


def import_ms() -> float:
    code = "import time; t = time.perf_counter(); import anystream; print(time.perf_counter() - t)"
    runs = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9)]
    return statistics.median(runs) * 1e3


def main() -> None:
    course = Racecourse(1)
    if tuple(course.libraries) != LIBRARIES:
        sys.exit("The targets need an NVIDIA GPU and every peer.")
    print(sys.modules["torch"].cuda.get_device_name())
    print(f"\n| ns | {' | '.join(LIBRARIES)} | target |")
    for name, targets in TARGETS.items():
        report(name, course.race(ROWS[name], 1, 41), *targets)
    print(f"\nimport anystream: {import_ms():.1f} ms, limit 10")


if __name__ == "__main__":
    main()
