"""Loads the library, in front of the BLAS and LAPACK of NumPy and SciPy."""

from __future__ import annotations

import ctypes
import os
import sys
from typing import Any

if sys.platform == "win32":
    from . import _windows as system
else:
    from . import _linux as system

__all__ = ["FOLDER", "PATH", "library", "system", "text"]

FOLDER = os.path.dirname(os.path.abspath(__file__))
PATH = os.path.join(FOLDER, "lib", system.FILE_NAME)
library = system.load(PATH)

# The wheels' OpenBLAS reads this as it loads. By default its idle workers spin against ours for 2^28 cycles.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", str(library.openblas_thread_timeout()))


def text(function: Any, *arguments: object) -> str:
    function.restype = ctypes.c_char_p
    return os.fsdecode(function(*arguments) or b"")
