"""What speed must not cost: digits, and memory."""

import math
import resource
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from drivers import Array, Lapack
from harness import Report, output, table
from scaled import Draw, Eigenproblem, Table

DRAWS, ORDER = 5, 40
DRIVERS = [("syevd", "V"), ("syevr", "V"), ("gesdd", "S"), ("gesvd", "S")]


def errors_at(spread: float, libraries: dict[str, Lapack], seed: int) -> dict[tuple[int, int, str], float]:
    """By whether the columns are shuffled, driver and library."""
    draw = Draw(np.random.default_rng(seed), "d", ORDER, spread)
    symmetric = Eigenproblem(draw.covariance(draw.graded()))
    tall = Table(draw.graded(), draw.random)
    rows = np.arange(len(tall.a))

    def error(library: Lapack, driver: str, job: str, order: Array) -> float:
        if driver.startswith("sy"):
            return symmetric.error(library, driver, job, order)
        return tall.error(library, driver, job, rows, order)

    return {
        (shuffled, column, name): error(library, driver, job, order)
        for shuffled, order in enumerate((np.arange(ORDER), draw.random.permutation(ORDER)))
        for column, (driver, job) in enumerate(DRIVERS)
        for name, library in libraries.items()
    }


def accuracy(report: Report) -> None:
    """Correct digits against the spread of the columns' units, for hpcblas, Netlib, OpenBLAS and MKL."""
    libraries = {"hpcblas": Lapack(report.ours), "Netlib": Lapack.netlib()}
    libraries |= {name: Lapack(report.peer[name]) for name in ("OpenBLAS", "MKL")}
    spreads = [10.0**power for power in range(0, 13, 2)]
    errors = [[errors_at(spread, libraries, seed) for seed in range(DRAWS)] for spread in spreads]
    axes = report.axes(f"Digits of the worst value, vector component or coefficient, at order {ORDER}", len(DRIVERS), 2)
    rows: list[list[object]] = [["Digits at a spread of 1e8", *libraries]]
    for shuffled, order in enumerate(("large columns first", "in random order")):
        for column, (driver, _) in enumerate(DRIVERS):
            rows.append([f"`d{driver}`, {order}"])
            for name in libraries:
                medians = [np.median([each[shuffled, column, name] for each in draws]) for draws in errors]
                digits = [max(0.0, -math.log10(median)) for median in medians]
                axes[shuffled, column].semilogx(spreads, digits, marker=".", label=name)
                rows[-1].append(f"{digits[spreads.index(1e8)]:.1f}")
            axes[shuffled, column].set(title=f"d{driver}, {order}", ylim=(0, 16), xlabel="spread of the units")
    plt.legend()
    table(rows)


# A driver, its job, the triangle, and the shape.
CALLS = [
    *(f"{driver} V L 3000 3000" for driver in ("syev", "syevd", "syevr")),
    "syevr V U 3000 3000",
    "syevd N U 3000 3000",
    *(f"gesdd {job} - {shape}" for job in "NS" for shape in ("200000 100", "100 200000", "2500 2500")),
    "gesvd S - 2000 2000",
    *(f"gelsd - - {shape}" for shape in ("10000000 10", "10 2000000", "3000 2500")),
    "gels - - 100 200000",
]


def memory(report: Report) -> None:
    """MiB that one call of a driver adds to the process, against OpenBLAS."""
    rows: list[list[object]] = [["Call", "hpcblas", "OpenBLAS", "Within 1.25 times that, plus 48"]]
    for call in CALLS:
        ours, theirs = (
            int(output(sys.executable, __file__, path, *call.split()))
            for path in (report.ours, report.peer["OpenBLAS"])
        )
        rows.append([f"`d{call.replace(' -', '')}`", ours, theirs, "yes" if ours <= 1.25 * theirs + 48 else "NO"])
    table(rows)


def added_memory(library: Lapack, driver: str, job: str, uplo: str, m: int, n: int) -> int:
    a, b = np.random.default_rng(1).random((n, m)).T, np.ones(m)
    before = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
    if driver.startswith("sy"):
        library.eigh(driver, a, job, uplo)
    elif driver.startswith("gels"):
        library.lstsq(driver, a, b)
    else:
        library.svd(driver, a, job)
    return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 - before) >> 20


if __name__ == "__main__":
    library_path, name, letter, triangle, height, width = sys.argv[1:]
    print(added_memory(Lapack(library_path), name, letter, triangle, int(height), int(width)))
