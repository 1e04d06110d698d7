"""The same few calls in Julia, PyTorch and JAX."""

import math
import os

from harness import Report, output, table

JULIA = """
using LinearAlgebra
BLAS.set_num_threads(Sys.CPU_THREADS)
a = rand(600, 600)
for call in (() -> a * a, () -> a \\ a, () -> eigen(Symmetric(a)), () -> svd(a), () -> eigen(a))
    println(minimum(_ -> @elapsed(call()), 1:4))
end
"""
PYTHON = """
import timeit
{}
for call in (lambda a: a @ a, lambda a: linalg.solve(a, a), linalg.eigh, linalg.svd, linalg.eig):
    print(min(timeit.repeat(lambda: wait(call(a)), number=1, repeat=4)))
"""
TORCH = "import torch; linalg, wait, a = torch.linalg, id, torch.rand(600, 600, dtype=torch.float64)"
JAX = """import jax; jax.config.update("jax_enable_x64", True)
linalg, wait, a = jax.numpy.linalg, jax.block_until_ready, jax.random.uniform(jax.random.key(0), (600, 600))"""


def hosts(report: Report) -> None:
    """Julia, PyTorch and JAX under hpcblas run, against each as installed, with a thread for each CPU."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    python = report.build / "environments/learning/bin/python"
    commands: dict[str, list[object]] = {
        "Julia": [report.build / "environments/julia/bin/julia", "-e", JULIA],
        "PyTorch": [python, "-c", PYTHON.format(TORCH)],
        "JAX": [python, "-c", PYTHON.format(JAX)],
    }
    rows: list[list[object]] = [["Host", "Product", "solve", "eigh", "SVD", "eig"]]
    for name, command in commands.items():
        best = [[math.inf] * 5, [math.inf] * 5]
        for turn in range(4):
            launcher = [report.build / "hpcblas", "run", "--"] if turn % 2 else []
            best[turn % 2] = list(map(min, best[turn % 2], map(float, output(*launcher, *command, env=env).split())))
        rows.append([name, *(plain / served for plain, served in zip(*best))])
    table(rows)
