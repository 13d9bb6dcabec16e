"""An ONNX Runtime session as one more PyTorch operation: on any stream, and in a CUDA graph."""

import numpy
import onnxruntime
import torch
from anystream.onnxruntime import SessionStream
from onnxruntime.datasets import get_example


class Model:
    """A model from one float32 tensor "x" to one "y" of the same shape."""

    def __init__(self, path: str) -> None:
        self.stream = SessionStream("cuda")
        self.session = onnxruntime.InferenceSession(path, providers=self.stream.providers())

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        x = x.contiguous()
        y = torch.empty_like(x)
        binding = self.session.io_binding()
        layout = ("cuda", x.device.index, numpy.float32, tuple(x.shape))
        binding.bind_input("x", *layout, x.data_ptr())
        binding.bind_output("y", *layout, y.data_ptr())
        self.stream.run(self.session, binding)
        return y


def main() -> None:
    model = Model(get_example("sigmoid.onnx"))
    x = torch.zeros(3, 4, 5, device="cuda")
    expected = model(x + 2) * 3  # a first run allocates, which a capture does not allow

    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = model(x + 1) * 3
    x.fill_(1)
    graph.replay()
    print("the replay matches:", torch.equal(y, expected))


if __name__ == "__main__":
    main()
