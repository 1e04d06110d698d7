"""Takes the routines that hpcblas lacks from the system's static LAPACK, LAPACKE and matrix generator."""

from __future__ import annotations

import hashlib
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

# src/companion/support.cpp has these, so that nothing needs libgfortran or prints to stdout.
REPLACED = {"second_", "dsecnd_", "LAPACKE_xerbla"}
# Netlib's versions of these stay, for a job that hpcblas's own pass on.
KEPT = {"sbdsdc_", "dbdsdc_"}


class Tools(NamedTuple):
    ar: str
    nm: str
    objcopy: (
        str | None
    )  # if the routines are to share a library with hpcblas's, where those that are kept need other names


def functions_by_member(archive: Path, nm: str) -> dict[str, set[str]]:
    listing = subprocess.run(
        [nm, "--quiet", "-gP", "--defined-only", archive], check=True, stdout=subprocess.PIPE, text=True
    )
    parts = re.split(r"^.*\[(.*)\]:$", listing.stdout, flags=re.MULTILINE)
    return {member: set(re.findall(r"^(\w+) T ", text, re.MULTILINE)) for member, text in zip(parts[1::2], parts[2::2])}


def extract(archives: list[Path], own: set[str], folder: Path, tools: Tools) -> list[str]:
    """Makes netlib.a, and members.txt for ar to read. Returns the names that hpcblas must forward."""
    wanted: dict[Path, list[str]] = {archive: [] for archive in archives}
    names = set(REPLACED)
    for archive in archives:
        for member, functions in functions_by_member(archive, tools.nm).items():
            if functions and not functions & (own - KEPT | names):
                wanted[archive].append(member)
                names |= functions
    state = [(archive, archive.stat().st_mtime, members) for archive, members in wanted.items()]
    stamp = folder / hashlib.sha256(repr((state, tools)).encode()).hexdigest()
    if not stamp.exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for archive, members in wanted.items():
            subprocess.run([tools.ar, "x", archive, *members], cwd=folder, check=True)
        for name in KEPT if tools.objcopy else ():
            subprocess.run(
                [str(tools.objcopy), f"--redefine-sym={name}=netlib_{name}", f"{name[:-1]}.o"], cwd=folder, check=True
            )
        (folder / "members.txt").write_text("".join(f"{member}\n" for members in wanted.values() for member in members))
        subprocess.run([tools.ar, "qcs", "netlib.a", "@members.txt"], cwd=folder, check=True)
        stamp.touch()
    renamed = [f"netlib_{name}" for name in KEPT if tools.objcopy]
    return sorted(renamed + [name for name in names if not name.startswith("_") and name not in KEPT])


def info_positions(header: Path) -> dict[str, int]:
    """Which argument is `info`, counting from 1, by the prototypes of lapack.h."""
    positions = {}
    for name, text in re.findall(r"^\w+ LAPACK_(\w+?)(?:_base)?\(([^#;)]*)", header.read_text(), re.MULTILINE):
        words = [argument.split()[-1].strip("*") for argument in text.split(",") if argument.strip()]
        if "info" in words:
            positions[f"{name}_"] = words.index("info") + 1
    return positions
