"""On Linux the library goes into the global scope, where every extension module that loads later finds it first."""

from __future__ import annotations

import ctypes
import os
import signal
import sys
import warnings
from typing import NoReturn

FILE_NAME = "libhpcblas.so.0"


def load(path: str) -> ctypes.CDLL:
    # Under a preload, a second copy would only bring a second pool of threads.
    if hasattr(ctypes.CDLL(None), "hpcblas_get_version"):
        return ctypes.CDLL(None)
    if "numpy" in sys.modules:
        warnings.warn(
            "hpcblas was imported too late: NumPy is already bound to its own BLAS, and stays so in this process. "
            "Import hpcblas before NumPy (in a notebook, restart the kernel first), or run "
            "`python -m hpcblas enable` once.",
            RuntimeWarning,
            stacklevel=4,
        )
    return ctypes.CDLL(path, ctypes.RTLD_GLOBAL)


def serve_children(path: str) -> None:
    # The loader splits its list at these letters.
    if not set(path) & set(" :;"):
        os.environ["LD_PRELOAD"] = ":".join(filter(None, [path, os.environ.get("LD_PRELOAD")]))


def execute(program: str, words: list[str]) -> NoReturn:
    # Python ignores these two, and a program that it starts would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(program, ["hpcblas", *words])
