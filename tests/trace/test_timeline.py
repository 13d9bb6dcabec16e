"""What a timeline shows."""

import os
from collections import Counter

import pytest
from playing import DEVICE, SOME_WORK, files, play, traced
from timeline import STREAM_LANES, Timeline

# Far above the clocks' error, which a benchmark measures, and far below a nap.
SLACK_NS = 2_000_000
EVERYTHING = [
    *["stream a upload", "stream b", "gate g", "wait a g", "begin a step", "copy a", "record e a"],
    *["end a", "wait b e", "launch b", "fill b", "nap b", "follow a b", "signal g", "await e"],
    *["sync a", "thread launch a", "idle"],
]


def test_each_stream_and_thread_has_a_lane():
    timeline, ids = traced("stream a upload", "stream b", "launch a", "thread fill b", "idle")
    assert timeline.program == "player"
    assert timeline.lanes == {
        STREAM_LANES + ids["a"]: f'{DEVICE}:0 stream {ids["a"]} "upload"',
        STREAM_LANES + ids["b"]: f"{DEVICE}:0 stream {ids['b']}",
        timeline.pid: f"thread {timeline.pid}",
        ids["thread"]: f"thread {ids['thread']}",
    }


def test_work_has_spans_in_its_order():
    timeline, ids = traced("stream a", "launch a", "copy a", "fill a", "nap a", "sync a")
    launch, copy, fill, call = spans = timeline.on(ids["a"])
    assert [span.category for span in spans] == ["launch", "copy", "fill", "call"]
    assert (launch.name, copy.args, fill.args) == ("empty", {"bytes": 4096}, {"bytes": 2048})
    assert {span.depth for span in spans} == {0}
    assert len([span for span in timeline.of("queue") if span.lane == timeline.pid]) >= 4


def test_spans_have_the_devices_times_on_the_hosts_clock():
    steps = ["gate g", "wait a g", "launch a", "nap a", "time_out a", "now opened", "signal g"]
    timeline, at = traced("stream a", *steps, "sync a", "now done")
    wait, launch, call = timeline.on(at["a"])
    assert at["opened"] - SLACK_NS < wait.end <= launch.start
    assert call.start - SLACK_NS < at["nap_begins"]
    assert at["nap_ends"] - SLACK_NS < call.end < at["done"] + SLACK_NS


def test_an_idle_stream_is_not_drawn_as_busy():
    steps = ["launch a", "sync a", "nap b", "sync b", "now later", "launch a", "sync a"]
    timeline, at = traced("stream a", "stream b", *steps)
    first, second = timeline.on(at["a"])
    assert first.end - SLACK_NS < at["nap_begins"] and at["later"] - SLACK_NS < second.start


def test_ranges_nest_around_their_work():
    steps = ["begin a outer", "launch a", "begin a inner", "fill a", "end a", "end a", "copy a"]
    timeline, ids = traced("stream a", *steps, "sync a")
    outer, launch, inner, fill, copy = spans = timeline.on(ids["a"])
    assert (outer.name, inner.name) == ("outer", "inner")
    assert [span.depth for span in spans] == [0, 1, 1, 2, 0]


def test_a_record_has_an_arrow_to_each_wait():
    steps = ["gate g", "wait a g", "record e a", "wait b e", "wait c e", "signal g", "await e"]
    timeline, ids = traced("stream a", "stream b", "stream c", *steps, "idle")
    a, b, c = (ids[letter] for letter in "abc")
    expected = [("host", a), (a, b), (a, c), (a, "host")]
    assert Counter(timeline.arrows_between_lanes()) == Counter(expected)
    assert [span.name for span in timeline.on(b)] == [f"wait for event {ids['e']}"]
    assert f"record event {ids['e']}" in {source.name for source, _ in timeline.arrows}


def test_a_wait_for_a_stream_has_an_arrow():
    timeline, ids = traced("stream a", "stream b", "nap a", "follow b a", "launch b", "idle")
    (call,), (wait, launch) = timeline.on(ids["a"]), timeline.on(ids["b"])
    assert timeline.arrows_between_lanes() == [(ids["a"], ids["b"])]
    assert wait.name == f"wait for stream {ids['a']}" and call.end <= wait.end <= launch.start


def test_a_wait_keeps_the_recording_that_was_current():
    steps = ["gate g", "wait a g", "record e a", "wait c e", "record e b", "wait d e", "signal g"]
    timeline, ids = traced(*(f"stream {letter}" for letter in "abcd"), *steps, "idle")
    a, b, c, d = (ids[letter] for letter in "abcd")
    assert Counter(timeline.arrows_between_lanes()) == Counter([("host", a), (a, c), (b, d)])


