"""Runs one measurement, prints its table, and writes its plot to docs/plots/."""

import argparse
import math
import os
import re
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

import matplotlib.pyplot as plt
from accuracy import accuracy, memory
from harness import HERE, PEERS, Report, output, rows_of, table
from hosts import hosts
from hunt import hunt
from many_cores import scaling, threads
from wine import wine

# Without the cache size, those kernels crash on some newer CPUs.
HASWELL = "OPENBLAS_CORETYPE=Haswell@OPENBLAS_L2_SIZE=512"
SUITES = [
    "gemm-large",
    "gemm-small",
    "gemm-shapes",
    "level3",
    "level2",
    "level1",
    "factor",
    "solvers",
    "qr",
    "eigen",
    "svd",
    "nonsymmetric",
]


def peers(report: Report) -> None:
    """Random shapes against OpenBLAS, BLIS and MKL, on one thread and on two."""
    rows: list[list[object]] = [["Suite", "Threads", "Cases", *PEERS, "Fastest peer", "Worst case"]]
    for count, axis in zip((1, 2), report.axes("hpcblas against the fastest of OpenBLAS, BLIS and MKL", 2)):
        ratios = {}
        for suite in SUITES:
            # BLIS has no factorizations, so its rate there is 0.
            rates = report.compare([report.ours, *report.peer.values()], "-t", count, HERE / "suites" / suite)
            best = {case: row[0] / max(row[1:]) for case, row in rates.items()}
            each = [[row[0] / row[i] for row in rates.values() if row[i]] for i in (1, 2, 3)]
            worst = min(best, key=best.__getitem__)
            means = [geometric_mean(values) if values else "-" for values in each]
            rows.append(
                [suite, count, len(best), *means, geometric_mean(best.values()), f"{best[worst]:.2f} `{worst}`"]
            )
            ratios[suite] = list(best.values())
        report.ratio_plot(axis, ratios, f"speed ratio on {count} thread(s); red is the geometric mean")
    table(rows)


def avx2(report: Report) -> None:
    """The AVX2 kernels against OpenBLAS's Haswell kernels."""
    libraries = [f"{report.ours}@HPCBLAS_ARCH=avx2", f"{report.peer['OpenBLAS']}@{HASWELL}"]
    cases: dict[str, object] = {"dgemm 1000 to 2000": "dgemm NN 1000:2000:500"}
    cases |= {suite: HERE / "suites" / suite for suite in SUITES}
    ratios = {name: [a / b for a, b in report.compare(libraries, case).values()] for name, case in cases.items()}
    table(
        [["Suite", "Mean", "Worst"], *([name, geometric_mean(values), min(values)] for name, values in ratios.items())]
    )
    report.ratio_plot(report.axes("Both held to AVX2, one thread"), ratios, "speed ratio to OpenBLAS")


def sweeps(report: Report) -> None:
    """Each size from 1 to 600, to find falls at a switch of path or thread count."""
    patterns = ["dgemm NN @ 96 96", "dgemm NN 96 @ 96", "dgemm NN 96 96 @", "dsyrk LN @ 96", "dsyrk LN 96 @"]
    patterns += ["dtrsm LLNN @ 96", "dtrsm LLNN 96 @", "dgemv N @ 96", "dgemv N 96 @", "dgemv T @ 96"]
    rows: list[list[object]] = [["Sweep", "Falls over 15% on 1 thread", "On 2"]]
    for pattern, axis in zip(patterns, report.axes("GFLOP/s at every size", 5, 2).flat):
        rows.append([f"`{pattern}`"])
        case = {size: pattern.replace("@", str(size)) for size in range(1, 601)}
        for count in (1, 2):
            best = dict.fromkeys(case, 0.0)
            falls = list(case)[1:]
            # Noise makes false falls, so one counts only if it shows every time that its two sides are timed.
            for _ in range(5):
                if sizes := sorted({size - back for size in falls for back in (0, 1)}):
                    rates = report.compare([report.ours], "-t", count, "-s", 0.001, *(case[size] for size in sizes))
                    best |= {size: max(best[size], rates[case[size]][0]) for size in sizes}
                    falls = [size for size in falls if rates[case[size]][0] < 0.85 * rates[case[size - 1]][0]]
            rows[-1].append(" ".join(map(str, falls)) or "none")
            axis.plot(list(best), list(best.values()), linewidth=0.7, label=f"{count} thread(s)")
        axis.set(title=pattern, ylim=0)
    plt.legend()
    table(rows)


