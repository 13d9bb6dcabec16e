"""The C library inside the package, for extensions to build against."""

import os

PACKAGE = os.path.dirname(__file__)


def get_include() -> str:
    """The folder that holds anystream/anystream.h."""
    return os.path.join(PACKAGE, "include")


def get_library() -> str:
    """The path of the shared library, to give to the linker.

    What is loaded after `import anystream` shares the package's copy, with no search path needed.
    """
    return os.path.join(PACKAGE, "lib", "libanystream.so.0")


def get_cmake_dir() -> str:
    """The folder to set anystream_DIR to, for CMake's find_package(anystream)."""
    return os.path.join(PACKAGE, "lib", "cmake", "anystream")


def get_pkgconfig_dir() -> str:
    """The folder that holds anystream.pc, for PKG_CONFIG_PATH."""
    return os.path.join(PACKAGE, "lib", "pkgconfig")
