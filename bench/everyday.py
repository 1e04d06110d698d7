"""Everyday NumPy and SciPy work. Prints each case's name and best seconds, for report.py to compare."""

import time
from collections.abc import Callable

import numpy as np
import scipy.linalg
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge

random = np.random.default_rng(1)
square, other = random.standard_normal((2, 1000, 1000))
medium = random.standard_normal((500, 500))
tall = random.standard_normal((20000, 50))
stack = random.standard_normal((2000, 16, 16))
table = random.standard_normal((4000, 400))
vector = random.standard_normal(1000)
definite = square @ square.T + 1000 * np.eye(1000)
triangle = np.linalg.cholesky(definite)
symmetric = medium + medium.T

CASES: dict[str, Callable[[], object]] = {
    "square product": lambda: square @ other,
    "tall product": lambda: tall @ medium[:50, :50],
    "Gram matrix": lambda: tall.T @ tall,
    "stacked product": lambda: stack @ stack[::-1],
    "matrix-vector": lambda: square @ vector,
    "solve": lambda: np.linalg.solve(square, vector),
    "stacked solve": lambda: np.linalg.solve(stack, stack[:, :, :2]),
    "inv": lambda: np.linalg.inv(square),
    "cholesky": lambda: np.linalg.cholesky(definite),
    "lu": lambda: scipy.linalg.lu_factor(square),
    "solve_triangular": lambda: scipy.linalg.solve_triangular(triangle, other[:, :200], lower=True),
    "qr": lambda: np.linalg.qr(medium),
    "eigh": lambda: np.linalg.eigh(symmetric),
    "svd": lambda: np.linalg.svd(medium),
    "lstsq": lambda: np.linalg.lstsq(tall, tall[:, 0] + 1, rcond=None),
    "PCA": lambda: PCA(svd_solver="full").fit(table),
    "ridge regression": lambda: Ridge().fit(table, table[:, 0] + 1),
}

if __name__ == "__main__":
    for name, case in CASES.items():
        best, end = np.inf, time.perf_counter() + 0.4
        while (start := time.perf_counter()) < end:
            case()
            best = min(best, time.perf_counter() - start)
        print(f"{name}\t{best}")