def strides(report: Report) -> None:
    """Sizes in steps of 8 across 512, 1024 and 2048, where set conflicts would show."""
    rows: list[list[object]] = [["Size", "Ratio to the mean of its eight neighbours", "OpenBLAS's"]]
    for centre, axis in zip((512, 1024, 2048), report.axes("dgemm across powers of two, one thread", 3)):
        sizes = range(centre - 32, centre + 33, 8)
        rates = report.compare([report.ours, report.peer["OpenBLAS"]], "-r", 5, f"dgemm NN {sizes[0]}:{sizes[-1]}:8")
        rows.append([centre])
        for name, line in zip(("hpcblas", "OpenBLAS"), zip(*rates.values())):
            axis.plot(sizes, line, marker=".", label=name)
            rows[-1].append(line[4] / geometric_mean(line[:4] + line[5:]))
        axis.set(ylim=0, xlabel="m = n = k", ylabel="GFLOP/s")
    plt.legend()
    table(rows)


def strassen(report: Report) -> None:
    """Large dgemm with none, one and two levels of Strassen's method."""
    names = ["No level", "One level", "Two levels", "OpenBLAS"]
    libraries = [f"{report.ours}@HPCBLAS_STRASSEN={levels}" for levels in range(3)] + [report.peer["OpenBLAS"]]
    rates = report.compare(libraries, "-r", 2, "dgemm NN 2048", "dgemm NN 4096", "dgemm NN 6144")
    table(
        [
            ["Ratio to OpenBLAS", *names[:3]],
            *([case, *(rate / row[3] for rate in row[:3])] for case, row in rates.items()),
        ]
    )
    axis = report.axes("Strassen's method, one thread")
    for name, line in zip(names, zip(*rates.values())):
        axis.plot(list(rates), line, marker=".", label=name)
    axis.set(ylim=0, ylabel="2 n^3 / time, in GFLOP/s")
    axis.legend()


def numpy(report: Report) -> None:
    """Everyday NumPy and SciPy work, preloaded against as installed, with default threads."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    ratios: dict[str, dict[str, float]] = {}
    for stack in ("conda", "pip"):
        command = [report.build / f"environments/{stack}/bin/python", HERE / "everyday.py"]
        best: list[dict[str, float]] = [{}, {}]
        for turn in range(12):
            print(f"{stack}, run {turn + 1} of 12", flush=True)
            for case, seconds in rows_of(output(*command, env=env | ({"LD_PRELOAD": report.ours} if turn % 2 else {}))):
                best[turn % 2][case] = min(best[turn % 2].get(case, math.inf), float(seconds))
        ratios[stack] = {case: best[0][case] / best[1][case] for case in best[0]}
        ratios[stack]["geometric mean"] = geometric_mean(ratios[stack].values())
    table([["Case", *ratios], *([case, *(each[case] for each in ratios.values())] for case in ratios["pip"])])
    for (stack, each), axis in zip(ratios.items(), report.axes("NumPy and SciPy with hpcblas preloaded", 2)):
        axis.barh(list(each), list(each.values()))
        axis.axvline(1, color="black", linewidth=0.8)
        axis.set(xlabel=f"speed ratio to {stack}'s build as installed")
        axis.invert_yaxis()


def ladder(report: Report) -> None:
    """From the textbook loop to threads, and the size from which each rung stays ahead of the last."""
    (_, *rungs), *body = report.anatomy("ladder")
    sizes, *lines = ([float(cell) for cell in column] for column in zip(*body))
    rows: list[list[object]] = [["Rung", "GFLOP/s at 1024", "Over 5% ahead of the last from"]]
    axis = report.axes("The ladder, in double precision")
    for rung, line, last in zip(rungs, lines, [None, *lines]):
        ahead = [size for i, size in enumerate(sizes) if last and all(a > 1.05 * b for a, b in zip(line[i:], last[i:]))]
        rows.append([rung, line[-1], int(ahead[0]) if ahead else "never" if last else "-"])
        axis.loglog(sizes, line, marker=".", label=rung)
    axis.set(xlabel="m = n = k", ylabel="GFLOP/s")
    axis.legend(fontsize=8)
    table(rows)


def shapes(report: Report) -> None:
    """The share of peak from 64 to 8192 for each of Goto's shapes, with packing time and workspace."""
    body = report.anatomy("shapes")[1:]
    axes = report.axes("dgemm on one thread; the short sides are 32", 3)
    for shape in dict.fromkeys(row[0] for row in body):
        sizes, peak, packing, _ = zip(*([float(cell) for cell in row[1:]] for row in body if row[0] == shape))
        axes[0].plot(sizes, peak, marker=".", label=shape)
        axes[1].plot(sizes, packing, marker=".")
    axes[2].plot([float(row[1]) for row in body[6::7]], [float(row[4]) for row in body[6::7]], marker=".")
    for axis, label in zip(axes, ("share of the FMA peak", "share of time spent packing", "workspace so far, MiB")):
        axis.set(xscale="log", xlabel="long sides", ylabel=label, ylim=0)
    axes[0].legend(fontsize=8)
    table([["Shape", "Size", "Peak", "Packing", "MiB"], *([*row[:2], *map(float, row[2:])] for row in body)])


