"""Windows programs, cross-compiled and run under Wine."""

import re

from harness import ENVIRONMENTS, run

WINDOWS_PYTHON = ENVIRONMENTS / "python-windows/python.exe"
# Wine's own C runtime lacks functions that NumPy needs, so conda-forge's is used. Its WMI crashes Python's
# platform module.
WINE = {
    "WINEPREFIX": ENVIRONMENTS / "wine",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "ucrtbase=n,b;wbemprox,winedbg.exe=d",
}


def wine(*command, env=None, **options):
    # Python for Windows cannot start under Wine unless its input is a pipe.
    return run("wine", *command, env=WINE | (env or {}), input="", **options)


def compile_for_windows(output, source, *options):
    run("x86_64-w64-mingw32-gcc-posix", "-w", "-xc", "-", "-xnone", "-o", output, *options, input=source)
    return output


def tables_of(module):
    return run("x86_64-w64-mingw32-objdump", "-p", module).stdout


def exports_of(module):
    names = tables_of(module).partition("[Ordinal/Name Pointer] Table")[2].partition("\n\n")[0]
    return set(re.findall(r"\] (\w+)$", names, re.MULTILINE))


def libraries_of(module):
    return {name.lower() for name in re.findall(r"DLL Name: (\S+)", tables_of(module))}
