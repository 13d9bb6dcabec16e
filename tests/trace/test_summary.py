"""The command's figures, on timelines whose answers are known."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from playing import COMMAND, run
from timeline import STREAM_LANES

A, B, C = (STREAM_LANES + n for n in (1, 2, 3))
THREAD = 7
UPTIME_US = 100 * 86400 * 10**6


def line(phase, lane, us, **rest):
    tail = json.dumps(rest, separators=(",", ":"), ensure_ascii=False)[1:]
    return f'{{"ph":"{phase}","pid":7,"tid":{lane},"ts":{us}.000{"," * bool(rest)}{tail}'


def named(lane, name):
    return [line("M", lane, 0, name="thread_name", args={"name": name})]


def span(lane, category, start, end, *inner, name="x"):
    ending = [] if end is None else [line("E", lane, UPTIME_US + end)]
    return [line("B", lane, UPTIME_US + start, cat=category, name=name), *sum(inner, []), *ending]


def write(*groups, path="t.json"):
    Path(path).write_text("[" + "\n,".join(each for group in groups for each in group) + "\n]\n")


def summary(*arguments):
    ended = run(COMMAND, "trace", "--json", *(arguments or ["t.json"]))
    assert (ended.returncode, ended.stderr) == (0, "")
    return json.loads(ended.stdout)["timelines"][0]


def text():
    return run(COMMAND, "trace", "--read", "t.json", check=True).stdout


def write_pipeline():
    write(
        named(A, "upload") + named(B, "compute") + named(C, "idle") + named(THREAD, "thread 7"),
        span(THREAD, "queue", 0, 900),
        span(B, "wait", 1000, 1200, name="wait for event 5") + span(B, "launch", 1200, 2000),
        span(A, "copy", 1000, 1200) + span(A, "copy", 1300, 1700),
        span(THREAD, "blocked", 1100, 2100, name="synchronize stream 2"),
    )


def test_shares_overlap_and_waits():
    write_pipeline()
    found = summary()
    assert found["active_us"] == 1000
    assert [tuple(stream.values()) for stream in found["streams"]] == [
        ("compute", 1, 800, 200, 0.8),
        ("upload", 2, 600, 0, 0.6),
        ("idle", 0, 0, 0, 0),
    ]
    assert found["overlap"] == {
        "factor": 1.4,
        "peak_streams": 2,
        "any_busy_us": 1000,
        "several_busy_us": 400,
    }
    assert [tuple(wait.values()) for wait in found["longest_waits"]] == [
        ("thread 7", "synchronize stream 2", 1100, 1000),
        ("compute", "wait for event 5", 1000, 200),
    ]
    assert (found["unfinished"], found["lost_records"]) == ([], 0)


def test_the_text_says_the_same():
    write_pipeline()
    rows = [" ".join(row.split()) for row in text().splitlines()]
    assert {
        "80.0% 20.0% 800.0 us 1 compute",
        "Overlap: 1.40x, as 1.400 ms of work took 1.000 ms; up to 2 streams at once.",
        "Several streams were busy 40.0% of the time, one 60.0% and none 0.0%.",
        "1.000 ms from 1.100 ms thread 7: synchronize stream 2",
    } <= set(rows)
    assert not any(row.startswith(("Lost", "Unfinished")) for row in rows)


def test_a_range_is_busy_but_for_its_waits_and_counts_once():
    inner = span(A, "range", 10, 60, span(A, "launch", 20, 30), span(A, "wait", 30, 55))
    write(span(A, "range", 0, 100, inner))
    found = summary()
    assert (found["streams"][0]["busy_us"], found["streams"][0]["waiting_us"]) == (75, 25)
    assert (found["overlap"]["factor"], found["overlap"]["peak_streams"]) == (1, 1)


def test_streams_that_take_turns_do_not_overlap():
    write(span(B, "launch", 10, 20), span(A, "launch", 0, 10), span(A, "launch", 20, 30))
    assert "Overlap: none." in text()


def test_only_the_longest_waits_are_kept():
    lengths = [3, 9, 1, 7, 8, 2, 6, 4, 5]
    write(*(span(A, "wait", 10 * i, 10 * i + n, name=str(n)) for i, n in enumerate(lengths)))
    assert [wait["name"] for wait in summary()["longest_waits"]] == list("98765")


def test_unfinished_spans_last_to_the_end_and_lost_records_show():
    lost = [
        line("C", THREAD, UPTIME_US + n, name="lost records", args={"count": n}) for n in (3, 50)
    ]
    write(span(A, "range", 0, None, span(A, "wait", 10, None, name="stuck"), name="step"), lost)
    found = summary()
    assert [(s["name"], s["duration_us"]) for s in found["unfinished"]] == [
        ("step", 50),
        ("stuck", 40),
    ]
    assert (found["streams"][0]["busy_us"], found["lost_records"]) == (10, 50)
    assert "Unfinished" in text() and "Lost records: 50" in text()


def test_many_streams_in_any_order_agree_with_counting():
    chance, lanes, busy = random.Random(1), [], [0] * 20000
    for lane in range(A, A + 20):
        moments = sorted(chance.sample(range(len(busy)), 2000))
        pairs = list(zip(moments[::2], moments[1::2], strict=True))
        lanes.append([each for start, end in pairs for each in span(lane, "fill", start, end)])
        for us in (us for start, end in pairs for us in range(start, end)):
            busy[us] += 1
    bursts = []
    while lanes := [lane for lane in lanes if lane]:
        lane, size = chance.choice(lanes), chance.randrange(1, 500)
        bursts.append(lane[:size])
        del lane[:size]
    write(*bursts)
    assert summary()["overlap"] == {
        "factor": pytest.approx(sum(busy) / sum(n > 0 for n in busy)),
        "peak_streams": max(busy),
        "any_busy_us": sum(n > 0 for n in busy),
        "several_busy_us": sum(n > 1 for n in busy),
    }
    assert "and 4 more" in text()


def test_memory_does_not_grow_with_the_file():
    def peak_kib(spans):
        pair = "\n,".join(span(A, "fill", 0, 1)).replace(f"{UPTIME_US}", "%d")
        pair = pair.replace(f"{UPTIME_US + 1}", "%d")
        write(pair % (2 * i, 2 * i + 1) for i in range(spans))
        # It waits at the full pipe, having read the first file.
        command = [COMMAND, "trace", "--json", "t.json", *["small.json"] * 1000]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert f'"operations": {spans},'.encode() in process.stdout.read(4096)
            status = Path(f"/proc/{process.pid}/status").read_text()
            process.kill()
        return int(status.partition("VmHWM:")[2].split()[0])

    if os.environ["ANYS_TEST_SANITIZER"] != "none":
        pytest.skip("a sanitizer keeps freed memory")
    write(span(A, "fill", 0, 1), path="small.json")
    assert peak_kib(400_000) - peak_kib(10_000) < 1024


def test_any_label_stays_text():
    label = 'a "quoted\\" \n\t\x1b[2J é \ufffd %s'
    write(named(A, label), span(A, "wait", 0, 1, name=label))
    found = summary()
    assert found["streams"][0]["name"] == found["longest_waits"][0]["name"] == label
    assert 'a "quoted\\" \\x0a\\x09\\x1b[2J é \ufffd %s\n' in text()


def test_a_file_can_be_torn_anywhere():
    write(span(A, "copy", 0, 5), span(A, "wait", 6, None, name='"\x01'))
    whole = Path("t.json").read_bytes()
    paths = [f"{size}.json" for size in range(whole.rindex(b"\n,"), len(whole))]
    for path in paths:
        Path(path).write_bytes(whole[: int(Path(path).stem)])
    found = json.loads(run(COMMAND, "trace", "--json", *paths, check=True).stdout)["timelines"]
    assert [each["streams"][0]["busy_us"] for each in found] == [5] * len(paths)


@pytest.mark.parametrize(
    "content, cause",
    [
        (None, "No such file"),
        ("", "it is empty"),
        ('{"traceEvents": []}', "not a timeline that anystream wrote"),
        ('[{"name": "another tool\'s"}]', "line 1 is not as anystream writes it"),
        ("[" + line("E", A, 1) + "\n,{\n]\n", "line 2 is not"),
        ("[" + line("E", A, 1) + "," + line("E", A, 2) + "]", "line 1 is not"),
        ("[" + line("E", A, 10**30) + "\n]\n", "line 1 is not"),
    ],
    ids=["missing", "empty", "an object", "another tool's", "broken", "on one line", "huge time"],
)
def test_a_bad_file_is_named_and_the_rest_are_read(content, cause):
    write_pipeline()
    if content is not None:
        Path("bad").write_text(content)
    ended = run(COMMAND, "trace", "--read", "bad", "t.json")
    assert ended.returncode == 1 and "Overlap: 1.40x" in ended.stdout
    assert ended.stderr.startswith("anystream: cannot read bad: ") and cause in ended.stderr
