"""On Windows, `python -m hpcblas SCRIPT` puts this folder first on the path of the Pythons that the script starts."""

import os
import sys
from contextlib import suppress

# A child may be another Python, which has no hpcblas.
with suppress(ImportError):
    import _hpcblas_hook

    _hpcblas_hook.serve_numpy()

# The environment's own module of this name must still run.
sys.path[:] = [each for each in sys.path if os.path.abspath(each) != os.path.dirname(os.path.abspath(__file__))]
this = sys.modules.pop("sitecustomize")
with suppress(ModuleNotFoundError):
    __import__("sitecustomize")
sys.modules.setdefault("sitecustomize", this)
