"""What the wheel holds, and what importing it costs."""

import ctypes
import importlib.metadata
import json
import shutil
import subprocess
import sys
from pathlib import Path

import anystream
import pytest
from rig import run_python


def test_importing_loads_next_to_nothing():
    code = """
        import os, sys
        sys.path.append(sys.argv[1])
        before = set(sys.modules)
        import anystream
        anystream.get_include(), anystream.get_library()
        print(*{name.partition(".")[0] for name in set(sys.modules) - before})
        print(len(os.listdir("/proc/self/task")), "anystream-1" in open("/proc/self/maps").read())
    """
    # Without `site`, whose hooks may import anything first.
    command = [sys.executable, "-S", "-c", "if 1:" + code, Path(anystream.__file__).parents[1]]
    modules, rest = subprocess.check_output(command, text=True).splitlines()
    assert set(modules.split()) <= {"anystream", "atexit", "__future__"}
    assert rest == "1 False"


def test_the_wheel_is_abi3_and_needs_nothing():
    distribution = importlib.metadata.distribution("anystream")
    assert "-abi3-" in distribution.read_text("WHEEL") and not distribution.requires
    assert distribution.version == anystream.__version__
    assert sum("libanystream" in file.name for file in distribution.files) == 1
    assert [point.name for point in distribution.entry_points] == ["anystream"]


def test_the_command_finds_the_packages_plugins():
    def command(*arguments):
        return subprocess.run([sys.executable, "-m", "anystream", *arguments], capture_output=True)

    backends = {
        each["name"]: each for each in json.loads(command("info", "--json").stdout)["backends"]
    }
    assert (
        Path(backends["cuda"]["plugin"])
        .resolve()
        .is_relative_to(Path(anystream.get_library()).resolve().parent)
    )
    assert all(backends[name]["plugin"] or backends[name]["build_needs"] for name in ("hip", "ze"))
    assert command("nonsense").returncode == 2


@pytest.mark.skipif(not shutil.which("cc"), reason="no C compiler")
def test_an_extension_shares_the_library(tmp_path, stream):
    source = """
        #include <anystream/anystream.h>
        uint64_t current_id(const char *name) {
            anys_device *device;
            anys_stream *stream = NULL;
            if (anys_device_get(name, &device) == ANYS_OK)
                anys_stream_current(device, &stream);
            uint64_t id = anys_stream_id(stream);
            anys_stream_release(stream);
            return id;
        }
    """
    (tmp_path / "extension.c").write_text(source)
    flags = ["-shared", "-fPIC", "-I", anystream.get_include(), "-o", "extension.so"]
    subprocess.run(["cc", *flags, "extension.c", anystream.get_library()], cwd=tmp_path, check=True)
    extension = ctypes.CDLL(tmp_path / "extension.so")
    extension.current_id.restype = ctypes.c_uint64
    with stream:
        assert extension.current_id(stream.device.encode()) == hash(stream)


def test_the_package_works_after_its_library_was_loaded():
    code = """
        import ctypes, sys
        ctypes.CDLL(sys.argv[1])
        import anystream
        print(len({line.split()[-1] for line in open("/proc/self/maps") if "libanystream" in line}))
    """
    assert run_python(code, anystream.get_library()) == "1"