def traffic(report: Report) -> None:
    """Last-level cache misses against Hong and Kung's n^3 / (B sqrt(M))."""
    simulated_bytes = 2 << 20

    def simulate(size: int, calls: int) -> int:
        log = report.build / "cachegrind.log"
        tool = [
            "valgrind",
            "--tool=cachegrind",
            "--cache-sim=yes",
            f"--LL={simulated_bytes},16,64",
            f"--log-file={log}",
        ]
        output(*tool, f"--cachegrind-out-file={log}.out", report.build / "bench/anatomy", "traffic", size, calls)
        return int(re.findall(r"LLd misses: +([\d,]+)", log.read_text())[0].replace(",", ""))

    counted = bool(report.anatomy("traffic", 8, 1))
    sizes = [2000, 3000, 4000, 6000] if counted else [384, 512, 768, 1024]
    lines: dict[str, list[float]] = {"misses": [], "n^3 / (B sqrt(M))": [], "reading A, B and C once": []}
    for size in sizes:
        print(f"size {size}", flush=True)
        if counted:
            misses, cache_bytes = map(int, report.anatomy("traffic", size, 1)[0])
        else:
            misses, cache_bytes = simulate(size, 1) - simulate(size, 0), simulated_bytes
        for line, value in zip(lines.values(), (misses, size**3 / (8 * math.sqrt(cache_bytes / 8)), 3 * size**2 / 8)):
            line.append(value)
    axis = report.axes(
        "dgemm, by hardware counters" if counted else "dgemm on the AVX2 kernels, by cachegrind with 2 MiB"
    )
    for name, line in lines.items():
        axis.semilogy(sizes, line, marker=".", label=name)
    axis.set(xlabel="n", ylabel="cache lines")
    axis.legend()
    table(
        [["n", "Misses", "Ratio to the bound"], *([n, m, m / bound] for n, m, bound, _ in zip(sizes, *lines.values()))]
    )


def extras(report: Report) -> None:
    """Pre-packed operands against plain gemm, and integer matrices against the textbook loop."""
    ratios = {case: float(ours) / float(baseline) for case, baseline, ours in report.anatomy("extras")[1:]}
    table([["Case", "Ratio"], *ratios.items()])
    axis = report.axes("Beyond the BLAS interface, one thread")
    axis.barh(list(ratios), list(ratios.values()), log=True)
    axis.set(xlabel="speed ratio to plain gemm, or to the textbook loop", xlim=1)


def routes(report: Report) -> None:
    """Times every route on 1000 random products from ROUTES_SEED (1), and counts the planner's slow choices."""
    print(output(report.build / "bench/routes", os.environ.get("ROUTES_SEED", "1")), end="")


def row(report: Report) -> None:
    """Measures this CPU's block sizes, costs and rates, and prints its row for src/runtime/tuning.cpp."""
    print(output(report.build / "bench/row"), end="")


MEASUREMENTS: list[Callable[[Report], None]] = [
    peers,
    hunt,
    accuracy,
    memory,
    scaling,
    threads,
    avx2,
    numpy,
    hosts,
    wine,
    sweeps,
    strides,
    ladder,
    shapes,
    traffic,
    strassen,
    extras,
    routes,
    row,
]

if __name__ == "__main__":
    by_name = {measurement.__name__: measurement for measurement in MEASUREMENTS}
    listing = "\n".join(f"{name:<10}{measurement.__doc__}" for name, measurement in by_name.items())
    parser = argparse.ArgumentParser("./dev bench", description=listing, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("name", choices=by_name, metavar="NAME")
    options = parser.parse_args()
    plt.switch_backend("Agg")
    chosen = Report(options.build, options.name)
    by_name[options.name](chosen)
    if plt.get_fignums():
        chosen.save()
