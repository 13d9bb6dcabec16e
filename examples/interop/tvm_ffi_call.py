"""Builds tvm_ffi_kernel.c, and calls it with PyTorch tensors on a side stream."""

import subprocess
import tempfile
from pathlib import Path

import anystream
import tvm_ffi
from tvm_ffi import libinfo


def build_kernel() -> tvm_ffi.Module:
    source = Path(__file__).with_name("tvm_ffi_kernel.c")
    includes = [f"-I{folder}" for folder in (anystream.get_include(), *libinfo.include_paths())]
    libraries = [anystream.get_library(), libinfo.find_libtvm_ffi()]
    with tempfile.TemporaryDirectory() as folder:
        kernel = f"{folder}/kernel.so"
        command = ["cc", "-shared", "-fPIC", *includes, str(source), *libraries, "-o", kernel]
        subprocess.run(command, check=True)
        return tvm_ffi.load_module(kernel)


def main() -> None:
    import torch

    kernel = build_kernel()
    with torch.cuda.stream(torch.cuda.Stream()):
        x = torch.ones(1024, device="cuda")
        y = torch.empty_like(x)
        kernel.copy(y, x)
        print("sum of the copy:", y.sum().item())


if __name__ == "__main__":
    main()
