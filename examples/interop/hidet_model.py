"""A compiled Hidet model runs on the current stream, whether PyTorch or anystream set it."""

from collections.abc import Callable

import anystream
import anystream.hidet
import hidet
import torch

SIZE = 1024


def compile_model() -> Callable[[torch.Tensor], torch.Tensor]:
    # Hidet 0.6.1 fails to run a CUDA model where a HIP runtime is installed too.
    hidet.hip.available = lambda: False
    x = hidet.symbol([SIZE], device="cuda")
    compiled = hidet.trace_from(hidet.ops.relu(x), [x]).build()
    # The first run profiles the kernels, and waits for the device.
    compiled.run_async([hidet.from_torch(torch.zeros(SIZE, device="cuda"))])
    # PyTorch's allocator keeps each stream's memory apart, and Hidet's does not.
    return lambda x: compiled.run_async([x], output_to_torch_tensor=True)[0]


def main() -> None:
    anystream.hidet.follow()
    model = compile_model()

    with torch.cuda.stream(torch.cuda.Stream()):
        print("PyTorch's stream:", model(torch.ones(SIZE, device="cuda")).sum().item())
    with anystream.Stream("cuda"):
        print("anystream's stream:", model(torch.ones(SIZE, device="cuda")).sum().item())


if __name__ == "__main__":
    main()
