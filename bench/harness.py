"""What the measurements share: the peers, tables and plots."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import matplotlib.pyplot as plt

HERE = Path(__file__).resolve().parent
PEERS = {"OpenBLAS": "openblas/lib/libopenblas.so.0", "BLIS": "blis/lib/libblis.so.4", "MKL": "mkl/lib/libmkl_rt.so.3"}
Rates = dict[str, list[float]]


def output(*command: object, env: dict[str, str] | None = None) -> str:
    return subprocess.run(
        [str(word) for word in command], env=env, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def rows_of(text: str) -> list[list[str]]:
    return [[cell.strip() for cell in line.split("\t")] for line in text.splitlines() if not line.startswith("#")]


def table(rows: Sequence[Sequence[object]]) -> None:
    for number, row in enumerate(rows):
        print("| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
        if number == 0:
            print("|---" * len(row) + "|")


class Report:
    def __init__(self, build: Path, name: str) -> None:
        self.build, self.name = build, name
        self.ours = f"{build}/libhpcblas.so"
        self.peer = {peer: f"{build}/environments/{path}" for peer, path in PEERS.items()}
        self.cpu = output(build / "hpcblas", "info").split("CPU: ")[1].splitlines()[0]

    def compare(self, libraries: list[str], *arguments: object) -> Rates:
        options = [word for library in libraries for word in ("-l", library)]
        text = output(self.build / "bench/compare", *options, *arguments)
        return {row[0]: [float(cell) for cell in row[1:-2]] for row in rows_of(text)}

    def anatomy(self, *arguments: object) -> list[list[str]]:
        return rows_of(output(self.build / "bench/anatomy", *arguments))

    def axes(self, title: str, count: int = 1, rows: int = 1) -> Any:
        figure, axes = plt.subplots(rows, count, figsize=(4 + 3 * count, 1 + 2.8 * rows), layout="constrained")
        figure.suptitle(f"{title}\n{self.cpu}", fontsize=11)
        return axes

    def save(self) -> None:
        path = HERE.parent / f"docs/plots/{self.name}.png"
        path.parent.mkdir(exist_ok=True)
        plt.savefig(path, dpi=80)
        print(f"Wrote {path}")

    def ratio_plot(self, axis: Any, ratios: dict[str, list[float]], label: str) -> None:
        for place, values in enumerate(ratios.values()):
            axis.scatter(values, [place] * len(values), s=14, alpha=0.5, color="C0")
            axis.scatter([geometric_mean(values)], [place], marker="|", s=300, color="C3")
        axis.axvline(1, color="black", linewidth=0.8)
        axis.set(xscale="log", xlabel=label, yticks=range(len(ratios)), yticklabels=list(ratios))
        ticks = [tick for tick in (0.5, 0.7, 1, 1.5, 2, 3, 5, 10) if axis.get_xlim()[0] <= tick <= axis.get_xlim()[1]]
        axis.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        axis.minorticks_off()
        axis.invert_yaxis()