@pytest.mark.parametrize("between", [[], ["flush"]], ids=["at once", "after a flush"])
def test_an_answer_from_the_cache_has_its_arrow_too(between):
    steps = ["launch a", "record e a", "await e", *between, "wait b e", "await e", "idle"]
    timeline, ids = traced("stream a", "stream b", *steps)
    a, b = ids["a"], ids["b"]
    assert Counter(timeline.arrows_between_lanes()) == Counter([(a, "host"), (a, "host"), (a, b)])


def test_backends_share_arrows_and_one_clock():
    steps = ["nap a", "record e a", "wait b e", "fill b", "follow a b", "record f a", "await f"]
    timeline, at = traced("stream a", "device cpu:1", "stream b", *steps, "now done")
    (call, _), (_, fill) = timeline.on(at["a"]), timeline.on(at["b"])
    assert {(at["a"], at["b"]), (at["b"], at["a"])} <= set(timeline.arrows_between_lanes())
    assert at["nap_ends"] - SLACK_NS < call.end <= fill.start < at["done"] + SLACK_NS


@pytest.mark.parametrize("step", ["sync a", "await e", "any g e", "idle", "free"])
def test_a_blocked_host_has_a_span(step):
    steps = ["gate g", "nap a", "record e a", "now before", step, "now after"]
    timeline, at = traced("stream a", *steps)
    (blocked,) = timeline.of("blocked")
    assert blocked.lane == timeline.pid
    assert at["before"] <= blocked.start and at["nap_ends"] <= blocked.end <= at["after"] + SLACK_NS


def test_a_timeout_has_a_span():
    timeline, ids = traced("stream a", "gate g", "wait a g", "time_out a", "signal g", "idle")
    blocked = timeline.of("blocked")[0]
    assert blocked.name == f"synchronize stream {ids['a']}" and blocked.end - blocked.start >= 20e6


def test_a_released_streams_work_still_shows():
    steps = ["gate g", "wait a g", "launch a", "release a", "signal g", "idle"]
    timeline, ids = traced("stream a", *steps)
    assert [span.category for span in timeline.on(ids["a"])] == ["wait", "launch"]


def test_a_trace_covers_only_its_own_time():
    first = ["start one.json", "fill a", "wait a e", "sync a", "stop"]
    second = ["start two.json", "copy a", "end a", "sync a", "stop"]
    before = [*SOME_WORK, "begin a early", "record e a"]
    ids = play(*before, *first, "launch a", *second, "launch a", "sync a", trace="")
    assert files() == ["one.json", "two.json"]
    assert [s.category for s in Timeline("one.json").of("launch", "copy", "fill")] == ["fill"]
    assert [s.category for s in Timeline("two.json").on(ids["a"])] == ["copy"]


def test_nothing_is_written_unless_asked():
    play(*SOME_WORK, "begin a step", "end a", "flush", trace="")
    assert files() == []


def test_an_older_and_longer_file_is_replaced():
    with open("run.json", "w") as old:
        old.write("x" * 1_000_000)
    assert len(traced("stream a", "launch a", "sync a")[0].of("launch")) == 1


HOSTILE = b'"},{"x":"\\ \n\t\x01\x7f %s \xc3\xa9 \xf0\x9f\x98\x80 \xff \xed\xa0\x80 \xe2\x82'
AS_TEXT = '"},{"x":"\\ \n\t\x01\x7f %s é 😀 \ufffd \ufffd\ufffd\ufffd \ufffd\ufffd'


def labelled(label):
    text = os.fsdecode(label)
    return [f"stream a {text}", f"begin a {text}", "end a", "sync a"]


@pytest.mark.parametrize(
    "label, text", [(HOSTILE, AS_TEXT), (b"\x01" * 255, "\x01" * 255)], ids=["hostile", "longest"]
)
def test_any_label_stays_text(label, text):
    timeline, ids = traced(*labelled(label))
    assert timeline.lanes[STREAM_LANES + ids["a"]].endswith(f'"{text}"')
    assert [span.name for span in timeline.on(ids["a"])] == [text]


def test_perfetto_reads_the_same(perfetto):
    timeline, _ = traced(*EVERYTHING, *labelled(HOSTILE))
    imported = perfetto("run.json")
    spans = [(timeline.lanes[s.lane], s.name, s.start, s.end - s.start) for s in timeline.spans]
    assert sorted(imported.slices) == sorted(spans)
    assert sorted(imported.arrows) == sorted((a.start, b.start) for a, b in timeline.arrows)
    assert len(imported.arrows) >= 4
