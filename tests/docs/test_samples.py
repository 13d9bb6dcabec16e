"""Runs every fenced block of the manual, by its language.

`<!-- not run: REASON -->` above a block has only its syntax checked, and counts as a skip.
"It prints:" and a `text` block below one give the output that it must have.
"""

import ast
import json
import re
import shutil
from pathlib import Path
from string import Template

import pytest
from pages import REFERENCE, ROOT, SAMPLES, samples_on

HELLO = ROOT / "examples/hello.c"
FRAGMENT = Template(Path(__file__).with_name("fragment.c.in").read_text())
TOP_LEVEL = re.compile(r"^#include [^\n]*\n|^static [^\n]*\{\n.*?^\};?\n", re.DOTALL | re.MULTILINE)

STRICT = "-Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers -pedantic -Werror"
COMPILERS = {"c": f"cc -std=gnu11 {STRICT}", "cpp": f"c++ -std=c++17 {STRICT}"}
FLAGS = "$(pkg-config --cflags --libs anystream)"

# The file that a language's sample is saved as, and how that is run.
RECIPES = {
    "c": ("sample.c", f"{COMPILERS['c']} sample.c {FLAGS} && ./a.out"),
    "cpp": ("sample.cpp", f"{COMPILERS['cpp']} sample.cpp {FLAGS} && ./a.out"),
    "python": ("sample.py", "python -W error sample.py"),
    "sh": ("sample.sh", "source sample.sh"),
    "meson": ("meson.build", "(meson setup build && ninja -C build) >&2 && build/hello"),
    "cmake": ("CMakeLists.txt", "(cmake -G Ninja -B build && ninja -C build) >&2 && build/hello"),
}


def whole(code, language):
    if language not in COMPILERS or "int main(" in code:
        return code
    return FRAGMENT.substitute(
        top_level="".join(TOP_LEVEL.findall(code)), statements=TOP_LEVEL.sub("", code)
    )


def furnish(folder, shell):
    """A shell sample gets the source tree, the manual's named files, and ./program to run."""
    ignored = shutil.ignore_patterns(".*", "build", "build-*", "shared")
    shutil.copytree(ROOT, folder, ignore=ignored, dirs_exist_ok=True)
    for sample in SAMPLES:
        if sample.file_name:
            (folder / sample.file_name).write_text(sample.code)
    shell(f"cc hello.c {FLAGS} -o program")


def check_without_running(sample, file, shell):
    if sample.language in COMPILERS:
        shell(f"{COMPILERS[sample.language]} -c {file} $(pkg-config --cflags anystream)")
    elif sample.language == "python":
        for statement in map(ast.unparse, ast.parse(sample.code).body):
            if statement.startswith(("import anystream", "from anystream")):
                shell(f"python -c '{statement}'")
    else:
        shell(f"bash -n {file}")
        for path in re.findall(
            r"(?<!\S)(?:scripts|bench|examples|tests|\.ci)/[\w./-]+", sample.code
        ):
            assert (ROOT / path).exists()


def cases(*languages):
    chosen = [sample for sample in SAMPLES if sample.language in languages]
    return pytest.mark.parametrize("sample", chosen, ids=lambda sample: sample.place)


@cases(*RECIPES)
def test_sample(sample, shell, tmp_path):
    file, recipe = RECIPES[sample.language]
    shutil.copy(HELLO, tmp_path)
    (tmp_path / file).write_text(
        sample.code if sample.file_name else whole(sample.code, sample.language)
    )
    if sample.excuse:
        check_without_running(sample, file, shell)
        pytest.skip(sample.excuse)
    elif sample.file_name:
        check_without_running(sample, file, shell)
        users = [other for other in SAMPLES if other.language == "sh" and not other.excuse]
        assert any(sample.file_name in other.code for other in users), "no shell sample runs it"
    else:
        if sample.language == "sh":
            furnish(tmp_path, shell)
        output = shell(recipe)
        assert sample.output in (None, output)


def test_no_block_escapes():
    for sample in SAMPLES:
        assert sample.language in (*RECIPES, "text", "json"), sample.place
        if sample.language == "json":
            json.loads(sample.code)


def test_the_kernel_in_cpu_kernel_h_doubles_its_values(shell, tmp_path):
    (kernel,) = (s.code for s in samples_on(REFERENCE) if s.code.startswith("ANYS_CPU_KERNEL("))
    (tmp_path / "twice.c").write_text(f"#include <anystream/cpu_kernel.h>\n{kernel}")
    launch = """
        anys_module *module;
        anys_kernel *twice;
        float values[] = {1, 2, 3, 4, 5}, *pointer = values;
        anys_module_load_file(device, "twice.so", &module);
        anys_module_kernel(module, "twice", &twice);
        anys_launch launch = {sizeof launch, .grid = {2}, .block = {2}, .argument_count = 1,
            .arguments = (const void *[]){&pointer}, .argument_sizes = (size_t[]){sizeof pointer}};
        anys_stream_launch(stream, twice, &launch);
        anys_stream_synchronize(stream);
        for (int i = 0; i < 5; i++)
            printf("%g ", values[i]);
    """
    file, recipe = RECIPES["c"]
    (tmp_path / file).write_text(whole(launch, "c"))
    shell(f"{COMPILERS['c']} -shared -fPIC twice.c -o twice.so $(pkg-config --cflags anystream)")
    assert shell(f"export ANYS_DEVICE=cpu; {recipe}") == "2 4 6 8 5 "
