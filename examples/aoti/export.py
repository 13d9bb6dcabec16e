"""Compiles a small model for the runner, and saves its inputs and what eager PyTorch makes of them.

usage: export.py DEVICE FOLDER
"""

import sys
from pathlib import Path

import numpy
import torch


class Model(torch.nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.layer = torch.nn.Linear(8, 5)

    def forward(self, x: torch.Tensor, counts: torch.Tensor) -> tuple[torch.Tensor, ...]:
        y = torch.sin(self.layer(x)) * counts
        return y, y.t(), counts + 1


device, folder = sys.argv[1], Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
torch.manual_seed(0)
model = Model().to(device).requires_grad_(False)
inputs = torch.randn(4, 8, device=device), torch.arange(5, device=device)

for name, tensors in ("input", inputs), ("expected", model(*inputs)):
    for i, tensor in enumerate(tensors):
        numpy.save(folder / f"{name}{i}.npy", tensor.contiguous().cpu().numpy())
program = torch.export.export(model, inputs)
torch._inductor.aoti_compile_and_package(program, package_path=str(folder / "model.pt2"))
