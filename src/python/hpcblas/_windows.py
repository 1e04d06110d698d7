"""Windows has no global scope, so each extension module's imports of OpenBLAS are bound to hpcblas as it loads."""

from __future__ import annotations

import ctypes
import os
import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from types import ModuleType
from typing import NoReturn

FILE_NAME = "hpcblas.dll"


def load(path: str) -> ctypes.CDLL:
    library = ctypes.CDLL(path)
    library.hpcblas_serve_imports.argtypes = [ctypes.c_void_p]
    handle_of = ctypes.CDLL("kernel32").GetModuleHandleW
    handle_of.argtypes, handle_of.restype = [ctypes.c_wchar_p], ctypes.c_void_p
    create = ExtensionFileLoader.create_module

    def create_and_serve(loader: ExtensionFileLoader, spec: ModuleSpec) -> ModuleType:
        module = create(loader, spec)
        library.hpcblas_serve_imports(handle_of(spec.origin))
        return module

    ExtensionFileLoader.create_module = create_and_serve  # type: ignore[assignment]
    library.hpcblas_serve_imports(None)  # those that are loaded already
    return library


def serve_children(path: str) -> None:
    """Through a sitecustomize module, which a child Python runs at start-up."""
    folder = os.path.join(os.path.dirname(os.path.dirname(path)), "_children")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))


def execute(program: str, words: list[str]) -> NoReturn:
    import subprocess

    sys.exit(subprocess.call([program + ".exe", *words]))
