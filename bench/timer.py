"""The timer's accuracy and speed on an NVIDIA GPU, beside CUPTI and Triton's timers.

Usage: timer.py LIBRARY [PLOT.svg]. Needs PyTorch, Triton and CuPy, and matplotlib for the plot.
"""

import ctypes
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import cupy
import torch
import triton.testing
from timer_binding import Timer

Work = Callable[[], object]

SOURCE = r"""
extern "C" __global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {}
}
// Stamps the start of the first block and the end of the last ones.
extern "C" __global__ void stamped(float *values, int rounds, unsigned long long *stamps) {
    unsigned long long now;
    if (threadIdx.x == 0 && blockIdx.x == 0)
        asm volatile("mov.u64 %0, %globaltimer;" : "=l"(stamps[0]));
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    float value = values[i];
    for (int round = 0; round < rounds; round++)
        value = value * 0.999f + 1.0f;
    values[i] = value;
    if (threadIdx.x == 0 && blockIdx.x + 2048 >= gridDim.x) {
        asm volatile("mov.u64 %0, %globaltimer;" : "=l"(now));
        atomicMax(stamps + 1, now);
    }
}
"""
KERNELS = cupy.RawModule(code=SOURCE)


@dataclass
class Case:
    name: str
    work: Work
    stamps: torch.Tensor | None = None  # for kernels of many blocks, which CUPTI slows
    stop: str = ""
    us: dict[str, float] = field(default_factory=dict)
    wall_ms: dict[str, float] = field(default_factory=dict)


def launch(name: str, blocks: int, threads: int, *arguments: object) -> None:
    with cupy.cuda.Stream.from_external(torch.cuda.current_stream()):
        KERNELS.get_function(name)((blocks,), (threads,), arguments)


def spin(cycles: int) -> Work:
    return partial(launch, "spin", 1, 1, cupy.int64(cycles))


