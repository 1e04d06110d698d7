"""Writes the exported functions, their gates, their prototypes and the list of exports."""

from __future__ import annotations

import argparse
import re
from pathlib import Path

import netlib
import table
from functions import Function, body_of, functions_of

ROOT = Path(__file__).resolve().parents[2]
NOTICE = "// Generated from src/abi/routines.txt.\n"
# Later sections of LAPACK are declared by lapack.h alone. Prototypes of ours would clash with programs' own.
BLAS_SECTIONS = {"level1", "level2", "level3", "extensions"}
VARIABLES = {"RowMajorStrg", "CBLAS_CallFromC"}
INTEGER_WIDTH, FLOAT_RESULT, COMPLEX_RESULT, EXTENSION, NEW_ARGUMENTS, ONLY_PASSED_ON = (1 << bit for bit in range(6))
UNKNOWN_POSITION = 255


class Gates:
    """The symbols that src/abi/gates/gate.hpp routes by their caller, as lines for the assembler."""

    def __init__(self, cpu: str | None) -> None:
        self.are_built = cpu is not None
        self.prelude = f'{NOTICE}#include "src/abi/gates/gate_{cpu}.inc"\n'
        self.count = 0

    def line(self, macro: str, name: str, *details: object) -> str:
        self.count += 1
        return f"{macro} {', '.join(map(str, (name, self.count - 1, *details)))}\n"


def doubts_of(function: Function, spelling: str) -> int:
    """The Doubts of src/abi/gates/gate.hpp. A name that has none needs no gate."""
    flags = function.routine.flags
    doubts = NEW_ARGUMENTS * ("unsettled" in flags)
    if spelling.startswith("scipy_"):  # only the wheels' OpenBLAS has these
        return doubts
    doubts |= INTEGER_WIDTH * (function.width == 32) | EXTENSION * ("extension" in flags)
    if not function.is_cblas and not function.stores:
        doubts |= FLOAT_RESULT * (function.result == "float") | COMPLEX_RESULT * function.returns_complex
    return doubts


def write(path: Path, text: str) -> None:
    """Leaves the file alone if nothing has changed, so that nothing is rebuilt."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def write_section(folder: Path, section: str, functions: list[Function], counters: list[str], gates: Gates) -> None:
    bodies = "".join(dict.fromkeys(body_of(function.routine) for function in functions))
    source, assembly = "", gates.prelude
    for function in functions:
        own = f"hpc_{function.spellings[0]}"
        source += function.definition(own, counters.index(function.routine.name))
        for spelling in function.spellings:
            if gates.are_built and (doubts := doubts_of(function, spelling)):
                assembly += gates.line("serving_gate", spelling, doubts, own)
            else:
                source += f"HPC_ALIAS({spelling}, {own});\n"
    write(folder / f"{section}_gates.S", assembly)
    write(
        folder / f"{section}.cpp",
        f"""{NOTICE}#include "src/abi/{section}.hpp"
#include HPC_FORMAT_HEADER

