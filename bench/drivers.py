"""Calls LAPACK's drivers in any library, with NumPy arrays. The benchmarks and the tests share this."""

import ctypes
import os
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
TYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128}


@dataclass(frozen=True)
class Work:
    """A work array of the size that a query gives. Its length follows it, unless `has_length` is false."""

    dtype: Any
    has_length: bool = True


def letter_of(a: Array) -> str:
    return next(letter for letter, dtype in TYPES.items() if a.dtype == dtype)


def own(a: Array) -> Array:
    return np.array(a, order="F")


class Lapack:
    def __init__(self, path: Path | str, handle: int | None = None) -> None:
        self.library = ctypes.CDLL(str(path), handle=handle)

    @staticmethod
    def netlib() -> "Lapack":
        """The system's, in a namespace of its own, where it is bound to Netlib's BLAS."""
        system = Path("/usr/lib") / str(sysconfig.get_config_var("MULTIARCH"))
        libc = ctypes.CDLL(None)
        libc.dlmopen.restype = ctypes.c_void_p
        space = ctypes.c_long(-1)
        blas = libc.dlmopen(space, bytes(system / "blas/libblas.so.3"), os.RTLD_NOW)
        libc.dlinfo(ctypes.c_void_p(blas), 1, ctypes.byref(space))
        return Lapack("Netlib", libc.dlmopen(space, bytes(system / "lapack/liblapack.so.3"), os.RTLD_NOW))

    def invoke(self, name: str, *arguments: Any) -> int:
        """A matrix is followed by its leading dimension. Returns info."""
        raw: list[Any] = []
        for each in arguments:
            if isinstance(each, str):
                raw.append(each.encode())
            elif isinstance(each, int):
                raw.append(ctypes.byref(ctypes.c_int(each)))
            else:
                assert each.flags.f_contiguous
                raw.append(ctypes.c_void_p(each.ctypes.data))
                raw += [ctypes.byref(ctypes.c_int(max(len(each), 1)))] * (each.ndim == 2)
        info = ctypes.c_int(0)
        lengths = [ctypes.c_size_t(1) for each in arguments if isinstance(each, str)]
        getattr(self.library, name + "_")(*raw, ctypes.byref(info), *lengths)
        return info.value

    def call(self, like: Array, name: str, *arguments: Any) -> None:
        """Calls the routine in the precision of `like`, after a workspace query."""
        if np.iscomplexobj(like):
            name = {"sy": "he", "sb": "hb", "or": "un"}.get(name[:2], name[:2]) + name[2:]
        works = {k: np.ones(1, each.dtype) for k, each in enumerate(arguments) if isinstance(each, Work)}
        for is_query in [True] * bool(works) + [False]:
            if not is_query:
                works = {k: np.empty(int(work[0].real), work.dtype) for k, work in works.items()}
            spread: list[Any] = []
            for k, each in enumerate(arguments):
                spread.append(works.get(k, each))
                spread += [-1 if is_query else len(works[k])] if k in works and each.has_length else []
            if info := self.invoke(letter_of(like) + name, *spread):
                raise ArithmeticError(f"{letter_of(like)}{name} gives info {info}")

    def eigh(self, driver: str, a: Array, job: str = "V", uplo: str = "L", count: int = 0) -> tuple[Array, Array]:
        """Destroys A. With a count, syevr finds only that many of the lowest."""
        n, real = len(a), a.real.dtype
        values, reals = np.empty(n, real), [Work(real)] * np.iscomplexobj(a)
        if driver == "syev":
            self.call(a, driver, job, uplo, n, a, values, Work(a.dtype), *[np.empty(3 * n, real) for _ in reals])
        elif driver == "syevd":
            self.call(a, driver, job, uplo, n, a, values, Work(a.dtype), *reals, Work(np.int32))
        else:
            zero, found, z = np.zeros(1, real), np.zeros(1, np.int32), np.empty((n, count or n), a.dtype, "F")
            selection = ("I" if count else "A", uplo, n, a, zero, zero, 1, count or n, zero, found)
            support = np.empty(2 * n, np.int32)
            self.call(a, driver, job, *selection, values, z, support, Work(a.dtype), *reals, Work(np.int32))
            return values[: found[0]], z
        return values, a

    def svd(self, driver: str, a: Array, job: str = "S") -> tuple[Array, Array, Array]:
        """Destroys A."""
        (m, n), k, real = a.shape, min(a.shape), a.real.dtype
        u, values, w = np.empty((m, k), a.dtype, "F"), np.empty(k, real), np.empty((k, n), a.dtype, "F")
        reals = [np.empty(k * (5 * k + 2 * max(m, n) + 7), real)] if np.iscomplexobj(a) else []
        jobs, integers = ([job, job], []) if driver == "gesvd" else ([job], [np.empty(8 * k, np.int32)])
        self.call(a, driver, *jobs, m, n, a, values, u, w, Work(a.dtype), *reals, *integers)
        return u, values, w

    def lstsq(self, driver: str, a: Array, b: Array) -> Array:
        """Destroys A."""
        (m, n), real = a.shape, a.real.dtype
        x = np.zeros((max(m, n), 1), a.dtype, "F")
        x[:m, 0] = b
        if driver == "gels":
            self.call(a, driver, "N", m, n, 1, a, x, Work(a.dtype))
        else:
            results = (np.empty(min(m, n), real), np.array([4 * np.finfo(real).eps], real), np.zeros(1, np.int32))
            reals = [Work(real, False)] * np.iscomplexobj(a)
            self.call(a, driver, m, n, 1, a, x, *results, Work(a.dtype), *reals, Work(np.int32, False))
        return x[:n, 0]
