"""Writes a stand-in for each public function that can fail or that returns nothing.

usage: wrap_api.py OUTPUT HEADER_FOLDER

Each calls the library's own between api_call_begin and api_call_end, again if that asks for it.
"""

import re
import sys
from pathlib import Path

PROTOTYPE = re.compile(r"^ANYS_API (anys_status|void)\s+(anys_\w+)\((.*?)\);", re.M | re.S)
OUTPUT = re.compile(r"\w+ \*\*\w+|(u?int\d+_t|size_t|double|anys_status) \*\w+")
WRAPPER = """
static __typeof__({name}) *real_{name};

__attribute__((constructor)) static void find_{name}(void) {{
    *(void **)&real_{name} = dlsym(RTLD_NEXT, "{name}");
}}

{result} {name}({parameters}) {{
    api_call wrapped = {{"{name}", {{{outputs}}}}};
    anys_status returned = ANYS_OK;
    do {{
        api_call_begin(&wrapped);
        {assign}real_{name}({arguments});
    }} while (api_call_end(&wrapped, returned));
{ending}}}
"""


def name_of(parameter):
    return re.search(r"\w+$", parameter.split(")(")[0])[0]


def wrapper(result, name, text):
    text = " ".join(text.split())
    parameters = [] if text == "void" else re.split(r", (?![^()]*\))", text)
    outputs = [name_of(each) for each in parameters if OUTPUT.fullmatch(each)]
    # A text is the caller's to free.
    ending = [
        f"    if (returned == ANYS_OK)\n        ledger_remove(*{name_of(each)});\n"
        for each in parameters
        if each.startswith("char **")
    ]
    returns = result != "void"
    return WRAPPER.format(
        result=result,
        name=name,
        parameters=text,
        arguments=", ".join(map(name_of, parameters)),
        outputs=", ".join(f"{{{each}, sizeof *{each}}}" for each in outputs) or "{0}",
        assign="returned = " * returns,
        ending="".join(ending) + "    return returned;\n" * returns,
    )


def main():
    includes = ["<anystream/anystream.h>", "<dlfcn.h>"]
    includes += ['"tests/faults/inject.h"', '"tests/faults/ledger.h"']
    source = "".join(f"#include {each}\n" for each in includes)
    for header in sorted(Path(sys.argv[2]).glob("*.h")):
        for result, name, parameters in PROTOTYPE.findall(header.read_text()):
            if name != "anys_fail":
                source += wrapper(result, name, parameters)
    Path(sys.argv[1]).write_text(source)


main()
