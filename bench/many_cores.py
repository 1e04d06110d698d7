"""The model of many cores, and the real curve of the machine at hand."""

import os

from harness import Report, output, rows_of, table

CORES = [1, 2, 4, 8, 16, 32, 47, 64, 128]
MODELLED = {
    "products": ["dgemm NN 8000 8000 384", "dgemm NN 6000", "dsyrk LN 6000", "dtrsm LLNN 6000"],
    "LU and Cholesky": ["dgetrf 2000", "dgetrf 4000", "dgetrf 8000", "dgetrf 100000 128", "dpotrf L 4000"],
    "QR and symv": ["dgeqrf 8000", "dgeqrf 200000 64", "dsymv L 1000", "dsymv L 4000"],
    "eigh and SVD": ["dsyevd VL 4000", "dsyevd NL 4000", "dgesdd S 4000"],
}
MEASURED = [
    "dgemm NN 4000",
    "dgemm NN 4000 4000 128",
    "dtrsm LLNN 4000",
    "dgetrf 4000",
    "dpotrf L 4000",
    "dsymv L 4000",
]


def scaling(report: Report) -> None:
    """A model of 1 to 128 cores, with a limit on memory bandwidth, checked against two real threads."""
    rows: list[list[object]] = [["Call", "2, real", *CORES[1:], "MiB packed on 64", "MiB crossing"]]
    for (title, cases), axis in zip(MODELLED.items(), report.axes("A model, not a measurement", len(MODELLED))):
        for case in cases:
            text = output(report.build / "bench/scaling", ",".join(map(str, CORES)), case)
            print(case, text.splitlines()[0], flush=True)
            modelled = {int(row[1]): row[2:] for row in rows_of(text)}
            speed_ups = [float(modelled[cores][0]) for cores in CORES]
            one, two = (report.compare([report.ours], "-r", 2, "-t", count, case)[case][0] for count in (1, 2))
            rows.append([f"`{case}`", two / one, *speed_ups[1:], *modelled[64][1:]])
            axis.loglog(CORES, speed_ups, marker=".", label=case, base=2)
        axis.plot(CORES, CORES, color="black", linewidth=0.5)
        axis.set(title=title, xlabel="cores", ylabel="speed-up")
        axis.legend(fontsize=7)
    table(rows)


def threads(report: Report) -> None:
    """The real curve from one thread to all of this machine's, against OpenBLAS, and eight callers at once."""
    cpus = len(os.sched_getaffinity(0))
    counts = sorted({*(2**power for power in range(cpus.bit_length())), cpus})
    rates = [
        report.compare([report.ours, report.peer["OpenBLAS"]], "-r", 2, "-t", count, *MEASURED) for count in counts
    ]
    for case, axis in zip(MEASURED, report.axes("GFLOP/s", 3, 2).flat):
        for column, name in enumerate(("hpcblas", "OpenBLAS")):
            axis.plot(counts, [each[case][column] for each in rates], marker=".", label=name)
        axis.set(title=case, xlabel="threads", ylim=0)
        axis.legend()
    table(
        [
            ["Ratio to OpenBLAS", *counts],
            *([f"`{case}`", *(each[case][0] / each[case][1] for each in rates)] for case in MEASURED),
        ]
    )
    table(
        [
            ["dgemm of order", "Speed of eight callers at once, over one after another"],
            *([order, float(ratio)] for order, ratio in report.anatomy("callers")),
        ]
    )
