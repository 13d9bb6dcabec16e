"""TVM-FFI: its real stream table and a C kernel on any CUDA driver, and with PyTorch on a GPU."""

import contextlib
import ctypes
import io
from concurrent.futures import ThreadPoolExecutor

import anystream
import pytest
from races import FRESH, STALE, Cell, cell_race, copy, default_stream, in_child, require, torch_race


def table_stream():
    """All that a kernel without anystream can ask."""
    import tvm_ffi

    return tvm_ffi.get_raw_stream(tvm_ffi.device("cuda:0"))


def as_tensor(cell):
    """NumPy writes the DLPack record, which is then marked as CUDA's."""
    import numpy
    import tvm_ffi

    capsule = numpy.ctypeslib.as_array((ctypes.c_int32 * 1).from_address(cell.address)).__dlpack__()
    unwrap = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    record = unwrap(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
    device_type = ctypes.c_int32.from_address(record + ctypes.sizeof(ctypes.c_void_p))
    device_type.value = tvm_ffi.DLDeviceType.kDLCUDA
    return tvm_ffi.from_dlpack(capsule)


def table_scenario():
    first, second = anystream.Stream("cuda:0"), anystream.Stream("cuda:0")
    names = {0: "default", first.native_handle: "first", second.native_handle: "second"}

    def ours():
        return names[anystream.current_stream("cuda:0").native_handle]

    def both():
        return [ours(), names[table_stream()]]

    seen = {"before loading": ours()}
    import numpy
    import tvm_ffi
    from tvm_ffi_call import build_kernel

    def theirs(stream):
        return tvm_ffi.use_raw_stream(tvm_ffi.device("cuda:0"), stream.native_handle)

    with theirs(first):
        seen["in theirs"] = both()
        with second:
            seen["ours in theirs"] = both()
            with theirs(default_stream()):
                seen["their default in ours"] = both()
            with ThreadPoolExecutor() as pool:
                seen["other thread"] = pool.submit(both).result()
        seen["back in theirs"] = both()
    seen["outside"] = both()

    kernel = build_kernel()

    def launch(to, source):
        kernel.copy(as_tensor(to), as_tensor(source))

    kernel_seen = {"control": cell_race(first, launch, default_stream())}
    with first:
        kernel_seen["ours"] = cell_race(first, launch, default_stream())
    with theirs(first):
        kernel_seen["theirs"] = cell_race(first, launch, default_stream())

    errors = []
    cell, host = as_tensor(Cell()), numpy.zeros(1, numpy.int32)
    for arguments in [(), (cell, 1), (cell, numpy.zeros(2, numpy.int32)), (host, cell)]:
        with pytest.raises((TypeError, ValueError)) as error:
            kernel.copy(*arguments)
        errors.append(error.typename)
    return {"table": seen, "kernel": kernel_seen, "errors": errors}


@pytest.fixture(scope="module")
def alone():
    require("tvm_ffi", "numpy")
    return in_child(table_scenario)


def test_the_table_and_our_current_stream_agree(alone):
    assert alone["table"] == {
        "before loading": "default",
        "in theirs": ["first", "first"],
        "ours in theirs": ["second", "second"],
        "their default in ours": ["default", "default"],
        "other thread": ["default", "default"],
        "back in theirs": ["first", "first"],
        "outside": ["default", "default"],
    }


def test_the_kernel_runs_on_the_stream_that_either_made_current(alone):
    assert alone["kernel"] == {"control": STALE, "ours": FRESH, "theirs": FRESH}


def test_the_kernel_refuses_wrong_arguments(alone):
    assert alone["errors"] == ["TypeError", "TypeError", "TypeError", "ValueError"]


def torch_scenario():
    import torch
    import tvm_ffi
    import tvm_ffi_call

    kernel = tvm_ffi_call.build_kernel()
    y = torch.empty(1024, device="cuda")

    def direct(x):
        kernel.copy(y, x)
        return y

    def converted(x):  # TVM-FFI cannot tell that these were PyTorch's, and leaves its table alone
        to, source = (tvm_ffi.from_dlpack(torch.utils.dlpack.to_dlpack(t)) for t in (y, x))
        kernel.copy(to, source)
        return y

    def control(x):
        copy(y.data_ptr(), x.data_ptr(), x.nbytes, table_stream())
        return y

    theirs, ours = torch.cuda.Stream(), anystream.Stream("cuda:0")
    with torch.cuda.stream(theirs):
        seen = {
            "torch": {
                f.__name__: torch_race(theirs, f, default_stream())
                for f in (direct, converted, control)
            }
        }
    with ours:
        seen["ours"] = {
            f.__name__: torch_race(ours, f, default_stream()) for f in (direct, converted)
        }
    with contextlib.redirect_stdout(io.StringIO()) as output:
        tvm_ffi_call.main()
    return seen | {"example": output.getvalue()}


@pytest.fixture(scope="module")
def with_torch():
    require("tvm_ffi", "torch", real_gpu=True)
    return in_child(torch_scenario, torch=True, timeout=60)


def test_the_kernel_runs_on_pytorchs_stream_where_the_table_alone_misses_it(with_torch):
    assert with_torch["torch"] == {"direct": FRESH, "converted": FRESH, "control": STALE}


def test_the_kernel_takes_pytorch_tensors_on_our_stream(with_torch):
    assert with_torch["ours"] == {"direct": FRESH, "converted": FRESH}


def test_the_example(with_torch):
    assert with_torch["example"] == "sum of the copy: 1024.0\n"