#pragma GCC diagnostic ignored "-Wunused-parameter"
namespace hpc::abi {{
static_assert({len(counters)} <= profile::max_routines);
namespace {{
// NOLINTBEGIN(misc-unused-parameters): a count of operations needs few of the arguments
{bodies}// NOLINTEND(misc-unused-parameters)
}}
extern "C" {{
{source}}}
}}
""",
    )


def write_headers(folder: Path, functions: list[Function]) -> None:
    def prototypes(interface: str, width: int, sections: set[str] = BLAS_SECTIONS) -> str:
        chosen = [each for each in functions if (each.interface, each.width) == (interface, width)]
        return "".join(each.prototype for each in chosen if each.routine.section in sections)

    lapack = f"#ifndef LAPACK_H\n{prototypes('fortran', 32, {'lapack'})}#endif\n"
    for header, interface, more in (("cblas.h", "cblas", ""), ("hpcblas/blas.h", "fortran", lapack)):
        old = (ROOT / "include" / header).read_text()
        before, _, after = re.split(r"(?<=/\* clang-format off \*/\n)|(?=/\* clang-format on)", old)
        write(folder / "current" / header, before + prototypes(interface, 32) + more + after)
    template = (ROOT / "cmake/ilp64.h.in").read_text()
    wide = prototypes("fortran", 64, BLAS_SECTIONS | {"lapack"}) + "\n" + prototypes("cblas", 64)
    write(folder / "include/hpcblas/ilp64.h", template.replace("@prototypes@", wide))


def write_alias(path: Path, names: list[str]) -> None:
    """A filter library lists names, and the loader takes their definitions from libhpcblas."""
    functions = [name for name in [*names, "hpcblas_alias"] if name not in VARIABLES]
    text = "".join(f".globl {name}\n.type {name}, %function\n{name}:\n" for name in functions) + "ret\n"
    text += "".join(f".comm {name}, 4, 4\n" for name in sorted(VARIABLES))
    write(path, f'{NOTICE}.text\n{text}.section .note.GNU-stack, "", %progbits\n')


def write_exports(path: Path, names: list[str], object_format: str) -> None:
    if object_format == "pe":
        lines = [name + " DATA" * (name in VARIABLES) for name in [*names, "hpcblas_serve_imports"]]
        write(path.with_suffix(".def"), "\n".join(["EXPORTS", *lines, ""]))
    elif object_format == "elf":
        # The version has no name, so that programs linked against any other BLAS bind to these symbols.
        listing = "".join(f"{name};\n" for name in names)
        write(path.with_suffix(".map"), f"{{\nglobal:\n{listing}local: *;\n}};\n")


def write_forwarders(folder: Path, positions: dict[str, int], gates: Gates) -> None:
    """Gates for the routines that are passed on, with the position of each one's `info`."""
    forwarders = gates.prelude
    for name, position in sorted(positions.items()):
        doubts = ONLY_PASSED_ON | INTEGER_WIDTH * (not name.startswith("scipy_"))
        forwarders += gates.line("passing_gate", name, doubts, position)
    write(folder / "forwarders.S", forwarders)
    write(folder / "gate_count.hpp", f"{NOTICE}inline constexpr int gate_count = {gates.count};\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("format", choices=["elf", "pe", "macho"])
    parser.add_argument("--gates", choices=["x86", "arm"], help="without them, Netlib's routines are linked in")
    parser.add_argument("--netlib", type=Path, nargs="+", default=[], help="static libraries with the rest of LAPACK")
    parser.add_argument("--lapack-header", type=Path)
    parser.add_argument("--python", action="store_true", help="for the wheel, whose host brings the rest of LAPACK")
    parser.add_argument("--ar", default="ar")
    parser.add_argument("--nm", default="nm")
    parser.add_argument("--objcopy", default="objcopy")
    options = parser.parse_args()

    routines = table.read(ROOT / "src/abi/routines.txt")
    functions = [function for routine in routines for function in functions_of(routine)]
    counters = list(dict.fromkeys(routine.name for routine in routines))
    sections = list(dict.fromkeys(routine.section for routine in routines))
    gates = Gates(options.gates)
    for section in sections:
        own = [function for function in functions if function.routine.section == section]
        write_section(options.folder, section, own, counters, gates)
    write_headers(options.folder, functions)

    exports = [spelling for function in functions for spelling in function.spellings]
    exports += (ROOT / "src/abi/controls.txt").read_text().split()
    write_alias(options.folder / "blas_alias.S", exports)
    positions: dict[str, int] = {}
    if options.netlib:
        tools = netlib.Tools(options.ar, options.nm, None if gates.are_built else options.objcopy)
        known = netlib.info_positions(options.lapack_header)
        names = netlib.extract(options.netlib, set(exports), options.folder / "netlib", tools)
        positions = {name: known.get(name, 0) for name in names}
    write_alias(options.folder / "lapack_alias.S", exports + list(positions))
    timed = sorted(set(table.read_names(ROOT / "src/abi/timed.txt")) - set(counters))
    if gates.are_built:
        spellings = ["scipy_{}_", "scipy_{}_64_", *["{}_"] * options.python]
        positions.update({spelling.format(name): UNKNOWN_POSITION for name in timed for spelling in spellings})
        write_forwarders(options.folder, positions, gates)
        exports.append("__gmon_start__")
    else:
        listing = ", ".join(f'"{name}"' for name in timed)
        declaration = f"inline constexpr std::string_view timed_names[] = {{{listing}}};\n"
        write(options.folder / "timed_names.hpp", NOTICE + declaration)
    write_exports(options.folder / "own_exports", exports, options.format)
    write_exports(options.folder / "exports", [*exports, *positions], options.format)
    print(*sections, sep=";", end="")


if __name__ == "__main__":
    main()
