"""Import this before NumPy, and NumPy, SciPy and scikit-learn compute with hpcblas."""

from __future__ import annotations

import sys

import _hpcblas_hook

from ._library import library, text
from ._report import Info, Profile, info, profile

__all__ = ["Info", "Profile", "info", "profile"]
__version__ = text(library.hpcblas_get_version)

if "threadpoolctl" in sys.modules:
    import hpcblas_threadpoolctl  # noqa: F401
else:
    _hpcblas_hook.Hook("threadpoolctl", "hpcblas_threadpoolctl", before=False)
