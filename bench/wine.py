"""The Windows wheel under Wine, against the Linux one and against the OpenBLAS in NumPy's Windows wheel."""

import math
import os
import subprocess
import tempfile
import zipfile
from pathlib import Path

from harness import Report, table

CALLS = {
    "gemm 2000": "np.matmul(a, a, out=a_out)",
    "gemm 32, stacked": "np.matmul(s, s, out=s_out)",
    "gemm 8, stacked": "np.matmul(t, t, out=t_out)",
    "eigh 1000": "np.linalg.eigh(a[:1000, :1000])",
    "eig 500": "np.linalg.eig(a[:500, :500])",
}
SCRIPT = """
import sys, timeit
import numpy as np
random = np.random.default_rng(1).random
a, s, t = random((2000, 2000)), random((200, 32, 32)), random((1000, 8, 8))
a_out, s_out, t_out = map(np.empty_like, (a, s, t))
for call in sys.argv[1:]:
    timer = timeit.Timer(call, globals=globals())
    print(min(timer.repeat(max(3, int(0.2 / timer.timeit(1))), 1)))
"""


def wine(report: Report) -> None:
    """pip's Windows NumPy with hpcblas, under Wine, against the Linux build and the wheel's own OpenBLAS."""
    environments = report.build / "environments"
    windows = ["wine", str(environments / "python-windows/python.exe")]
    with tempfile.TemporaryDirectory() as scratch:
        for system in ("windows", "wheel"):
            with zipfile.ZipFile(next((report.build / system).glob("*.whl"))) as wheel:
                wheel.extractall(Path(scratch, system))
        entrants = [
            (windows, "import hpcblas", f"Z:{scratch}/windows"),
            ([str(environments / "pip/bin/python")], "import hpcblas", f"{scratch}/wheel"),
            (windows, "", ""),
        ]
        rows: list[list[object]] = [["Call", "Threads", "Against the Linux build", "Against the wheel's OpenBLAS"]]
        for threads in (1, 2):
            best = [[math.inf] * len(CALLS) for _ in entrants]
            for _ in range(3):
                for times, (python, first, path) in zip(best, entrants):
                    env = os.environ | {
                        "PYTHONPATH": path,
                        "OPENBLAS_NUM_THREADS": str(threads),
                        "WINEDLLOVERRIDES": "ucrtbase=n,b;wbemprox=d",
                    }
                    command = [*python, "-c", first + SCRIPT, *CALLS.values()]
                    done = subprocess.run(command, env=env, input="", capture_output=True, text=True, check=True)
                    times[:] = map(min, times, map(float, done.stdout.split()))
            rows += [[name, threads, linux / ours, plain / ours] for name, ours, linux, plain in zip(CALLS, *best)]
    table(rows)
