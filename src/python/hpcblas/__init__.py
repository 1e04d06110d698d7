"""Import this before NumPy, and NumPy, SciPy and scikit-learn compute with hpcblas."""

from __future__ import annotations

import sys
import warnings

import _hpcblas_hook

from ._library import WAS_LOADED, library, text
from ._report import Info, Profile, info, profile

__all__ = ["Info", "Profile", "info", "profile"]
__version__ = text(library.hpcblas_get_version)

if "numpy" in sys.modules and not WAS_LOADED:
    warnings.warn(
        "hpcblas was imported too late: NumPy is already bound to its own BLAS, and stays so in this process. Import "
        "hpcblas before NumPy (in a notebook, restart the kernel first), or run `python -m hpcblas enable` once.",
        RuntimeWarning,
        stacklevel=2,
    )

if "threadpoolctl" in sys.modules:
    import hpcblas_threadpoolctl  # noqa: F401
else:
    _hpcblas_hook.Hook("threadpoolctl", "hpcblas_threadpoolctl", before=False)
