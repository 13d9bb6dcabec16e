"""Times every operation beside its rivals, with 1 and 8 threads and 10 and 100,000 live objects.

$ANYS_DEVICE picks the device; only CUDA has rivals. A worker process does the timing, so that an
operation that crashes or hangs loses only its own figures. The worker prints a line about itself
and a line of its operations' names, and then answers each request with a line:

    live COUNT          what it now keeps alive
    time THREADS NAME   LIBRARY=NANOSECONDS for each library, with tabs between
"""

import argparse
import contextlib
import csv
import itertools
import math
import os
import re
import select
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from results import LIVE, THREADS, Result, table

START_S, OPERATION_S = 60, 10


class Worker:
    def __init__(self, command: list[str]) -> None:
        # The live notifications wait on a second CPU device.
        environment = os.environ | {"ANYS_CPU_DEVICES": "2", "PYTHONUNBUFFERED": "1"}
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, env=environment)
        self.about = self.read(START_S)
        self.names = self.read(START_S).strip().split("\t")
        self.live = 0

    def read(self, timeout_s: float) -> str:
        assert self.process.stdout
        answered = select.select([self.process.stdout], [], [], timeout_s)[0]
        line = self.process.stdout.readline() if answered else b""
        if not line:
            self.stop()
            raise ChildProcessError("it crashed" if answered else f"it hung for {timeout_s} s")
        return line.decode().rstrip("\n")

    def ask(self, request: str, timeout_s: float) -> str:
        assert self.process.stdin
        with contextlib.suppress(BrokenPipeError):  # the read reports it
            self.process.stdin.write(f"{request}\n".encode())
        return self.read(timeout_s)

    def race(self, name: str, threads: int) -> dict[str, float]:
        answer = self.ask(f"time {threads} {name}", OPERATION_S)
        pairs = (pair.split("=") for pair in answer.strip().split("\t"))
        return {library: float(ns) for library, ns in pairs}

    def grow_to(self, live: int) -> None:
        if live != self.live:
            start = time.monotonic()
            crowd = self.ask(f"live {live}", START_S)
            print(f"Live: {crowd} ({time.monotonic() - start:.1f} s)", flush=True)
            self.live = live

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


def sweep(command: list[str], pattern: str) -> Iterator[Result]:
    """A figure that could not be had is NaN. An operation that ends its worker is not run again."""
    worker = Worker(command)
    print(worker.about, flush=True)
    names = [name for name in worker.names if re.search(pattern, name)]
    broken = set()
    try:
        for live, threads, name in itertools.product(LIVE, THREADS, names):
            ns = {"anystream": float("nan")}
            if name not in broken:
                if worker.process.returncode is not None:
                    worker = Worker(command)
                worker.grow_to(live)
                try:
                    ns = worker.race(name, threads)
                except ChildProcessError as error:
                    print(f"{name}, {threads} threads, {live} live: {error}", flush=True)
                    broken.add(name)
            yield from (Result(name, threads, live, *pair) for pair in ns.items())
    finally:
        worker.stop()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--only", default="", help="a regular expression for operations' names")
    parser.add_argument("--seconds", type=float, default=600, help="stop early after this long")
    parser.add_argument("csv", type=Path, help="the file for all figures")
    parser.add_argument("worker", nargs=argparse.REMAINDER, help="the worker's command")
    arguments = parser.parse_args()
    results, start = [], time.monotonic()
    with arguments.csv.open("w", buffering=1, newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(Result._fields)
        try:
            for result in sweep(arguments.worker, arguments.only):
                writer.writerow(result)
                results.append(result)
                if time.monotonic() - start > arguments.seconds:
                    sys.exit("Out of time.")
        except ChildProcessError as error:
            sys.exit(f"The worker could not be set up: {error}.")
        finally:
            print(f"{table(results)}\n{time.monotonic() - start:.0f} s", flush=True)
    if any(math.isnan(result.ns) for result in results):
        sys.exit("Some operations failed.")


if __name__ == "__main__":
    main()
