"""drop_growth.py BASELINE NOW: cuts each struct in NOW that starts with `size` to its old length.

libabigail's own rule for members added at the end also hides every other change to that struct.
"""

import sys
from xml.etree import ElementTree


def sized_structs(abi: ElementTree.Element) -> dict[str, ElementTree.Element]:
    return {
        struct.attrib["name"]: struct
        for struct in abi.iter("class-decl")
        if struct.find("data-member[1]/var-decl[@name='size']") is not None
    }


def main(baseline_path: str, now_path: str) -> None:
    old = sized_structs(ElementTree.parse(baseline_path).getroot())
    now = ElementTree.parse(now_path)
    for name, struct in sized_structs(now.getroot()).items():
        if name not in old:
            continue
        old_bits = int(old[name].attrib["size-in-bits"])
        for member in struct.findall("data-member"):
            if int(member.attrib["layout-offset-in-bits"]) >= old_bits:
                struct.remove(member)
                struct.set("size-in-bits", str(old_bits))
    now.write(now_path)


if __name__ == "__main__":
    main(*sys.argv[1:])
