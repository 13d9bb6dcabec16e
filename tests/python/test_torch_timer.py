"""The timer on PyTorch's operators."""

import contextlib

import anystream
import pytest
from torch_rig import needs_cuda, torch

pytestmark = needs_cuda


@pytest.fixture
def x():
    x = torch.zeros(1 << 22, device="cuda")
    torch.cuda.synchronize()
    return x


@pytest.mark.parametrize(
    "block",
    [contextlib.nullcontext, lambda: torch.cuda.Stream(), lambda: anystream.Stream("cuda")],
    ids=["default", "pytorch", "ours"],
)
def test_an_operator_is_timed_on_the_current_stream(x, block):
    with block():
        result = anystream.measure(lambda: x.add_(1), budget=0.2)
    assert result.method == "calibrated", result
    assert 0 < result.min_us <= result.median_us <= result.max_us
    assert x.min().item() >= len(result.samples_us)


def test_the_time_agrees_with_pytorchs_events():
    def work():
        torch.cuda._sleep(1_000_000)

    result = anystream.measure(work, stream=torch.cuda.Stream(), budget=0.2)
    start, end = (torch.Event("cuda", enable_timing=True) for _ in range(2))
    work()
    start.record()
    work()
    end.record()
    end.synchronize()
    assert result.median_us == pytest.approx(start.elapsed_time(end) * 1e3, rel=0.3), result


def test_an_operator_that_synchronizes_is_timed_without_a_hold(x):
    result = anystream.measure(lambda: x.sum().item(), budget=0.2)
    assert result.method == "fallback", result
    assert result.median_us > 0


def test_an_operator_on_another_stream_is_no_work(x):
    other = torch.cuda.Stream()

    def work():
        with other:
            x[:4].add_(1)

    with pytest.raises(anystream.Error) as refusal:
        anystream.measure(work, budget=0.2)
    assert refusal.value.status == "ANYS_ERROR_NO_WORK"
    other.synchronize()


def test_do_bench_forgets_gradients():
    weight = torch.ones(1024, device="cuda", requires_grad=True)
    assert anystream.do_bench(lambda: (weight * 3).sum().backward(), grad_to_none=[weight]) > 0
    assert weight.grad.eq(3).all()
