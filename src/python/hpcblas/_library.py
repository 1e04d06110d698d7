"""Loads the library into the global scope, where every extension module that loads later finds it first."""

from __future__ import annotations

import ctypes
import os
from typing import Any

FOLDER = os.path.dirname(os.path.abspath(__file__))
PATH = os.path.join(FOLDER, "lib", "libhpcblas.so.0")
# Under a preload, a second copy would only bring a second pool of threads.
WAS_LOADED = hasattr(ctypes.CDLL(None), "hpcblas_get_version")
library = ctypes.CDLL(None) if WAS_LOADED else ctypes.CDLL(PATH, ctypes.RTLD_GLOBAL)

# The wheels' OpenBLAS reads this as it loads. By default its idle workers spin against ours for 2^28 cycles.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", str(library.openblas_thread_timeout()))


def text(function: Any, *arguments: object) -> str:
    function.restype = ctypes.c_char_p
    return os.fsdecode(function(*arguments) or b"")
