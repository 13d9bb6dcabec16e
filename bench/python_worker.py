"""Times operations in Python for wide.py, which describes the requests that this answers."""

import gc
import os
import sys

import anystream
from python_race import Racecourse
from python_rows import ROWS, Row

MOST_GPU_STREAMS = 1000  # each takes memory on the device


class Crowd:
    """Objects that only stay alive. Their native objects burden the peers' driver too."""

    def __init__(self) -> None:
        self.events: list[anystream.Event] = []
        self.streams: list[anystream.Stream] = []
        self.notifications = 0
        # On another device, so that this one can still be synchronized.
        self.gate = anystream.Event.manual(None, "cpu:1")
        self.stuck = anystream.Stream("cpu:1")
        self.stuck.wait_event(self.gate)

    def grow_to(self, live: int) -> str:
        on_cpu = anystream.current_stream().device.type == "cpu"
        for i in range(len(self.streams), live if on_cpu else min(live, MOST_GPU_STREAMS)):
            self.streams.append(anystream.Stream())
            assert i % 2 == 0 or self.streams[i].native_handle
        self.events += [self.streams[i % 8].record_event() for i in range(len(self.events), live)]
        for i in range(self.notifications, live):
            self.stuck.record_event().notify(lambda _: os.abort(), timeout=3600 if i % 2 else None)
        self.notifications = live
        return f"{len(self.events)} events, {len(self.streams)} streams, {live} notifications"


def race(course: Racecourse, row: Row, threads: int) -> dict[str, float]:
    """A late failure loses the row, but not the seconds that a new worker would take."""
    try:
        return course.race(row, threads, 9, budget_s=0.1)
    except Exception as error:
        print(f"{row.name}: {error!r}"[:200], file=sys.stderr)
        return {"anystream": float("nan")}


def main() -> None:
    gc.disable()  # as timeit does, but for all threads at once
    course, crowd = Racecourse(8), Crowd()
    print(f"{anystream.current_stream().device}; {', '.join(course.libraries)}")
    print(*(name for name, row in ROWS.items() if row.needs in course.libraries), sep="\t")
    for line in sys.stdin:
        request, count, *name = line.strip().split(maxsplit=2)
        if request == "live":
            print(crowd.grow_to(int(count)))
        else:
            ns = race(course, ROWS[name[0]], int(count))
            print(*(f"{library}={value:.1f}" for library, value in ns.items()), sep="\t")
    os._exit(0)  # the crowd's stream is stuck for good


if __name__ == "__main__":
    main()
