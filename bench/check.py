"""Fails if a public function is neither timed by wide.py nor listed here with a reason."""

import ast
import re
import sys
from pathlib import Path

from python_rows import ROWS

ROOT = Path(__file__).parent.parent
UNTIMED = {
    "anys_backend_entry": "a plugin exports it, and the library calls it once",
    "anys_framework_register": "it cannot be undone, and works at most 16 times",
    "anys_trace_start": "once for a whole trace, whose cost bench/trace measures",
    "anys_trace_flush": "the same",
    "anys_trace_stop": "the same",
    "start_trace": "the same",
    "flush_trace": "the same",
    "stop_trace": "the same",
    "trace": "the same",
    "get_include": "for build scripts",
    "get_cmake_dir": "the same",
    "get_pkgconfig_dir": "the same",
    "get_library": "the same",
}
# The names in python_scopes.py that hold an instance of each class.
INSTANCES = {
    "Stream": "stream|other|host",
    "Event": "event|done|start",
    "Measurement": "measurement",
}


def matches(pattern: str, files: str) -> list[str]:
    return [match for path in ROOT.glob(files) for match in re.findall(pattern, path.read_text())]


def c_functions() -> tuple[set[str], set[str]]:
    """The public ones, and those that an operation says it covers and the benchmarks do call."""
    public = matches(r"\nANYS_API [^;(]*\b(anys_\w+)\(", "include/anystream/*.h")
    claimed = " ".join(matches(r'"(anys_[\w ]+)"', "bench/operations/*.cpp")).split()
    return set(public), set(claimed) & set(matches(r"\b(anys_\w+)\(", "bench/**/*.?pp"))


def python_names() -> tuple[set[str], set[str]]:
    """The public functions, methods and properties, and those in a timed statement."""
    package = ROOT / "python/anystream"
    (exported,) = matches(r"__all__ = (\[[^]]*\])", "python/anystream/__init__.py")
    patterns = {
        name: rf"(?<![\w.]){name}\(" for name in ast.literal_eval(exported) if name[0].islower()
    }
    for node in ast.parse((package / "_native.pyi").read_text()).body:
        if isinstance(node, ast.ClassDef):
            receiver = f"({node.name}|{INSTANCES.get(node.name, node.name)})"
            patterns |= {
                f"{node.name}.{member.name}": rf"\b{receiver}\.{member.name}\b"
                for member in node.body
                if isinstance(member, ast.FunctionDef) and not member.name.startswith("_")
            }
    timed = "\n".join(row.statements["anystream"] for row in ROWS.values())
    return set(patterns), {name for name, pattern in patterns.items() if re.search(pattern, timed)}


def main() -> None:
    public, timed = map(set.union, c_functions(), python_names())
    faults = [f"{name} is not timed" for name in public - timed - UNTIMED.keys()]
    faults += [f"{name} needs no reason" for name in UNTIMED.keys() - (public - timed)]
    if faults:
        sys.exit("\n".join(sorted(faults)))
    print(
        f"{len(public & timed)} public names are timed, and {len(UNTIMED)} have a reason not to be"
    )


if __name__ == "__main__":
    main()
