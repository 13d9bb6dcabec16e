"""PyTorch's work in a timeline."""

import json

import anystream
import pytest
from torch_rig import held, needs_cuda, torch

pytestmark = needs_cuda


def ranges_in(path):
    """The milliseconds of each, by its name. None may hold another span."""
    events = [e for e in json.loads(path.read_text()) if e["ph"] in "BE" and e["tid"] >= 2**30]
    return {
        begin["name"]: (end["ts"] - begin["ts"]) / 1e3
        for begin, end in zip(events[::2], events[1::2], strict=True)
        if begin["cat"] == "range"
    }


@pytest.mark.parametrize("make", [torch.cuda.Stream, anystream.Stream], ids=["pytorch", "ours"])
def test_a_range_has_the_device_time_of_pytorchs_work(tmp_path, make):
    x = torch.ones(4096, 4096, device="cuda")
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    torch.cuda.synchronize()
    with make():
        stream = anystream.current_stream("cuda")
        y = x @ x
        with anystream.trace(tmp_path / "run.json"), held(stream):
            with stream.range("nothing"):
                pass
            with stream.range("matmul"):
                start.record()
                for _ in range(8):
                    torch.mm(x, x, out=y)
                end.record()
    found = ranges_in(tmp_path / "run.json")
    assert found["matmul"] == pytest.approx(start.elapsed_time(end), rel=0.1)
    assert found["nothing"] < found["matmul"] / 2


def test_a_range_does_not_spoil_a_graph_capture(tmp_path):
    x = torch.zeros(16, device="cuda").add_(0)
    graph = torch.cuda.CUDAGraph()
    with anystream.trace(tmp_path / "run.json"):
        with torch.cuda.graph(graph), anystream.current_stream("cuda").range("captured"):
            x.add_(1)
        with anystream.current_stream("cuda").range("replays"):
            graph.replay()
            graph.replay()
        torch.cuda.synchronize()
    assert x.tolist() == [2] * 16
    assert "replays" in (tmp_path / "run.json").read_text()
