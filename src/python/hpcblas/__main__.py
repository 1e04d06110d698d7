"""usage: python -m hpcblas SCRIPT [ARGUMENT...]   runs a script, or -m MODULE, with hpcblas under it
python -m hpcblas enable                 serves every later Python of this environment
python -m hpcblas disable                undoes that
python -m hpcblas info | run | tune      as the hpcblas command
"""

from __future__ import annotations

import os
import runpy
import sys
from pathlib import Path
from typing import NoReturn

from ._library import FOLDER, PATH, system

SWITCH = Path(FOLDER).with_name("hpcblas-enabled.pth")
# pip does not know of this file, so it must do no harm after the package is gone.
SWITCH_LINE = (
    'import sys; exec("try:\\n import _hpcblas_hook\\nexcept ImportError:\\n pass\\n'
    'else:\\n _hpcblas_hook.serve_numpy()", {})\n'
)
SWITCHES = ("enable", "disable")


def fail(cause: str, status: int = 2) -> NoReturn:
    print(f"hpcblas: {cause}", file=sys.stderr)
    sys.exit(status)


def switch(word: str, *more: str) -> None:
    if more:
        fail(f"{word} takes no arguments")
    try:
        SWITCH.write_text(SWITCH_LINE) if word == "enable" else SWITCH.unlink(missing_ok=True)
    except OSError as error:
        fail(f"cannot {word}: {error}", 1)
    print(f"hpcblas is {word}d for Pythons that start from now on with {SWITCH.parent}")


def command() -> None:
    """The hpcblas command."""
    words = sys.argv[1:]
    if words and words[0] in SWITCHES:
        return switch(*words)
    if words[:1] in (["-h"], ["--help"], ["help"]):
        print(__doc__, flush=True)
    system.execute(os.path.join(FOLDER, "bin", "hpcblas"), words)


def main() -> None:
    words = sys.argv[1:]
    if words in ([], ["-m"]):
        fail(f"name a script or a command\n{__doc__}")
    if words[0] in (*SWITCHES, "info", "run", "tune", "help", "-h", "--help", "--version"):
        return command()
    system.serve_children(PATH)  # such as joblib's workers
    if words[0] == "-m":
        sys.argv = words[1:]
        runpy.run_module(words[1], run_name="__main__", alter_sys=True)
        return
    if not os.path.exists(words[0]):
        fail(f'there is no script or command "{words[0]}"')
    sys.argv = words
    sys.path[0] = os.path.dirname(os.path.realpath(words[0]))
    runpy.run_path(words[0], run_name="__main__")


if __name__ == "__main__":
    main()
