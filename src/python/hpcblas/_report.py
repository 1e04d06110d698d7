"""What is being served, and how much."""

from __future__ import annotations

import ctypes
import itertools
import os
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from ._library import library, text


class Row(NamedTuple):
    calls: int
    seconds: float
    flops: float


class _Counters(ctypes.Structure):
    _fields_ = (
        ("routine", ctypes.c_char_p),
        ("calls", ctypes.c_double),
        ("seconds", ctypes.c_double),
        ("flops", ctypes.c_double),
    )


def _totals(reader: Callable[..., int]) -> dict[str, Row]:
    read = _Counters()
    indices = itertools.takewhile(lambda i: reader(i, ctypes.byref(read)) == 0, itertools.count())
    return {read.routine.decode(): Row(int(read.calls), read.seconds, read.flops) for _ in indices if read.calls}


def _since(before: dict[str, Row], now: dict[str, Row]) -> dict[str, Row]:
    rows = {name: Row._make(a - b for a, b in zip(row, before.get(name, (0, 0, 0)))) for name, row in now.items()}
    return {name: row for name, row in sorted(rows.items(), key=lambda each: -each[1].seconds) if row.calls}


_READERS = (library.hpcblas_profile_read, library.hpcblas_profile_read_passed_on)


def _other_libraries() -> list[str]:
    paths = itertools.takewhile(bool, (text(library.hpcblas_other_library, i) for i in itertools.count()))
    return [os.path.realpath(path) for path in paths]  # libcblas.so.3 would not say which library it is


class Profile:
    """The calls of all threads during a `with` block. Printing it gives the table."""

    def __init__(self) -> None:
        self.routines: dict[str, Row] = {}  # the slowest first
        self.passed_on: dict[str, Row] = {}  # to another LAPACK, less the time that came back to hpcblas
        self.seconds = 0.0  # that the block took
        self.other_libraries: list[str] = []

    def __enter__(self) -> Profile:
        library.hpcblas_profile_start()
        self._before, self._start = [_totals(reader) for reader in _READERS], time.perf_counter()
        return self

    def __exit__(self, *exception: object) -> None:
        self.seconds = time.perf_counter() - self._start
        library.hpcblas_profile_stop()
        self.routines, self.passed_on = map(_since, self._before, map(_totals, _READERS))
        self.other_libraries = _other_libraries()

    @property
    def share(self) -> float:
        """Of the block's time that was spent in hpcblas, summed over the threads that called it."""
        return sum(row.seconds for row in self.routines.values()) / max(self.seconds, 1e-9)

    def __repr__(self) -> str:
        lines = [f"{'routine':<22} {'calls':>12} {'seconds':>11} {'GFLOP/s':>9}"]
        for name, row in self.routines.items():
            lines.append(
                f"{name:<22} {row.calls:12} {row.seconds:11.6f} {row.flops / max(row.seconds, 1e-9) / 1e9:9.2f}"
            )
        lines.append(f"served {self.share:.0%} of {self.seconds:.3f} s")
        lines += [f"passed on {name:<12} {row.calls:12} {row.seconds:11.6f}" for name, row in self.passed_on.items()]
        if self.other_libraries:
            lines.append("These BLAS and LAPACK libraries are loaded too:")
        return "\n  ".join(["\n".join(lines), *self.other_libraries])


def profile() -> Profile:
    """`with hpcblas.profile() as p: ...` counts the calls that hpcblas serves."""
    return Profile()


class Info(NamedTuple):
    version: str
    kernel_set: str
    threads: int
    serving: dict[str, bool]  # for each package that has been imported
    other_libraries: list[str]

    def __repr__(self) -> str:
        lines = [f"hpcblas {self.version}, with {self.kernel_set} kernels on {self.threads} thread(s)"]
        for package, served in self.serving.items():
            lines.append(f"{package}: " + ("served" if served else "not served; import hpcblas before it"))
        if not self.serving:
            lines.append("NumPy has not been imported yet")
        return "\n".join(lines + [f"also loaded: {path}" for path in self.other_libraries])


def _is_served(call: Callable[[], object]) -> bool:
    with Profile() as seen:
        call()
    return bool(seen.routines)


def info() -> Info:
    """What hpcblas is serving, as shown by a small call through each package."""
    serving = {}
    if "numpy" in sys.modules:
        square = sys.modules["numpy"].ones((3, 3))
        serving["numpy"] = _is_served(lambda: square.dot(square))
        if "scipy.linalg" in sys.modules:
            serving["scipy"] = _is_served(lambda: sys.modules["scipy.linalg"].blas.dgemm(1, square, square))
    version, kernel_set = text(library.hpcblas_get_version), text(library.hpcblas_get_kernel_set)
    return Info(version, kernel_set, library.hpcblas_get_num_threads(), serving, _other_libraries())