def random(*shape: int, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    return torch.randn(*shape, device="cuda", dtype=dtype)


def product(size: int) -> Work:
    a, b, c = (random(size, size, dtype=torch.bfloat16) for _ in range(3))
    return partial(torch.mm, a, b, out=c)


def reduction(count: int) -> Work:
    return partial(torch.sum, random(count), 0, out=random(1)[0])


def copy(size: int) -> Work:
    return partial(random(size // 4).copy_, random(size // 4))


def sequence(*steps: Work) -> Work:
    return lambda: [step() for step in steps]


def stamped(blocks: int, rounds: int, stamps: torch.Tensor) -> Work:
    values = random(256 * blocks)

    def work() -> None:
        values_at, stamps_at = cupy.uint64(values.data_ptr()), cupy.uint64(stamps.data_ptr())
        launch("stamped", blocks, 256, values_at, cupy.int32(rounds), stamps_at)

    return work


def new_stamps() -> torch.Tensor:
    return torch.zeros(4, dtype=torch.int64, device="cuda")


def many_blocks(name: str, rounds: int) -> Case:
    stamps = new_stamps()
    return Case(name, stamped(1 << 18, rounds, stamps), stamps[:2])


def long_sequence() -> list[Case]:
    """Against both references, to show what CUPTI adds between kernels."""
    stamps = new_stamps()
    work = sequence(stamped(1, 1, stamps), *[product(1024)] * 10, stamped(1, 1, stamps[2:]))
    return [
        Case("Twelve kernels", work),
        Case("Twelve kernels, by their stamps", work, stamps[::3]),
    ]


def make_cases() -> list[Case]:
    scale = partial(random(1 << 16).mul_, 1.0)
    return [
        Case("Multiply 64 Ki floats", scale),
        *(Case(f"bf16 product, {n}", product(n)) for n in (128, 512, 1024, 2048, 3072, 4096)),
        *(Case(f"Sum of {n >> 10} Ki floats", reduction(n)) for n in (1 << 12, 1 << 20, 1 << 25)),
        *(Case(f"Copy of {n >> 10} KiB", copy(n)) for n in (1 << 12, 1 << 20, 1 << 26)),
        Case("Product, multiply, sum", sequence(product(512), scale, reduction(1 << 16))),
        *long_sequence(),
        Case("Spin for 1 ms", spin(2_000_000)),
        Case("Spin for 10 ms", spin(20_000_000)),
        many_blocks("262,144 blocks, short", 1),
        many_blocks("262,144 blocks, long", 1000),
    ]


def rest() -> None:
    """Large products make the GPU throttle, so each timer and the reference start from rest."""
    time.sleep(0.05)


def timed(case: Case, name: str, measure: Callable[[], float]) -> None:
    times, walls = [], []
    for _ in range(3):
        rest()
        start = time.perf_counter()
        times.append(measure())
        walls.append((time.perf_counter() - start) * 1e3)
    case.us[name], case.wall_ms[name] = statistics.median(times), statistics.median(walls)


def two_events(work: Work) -> float:
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    times = []
    for _ in range(15):
        start.record()
        work()
        end.record()
        end.synchronize()
        times.append(float(start.elapsed_time(end)) * 1e3)
    return statistics.median(times)


def time_ours(timer: Timer, case: Case) -> None:
    timed(case, "anystream", lambda: float(timer.compare(case.work)[0].median_us))
    again = timer.compare(case.work)[0]
    case.us["hold alone"] = case.us["anystream"] + again.offset_us
    case.stop = timer.stop_name(again)
    if case.stamps is not None:
        case.us["reference"] = stamped_us(timer, case.work, case.stamps)


def time_peers(case: Case) -> None:
    def triton_us(bench: Callable[..., float]) -> float:
        return bench(case.work, return_mode="median") * 1e3

    timed(case, "two events", partial(two_events, case.work))
    timed(case, "do_bench", partial(triton_us, triton.testing.do_bench))
    timed(case, "do_bench_cudagraph", partial(triton_us, triton.testing.do_bench_cudagraph))


def stamped_us(timer: Timer, work: Work, stamps: torch.Tensor) -> float:
    spans = []
    for _ in range(15):
        timer.compare(work, max_samples=1)
        start, end = stamps.tolist()
        spans.append((end - start) / 1e3)
    return float(statistics.median(spans))


def cupti_us(work: Work) -> float:
    """The span from first start to last end, with all the work queued before any of it runs."""
    rest()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        for _ in range(21):
            torch.cuda._sleep(2_000_000)
            work()
            torch.cuda.synchronize()
    records = profile.profiler.kineto_results.events()
    on_device = [r for r in records if r.device_type() == torch.autograd.DeviceType.CUDA]
    runs: list[list[int]] = []
    for record in sorted(on_device, key=lambda r: r.start_ns()):
        if "spin_kernel" in record.name():
            runs.append([])
        elif runs:
            runs[-1] += [record.start_ns(), record.end_ns()]
    return statistics.median(max(run) - min(run) for run in runs if run) / 1e3


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def print_tables(cases: list[Case]) -> None:
    timers = ["anystream", "hold alone", "two events", "do_bench", "do_bench_cudagraph"]
    print(f"\n| Error, us | reference | {' | '.join(timers)} | target |")
    for case in cases:
        reference = case.us["reference"]
        errors = [case.us[name] - reference for name in timers]
        cells = " | ".join(f"{error:+.2f}" for error in errors)
        met = abs(errors[0]) <= max(0.3, reference / 100)
        print(f"| {case.name} | {reference:.2f} | {cells} | {verdict(met)} |")
    print("\n| Wall time, ms | anystream | do_bench | do_bench_cudagraph | stop | target |")
    for case in cases:
        if case.us["reference"] < 200:
            ours, *peers = walls = [case.wall_ms[name] for name in timers[:1] + timers[3:]]
            cells = " | ".join(f"{ms:.2f}" for ms in walls) + f" | {case.stop}"
            times = min(peers) / ours
            print(f"| {case.name} | {cells} | {times:.0f}x {verdict(times >= 10)} |")


def plot(cases: list[Case], path: str) -> None:
    from matplotlib import pyplot

    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(8, 4.5), layout="constrained")
    lengths = sorted(case.us["reference"] for case in cases)
    limit = [max(0.3, us / 100) for us in lengths]
    axes.fill_between(lengths, [-us for us in limit], limit, color="0.9", label="0.3 µs or 1%")
    markers = {
        "two events": "s",
        "do_bench": "^",
        "hold alone": "x",
        "do_bench_cudagraph": "+",
        "anystream": "o",
    }
    for name, marker in markers.items():
        points = [(case.us["reference"], case.us[name] - case.us["reference"]) for case in cases]
        axes.plot(*zip(*points, strict=True), marker, label=name)
    axes.set(
        xscale="log",
        xlabel="True time (µs)",
        ylabel="Error (µs)",
        title=torch.cuda.get_device_name(),
    )
    axes.set_yscale("symlog", linthresh=1)
    figure.legend(loc="outside right center")
    figure.savefig(path, metadata={"Date": None})


def first_call(timer: Timer) -> None:
    work = spin(2000)
    work()
    torch.cuda.synchronize()
    walls = []
    for _ in range(2):
        start = time.perf_counter()
        result = timer.compare(work)[0]
        walls.append((time.perf_counter() - start) * 1e3)
    extra = walls[0] - walls[1]
    print(torch.cuda.get_device_name())
    print(f"The offset is {result.offset_us:.3f} us, and a tick {result.tick_us:.3f} us")
    print(f"The first call takes {extra:.1f} ms more, limit 20: {verdict(extra < 20)}")


def nothing(timer: Timer) -> None:
    def refusals(work: Work) -> int:
        count = 0
        for _ in range(100):
            try:
                timer.compare(work)
            except RuntimeError as error:  # noqa: PERF203
                count += "queued nothing" in str(error)
        return count

    def on_default_stream() -> None:
        with torch.cuda.stream(torch.cuda.default_stream()):
            spin(2000)()

    none, wrong, empty = map(refusals, (lambda: None, on_default_stream, spin(0)))
    print(f"Refused in 100: no work {none}, another stream's {wrong}, an empty kernel {empty}")


def rankings(timer: Timer) -> None:
    base = spin(18_000)
    base_us = timer.compare(base)[0].median_us
    slower = spin(
        18_000
        + round(0.03 * base_us / (timer.compare(spin(36_000))[0].median_us - base_us) * 18_000)
    )
    pairs = [timer.compare(base, slower)[1] for _ in range(100)]
    right = sum(result.ratio_low > 1 for result in pairs)
    ratio = statistics.median(result.ratio for result in pairs)
    print(f"{base_us:.2f} us and {ratio:.3f}x that: {right}/100 right: {verdict(right >= 99)}")
    for name, work in (("spins", base), ("products", product(1280))):
        twins = [timer.compare(work, work)[1] for _ in range(100)]
        wrong = sum(not result.ratio_low <= 1 <= result.ratio_high for result in twins)
        us = twins[0].median_us
        print(f"Equal {name} of {us:.2f} us: {wrong}/100 called different: {verdict(wrong <= 5)}")


def main() -> None:
    torch.cuda.set_stream(torch.cuda.Stream())
    timer = Timer(ctypes.CDLL(sys.argv[1]), torch.cuda.current_stream().cuda_stream)
    first_call(timer)
    nothing(timer)
    rankings(timer)
    cases = make_cases()
    for case in cases:
        time_ours(timer, case)
    for case in cases:
        time_peers(case)
    time.sleep(1)
    # Last, because CUPTI slows launches from then on.
    for case in cases:
        if case.stamps is None:
            case.us["reference"] = cupti_us(case.work)
    print_tables(cases)
    if len(sys.argv) > 2:
        plot(cases, sys.argv[2])


if __name__ == "__main__":
    main()
