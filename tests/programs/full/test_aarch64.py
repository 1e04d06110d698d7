"""The code that the AArch64 build makes."""

import re

from harness import BUILD, run


def test_neon_inner_loops_do_not_spill():
    code = BUILD / "aarch64/CMakeFiles/hpcblas_neon.dir/kernels/products.cpp.o"
    listing = run("aarch64-linux-gnu-objdump", "-dC", "--no-show-raw-insn", code).stdout
    tiles = re.findall(
        r"^\w+ <void hpc::neon::(packed_tile<[^(]*>|strided_tile<[^(]*false>)\(.*?:\n(.*?)\n\n",
        listing,
        re.MULTILINE | re.DOTALL,
    )
    assert len(tiles) > 80
    for name, body in tiles:
        lines = {int(address, 16): text for address, text in re.findall(r"^ *(\w+):\t(.*)$", body, re.MULTILINE)}
        branches = {end: re.match(r"(?:b\.\w+|cbn?z\t\w+,)\s(\w+) ", text) for end, text in lines.items()}
        loops = [[lines[at] for at in range(int(found[1], 16), end, 4)] for end, found in branches.items() if found]
        # The k loops multiply and add, and have no branch inside.
        inner = [
            loop
            for loop in loops
            if any("fmla" in i for i in loop) and not any(re.match(r"b\b|cbn?z|ret", i) for i in loop)
        ]
        assert inner, name
        assert not [i for loop in inner for i in loop if re.search(r"\b[qd]\d+,.*\[sp", i)], name
