"""do_bench inside Triton's autotuner."""

import math

import anystream
import pytest
from torch_rig import needs_cuda, torch

pytestmark = needs_cuda
triton = pytest.importorskip("triton")
tl = pytest.importorskip("triton.language")


@triton.jit
def halve(source, target, ROUNDS: tl.constexpr):
    offsets = tl.arange(0, 128)
    values = tl.load(source + offsets)
    for _ in range(ROUNDS):
        values = values * 0.5 + 1.0
    tl.store(target + offsets, values)


def test_the_autotuner_picks_the_kernel_with_least_work():
    configs = [triton.Config({"ROUNDS": rounds}) for rounds in (100_003, 1, 20_011)]
    tuned = triton.autotune(configs, key=[], do_bench=anystream.do_bench)(halve)
    source, target = torch.full((128,), 8.0, device="cuda"), torch.zeros(128, device="cuda")
    tuned[(1,)](source, target)

    timings = {config.kwargs["ROUNDS"]: times for config, times in tuned.configs_timings.items()}
    for median, low, high in timings.values():
        assert 0 <= low <= median <= high < math.inf, timings
    assert timings[1] < timings[20_011] < timings[100_003]
    assert tuned.best_config.kwargs == {"ROUNDS": 1}
    assert target.eq(5).all()
