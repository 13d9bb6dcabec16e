"""Two sessions that copy "x" to "y" on their compute stream: ONNX Runtime's, and a stand-in."""

import ctypes
import math
import re
import subprocess
from pathlib import Path

import anystream
from races import HERE, copy

LIBRARIES = "libcublas.so.13 libcublasLt.so.13 libcudart.so.13 libcudnn.so.9 libcurand.so.10"
IDENTITY = """<ir_version: 8, opset_import: ["" : 17]>
copy (float[1] x) => (float[1] y) { y = Identity(x) }"""


def _output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def real_sessions(folder):
    """Makes sessions of the real CUDA provider, which needs none of NVIDIA's libraries for a copy.

    Those become one library: cudart_over_driver.c, and "return 0" for every other function.
    """
    import onnx.parser
    import onnxruntime

    provider = Path(onnxruntime.__file__).parent / "capi/libonnxruntime_providers_cuda.so"
    driver = ctypes.CDLL("libcuda.so.1", ctypes.RTLD_GLOBAL)
    names = re.findall(r" U (_*cu\w+)", _output("nm", "-D", provider))
    names += ["cudnnCreate", "cudnnSetStream", "cudnnDestroy"]  # looked up at run time
    others, runtime = Path(folder, "others.c"), Path(folder, "runtime.so")
    idle = "__attribute__((weak)) int {}(void) {{ return 0; }}\n"
    others.write_text("".join(idle.format(name) for name in names if not hasattr(driver, name)))
    _output("cc", "-shared", "-fPIC", HERE / "cudart_over_driver.c", others, "-o", runtime)
    library = ctypes.CDLL(runtime, ctypes.RTLD_GLOBAL)
    for name in LIBRARIES.split():
        alias = Path(folder, name)
        _output("cc", "-shared", f"-Wl,-soname,{name},--no-as-needed", runtime, "-o", alias)
        ctypes.CDLL(alias)
    model = onnx.parser.parse_model(IDENTITY).SerializeToString()

    class Session(onnxruntime.InferenceSession):
        def __init__(self, providers):
            super().__init__(model, providers=providers)

        @property
        def last_stream(self):
            return ctypes.c_void_p.in_dll(library, "last_stream").value or 0

    return Session


class StandInBinding(dict):
    def bind_input(self, name, device_type, device_id, element_type, shape, buffer_ptr):
        self[name] = (buffer_ptr, math.prod(shape) * element_type().itemsize)

    bind_output = bind_input


class StandInSession:
    """Treats streams as the CUDA provider does; the same tests run on both to keep it so."""

    def __init__(self, model=None, *, providers):
        [(self.provider, self.options)] = providers
        self.own = anystream.Stream("cuda:0")
        self.last_stream = int(self.options["user_compute_stream"]) or self.own.native_handle

    def get_provider_options(self):
        return {self.provider: self.options, "CPUExecutionProvider": {}}

    def io_binding(self):
        return StandInBinding()

    def run_with_iobinding(self, binding, run_options):
        (source, size), (to, _) = binding["x"], binding["y"]
        copy(to, source, size, self.last_stream)
        if run_options.get_run_config_entry("disable_synchronize_execution_providers") != "1":
            anystream.Stream.from_handle(self.last_stream, "cuda:0").synchronize()
