"""A timeline as a strict JSON parser reads it, checked for what must hold in every one."""

import json
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

STREAM_LANES = 2**30


@dataclass
class Span:
    lane: int
    category: str
    name: str
    args: dict
    depth: int
    start: int  # in nanoseconds
    end: int | None = None


def _refuse(constant):
    raise ValueError(f"{constant} is not JSON")


def _without_repeats(pairs):
    assert len(dict(pairs)) == len(pairs), pairs
    return dict(pairs)


def parse(data):
    return json.loads(
        data.decode(),
        parse_float=Decimal,
        parse_constant=_refuse,
        object_pairs_hook=_without_repeats,
    )


class Timeline:
    def __init__(self, path, killed=False):
        """A kill can tear the last line, which Perfetto then drops too."""
        data = Path(path).read_bytes()
        if killed and not data.rstrip().endswith(b"\n]"):
            data = data[: data.rindex(b"\n")] + b"\n]"
        events = parse(data)
        (self.pid,) = {event["pid"] for event in events}
        self.lanes, self.spans, self.lost, self.program = {}, [], 0, None
        self._open, self._latest = defaultdict(list), defaultdict(int)
        self._sources, self._targets = {}, []
        for event in events:
            self._add(event)
        self.unfinished = [span for span in self.spans if span.end is None]
        self.arrows = [(self._sources[bind], target) for bind, target in self._targets]
        assert all(source.start < target.start for source, target in self.arrows)
        assert {span.lane for span in self.spans} <= set(self.lanes)

    def _add(self, event):
        lane, phase, ns = event["tid"], event["ph"], int(event["ts"] * 1000)
        if phase == "M":
            if event["name"] == "thread_name":
                self.lanes[lane] = event["args"]["name"]
            else:
                self.program = event["args"]["name"]
            return
        if phase == "C":
            assert event["name"] == "lost records" and event["args"]["count"] >= self.lost
            self.lost = event["args"]["count"]
            return
        assert ns > self._latest[lane], event
        self._latest[lane] = ns
        if phase == "E":
            self._open[lane].pop().end = ns
            return
        span = Span(lane, event["cat"], event["name"], event.get("args"), len(self._open[lane]), ns)
        self.spans.append(span)
        if phase == "B":
            self._open[lane].append(span)
            return
        assert (phase, event["dur"]) == ("X", 0)
        span.end = ns
        if event.get("flow_out"):
            assert self._sources.setdefault(event["bind_id"], span) is span
        if event.get("flow_in"):
            self._targets.append((event["bind_id"], span))

    def of(self, *categories):
        return [span for span in self.spans if span.category in categories]

    def on(self, stream_id):
        """A stream's spans in order, without the ends of arrows."""
        spans = self.of("launch", "copy", "fill", "call", "range", "wait")
        return [span for span in spans if span.lane == STREAM_LANES + stream_id]

    def arrows_between_lanes(self):
        """Each as (from, to), where a lane is a stream's id or "host"."""

        def name(span):
            return span.lane - STREAM_LANES if span.lane >= STREAM_LANES else "host"

        return [(name(source), name(target)) for source, target in self.arrows]
