"""Times a row's statements side by side, on one thread or several."""

import statistics
import sys
import threading
import time
import timeit
from concurrent.futures import ThreadPoolExecutor

import anystream
from python_rows import Row
from python_scopes import Scope, checked, import_peers, make_scopes

SPAN_NS = 1e6  # of each thread's own work in a round


def verify(statement: str, scope: Scope) -> None:
    """Runs it once with the status of each cuda.bindings call checked, as a timed one is not."""
    calls = [name for name in compile(statement, "", "exec").co_names if name.startswith("cu")]

    def guarded(call: object) -> object:
        assert callable(call)
        return lambda *arguments: (0, checked(call(*arguments)))

    exec(statement, scope | {name: guarded(scope[name]) for name in calls})


class Lane:
    """A thread, with streams and events of its own in each library."""

    def __init__(self, peers: list[str]) -> None:
        self.thread = ThreadPoolExecutor(1)
        self.scopes = self.thread.submit(make_scopes, peers).result()

    def run(
        self, row: Row, library: str, calls: int, barrier: threading.Barrier
    ) -> tuple[int, int]:
        """When it began and ended."""
        scope, statement = self.scopes[library], row.statements[library]
        try:
            if library == "cuda.bindings":
                verify(statement, scope)
            timer = timeit.Timer(statement, globals=scope)
            with eval(row.within, scope):
                barrier.wait()
                start = time.perf_counter_ns()
                timer.timeit(calls)
                return start, time.perf_counter_ns()
        except Exception:
            barrier.abort()
            raise


class Racecourse:
    def __init__(self, most_threads: int) -> None:
        on_cuda = anystream.current_stream().device.type == "cuda"
        self.lanes = [Lane(import_peers() if on_cuda else [])]
        self.libraries = list(self.lanes[0].scopes)
        self.lanes += [Lane(self.libraries[1:]) for _ in range(most_threads - 1)]

    def round(self, row: Row, library: str, threads: int, calls: int) -> float:
        """From the first start to the last end, since threads that hold the GIL run in turn."""
        barrier = threading.Barrier(threads)
        runs = [
            lane.thread.submit(lane.run, row, library, calls, barrier)
            for lane in self.lanes[:threads]
        ]
        for error in [run.exception() for run in runs]:
            if error and not isinstance(error, threading.BrokenBarrierError):
                raise error
        starts, ends = zip(*(run.result() for run in runs), strict=True)
        anystream.synchronize()
        return float(max(ends) - min(starts)) / calls

    def calls_to_fill_span(self, row: Row, library: str, threads: int) -> int:
        """Starting the threads inflates a short round, so this takes a few."""
        calls = 1
        while True:
            enough = max(1, int(threads * SPAN_NS / self.round(row, library, threads, calls)))
            if enough < 3 * calls:
                return enough
            calls = enough

    def race(self, row: Row, threads: int, rounds: int, budget_s: float = 60) -> dict[str, float]:
        """Medians, in nanoseconds a call on each thread; NaN where a statement fails."""
        calls, failed = {}, {}
        for library in (name for name in row.statements if name in self.libraries):
            try:
                self.round(row, library, threads, 1)
                calls[library] = self.calls_to_fill_span(row, library, threads)
            except Exception as error:  # noqa: PERF203
                print(f"{row.name}, {library}: {error!r}"[:200], file=sys.stderr)
                failed[library] = float("nan")
        samples: dict[str, list[float]] = {library: [] for library in calls}
        start = time.monotonic()
        for done in range(1, rounds + 1):
            for library, times in samples.items():
                times.append(self.round(row, library, threads, calls[library]))
            if time.monotonic() - start > (4 if done < 3 else 1) * budget_s:
                break
        return {library: statistics.median(times) for library, times in samples.items()} | failed
