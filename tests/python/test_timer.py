"""measure, compare and do_bench. Accuracy is for the benchmarks."""

import itertools
import statistics
import types

import anystream
import pytest
from anystream import Stream
from rig import Filler

FEW = {"min_samples": 8, "max_samples": 8, "budget": 60}


def test_a_measurement_agrees_with_its_samples(stream, filler):
    taken = anystream.measure(filler(1 << 20), stream=stream, bytes=1 << 20, operations=5, **FEW)
    samples = taken.samples_us
    assert len(samples) == 8 and taken.median_us == pytest.approx(statistics.median(samples))
    assert taken.mean_us == pytest.approx(statistics.mean(samples))
    assert (taken.min_us, taken.max_us) == (min(samples), max(samples))
    assert (taken.quantile(0), taken.quantile(1)) == (min(samples), max(samples))
    assert taken.median_low_us <= taken.median_us <= taken.median_high_us
    assert taken.gigabytes_per_second == pytest.approx((1 << 20) / taken.median_us / 1e3)
    assert taken.operations_per_second == pytest.approx(5e6 / taken.median_us)
    assert not taken.cold_cache and taken.method in repr(taken) and taken.stop in repr(taken)
    with pytest.raises(ValueError):
        taken.quantile(1.5)
    with pytest.raises(TypeError):
        taken.quantile("half")


def test_compare_sets_up_each_call_and_gives_ratios(stream, filler):
    calls = []

    def logged(name, work):
        return lambda: (calls.append(name), work())

    works = logged("small", filler(1 << 16)), logged("large", filler(1 << 20))
    with stream:
        small, large = anystream.compare(iter(works), set_up=lambda: calls.append("set up"), **FEW)
    assert set(calls[::2]) == {"set up"} and set(calls[1::2]) == {"small", "large"}
    rounds = [a / b for a, b in zip(large.samples_us, small.samples_us, strict=True)]
    assert small.ratio == 1 and large.ratio == pytest.approx(statistics.median(rounds))


def test_work_on_another_stream_is_not_timed(stream, filler):
    work, other = filler(64), Stream(stream.device)

    def elsewhere():
        with other:
            work()

    with pytest.raises(anystream.Error) as raised:
        anystream.measure(elsewhere, stream=stream)
    assert raised.value.status == "ANYS_ERROR_NO_WORK"


@pytest.mark.parametrize("failing_call", [0, 1, 2, 3, 6, 7])
def test_an_exception_comes_through_and_leaves_the_stream_free(stream, filler, failing_call):
    work, calls = filler(64), itertools.count()

    def step():
        if next(calls) == failing_call:
            raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        anystream.measure(lambda: (work(), step()), set_up=step, stream=stream, **FEW)
    assert next(calls) == failing_call + 1
    stream.synchronize(60)


def test_python_calls_can_be_timed():
    stream, runs = Stream("cpu"), []
    taken = anystream.measure(lambda: stream.call(lambda: runs.append(1)), stream=stream, **FEW)
    assert len(runs) >= len(taken.samples_us) == 8


def test_work_that_synchronizes_falls_back(stream, filler):
    work = filler(64)
    taken = anystream.measure(lambda: (work(), stream.synchronize()), stream=stream, **FEW)
    assert taken.method == "fallback"


@pytest.mark.parametrize(
    "options",
    [{"precision": -1}, {"precision": float("nan")}, {"budget": -1}, {"bytes": -1}, {"fns": []}],
)
def test_bad_options(options):
    with pytest.raises(ValueError):
        anystream.compare(**{"fns": [print], "stream": Stream("cpu")} | options)


def test_do_bench_answers_as_triton_expects(gpu):
    work, tensor = Filler(gpu, 1 << 20), types.SimpleNamespace(grad=1)
    with Stream(gpu):
        median, low, high = anystream.do_bench(work, rep=5, quantiles=(0.5, 0.2, 0.8))
        assert 0 < low <= median <= high
        assert isinstance(anystream.do_bench(work, rep=1, quantiles=[0.5]), float)
        assert isinstance(anystream.do_bench(work, rep=1, grad_to_none=[tensor]), float)
        assert min(anystream.do_bench(work, rep=1, return_mode="all")) > 0
    assert tensor.grad is None
    with pytest.raises(ValueError, match="return_mode"):
        anystream.do_bench(work, return_mode="mode")
    work.free()
