"""Runs one NumPy script over OpenBLAS, and again with hpcblas preloaded."""

import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

CASES = [("float64", 32), ("float64", 200), ("float64", 1500), ("float32", 1500), ("complex128", 800)]


def multiply(results: str) -> None:
    """The script, which knows nothing of hpcblas."""
    random = np.random.default_rng(1)
    saved: dict[str, Any] = {}
    for kind, n in CASES:
        parts = random.uniform(-1, 1, (2, 2, n, n))
        a, b = (parts[0] + 1j * parts[1] if kind == "complex128" else parts[0]).astype(kind)
        c = a @ b
        best, end = np.inf, time.perf_counter() + 0.8
        while (start := time.perf_counter()) < end:
            np.matmul(a, b, out=c)
            best = min(best, time.perf_counter() - start)
        saved[f"{kind} {n}"] = c
        saved[f"{kind} {n} rate"] = np.array((8 if kind == "complex128" else 2) * n**3 / best / 1e9)
    np.savez(results, **saved)


def compare(build: Path) -> None:
    # No setting may hold OpenBLAS back from its best kernels.
    env = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    env["LD_LIBRARY_PATH"] = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/openblas-pthread"
    env["OPENBLAS_VERBOSE"] = "2"  # names its kernels
    with tempfile.TemporaryDirectory() as folder:
        script = [sys.executable, __file__, "--multiply"]
        print("NumPy as installed, over OpenBLAS:", flush=True)
        subprocess.run([*script, f"{folder}/before.npz"], env=env, check=True)
        print(f"\nThe same script with LD_PRELOAD={build}/libhpcblas.so:", flush=True)
        env["OPENBLAS_VERBOSE"] = "0"
        preloaded = env | {"LD_PRELOAD": f"{build}/libhpcblas.so", "HPCBLAS_VERBOSE": "1"}
        subprocess.run([*script, f"{folder}/after.npz"], env=preloaded, check=True)
        # A run of its own, since counting a call takes a share of the smallest one's time.
        print("\nOnce more, counting the calls that hpcblas served:", flush=True)
        profiled = [str(build / "hpcblas"), "run", "--profile", "--", *script, f"{folder}/counted.npz"]
        report = subprocess.run(profiled, env=env, check=True, stderr=subprocess.PIPE, text=True).stderr
        print(report)
        if not all(f"hpcblas: {letter}gemm " in report for letter in "sdz"):
            sys.exit("demo: hpcblas did not serve the products")
        before, after = (np.load(f"{folder}/{name}.npz") for name in ("before", "after"))
        print(f"{'GFLOP/s':<18}{'OpenBLAS':>10}{'hpcblas':>10}{'ratio':>8}   largest difference")
        for kind, n in CASES:
            case = f"{kind} {n}"
            old, new = before[f"{case} rate"], after[f"{case} rate"]
            difference = np.abs(before[case] - after[case]).max()
            print(f"{case:<18}{old:10.1f}{new:10.1f}{new / old:8.2f}   {difference:.1e}")
            if not difference <= 4 * n * n * np.finfo(kind).eps:
                sys.exit("demo: the results differ by more than rounding allows")


if __name__ == "__main__":
    multiply(sys.argv[2]) if sys.argv[1] == "--multiply" else compare(Path(sys.argv[1]))
