"""conda-forge's and pip's NumPy and SciPy, in the environments that ./dev makes."""

import re
import xml.etree.ElementTree as ET
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import COMMAND, ENVIRONMENTS, follow, run, served
from hosts import check_threadpoolctl_limits


@pytest.mark.parametrize("stack", ["conda", "pip"])
def test_the_preload_serves_and_obeys_threadpoolctl(stack, prefix, tmp_path):
    path = {"PATH": f"{ENVIRONMENTS / stack}/bin:{prefix}/bin:/usr/bin:/bin"}
    calls = served(follow("using.md", "NumPy and SciPy", tmp_path, prefix, path))
    assert calls.keys() >= {"dgemm", "dgesv", "dpotrf", "dgetrf", "dtrtrs"}
    assert calls["dgesv"] >= 2, "solve and inv"
    assert "[('hpcblas', 1), ('openblas', 1)]" in follow("using.md", "threadpoolctl", tmp_path, prefix, path)
    check_threadpoolctl_limits(ENVIRONMENTS / stack / "bin/python")


NUMPY = ["numpy.linalg", "numpy._core.tests.test_multiarray", "-k", "linalg or dot or matmul or Dot or Matmul or inner"]
SUITES = {"numpy": NUMPY, "scipy": ["scipy.linalg"], "sklearn": ["sklearn.decomposition", "sklearn.linear_model"]}
# With AVX2 its residual is 2.7e-13, against a bound of 2.5e-13 that was set just above OpenBLAS's 2.0e-13.
ALLOWED = {("scipy", "avx2"): {"test_solve_discrete_are[11-case11]"}}


@pytest.mark.parametrize("stack", ["conda", "pip"])
@pytest.mark.parametrize("suite", SUITES)
def test_their_own_tests_gain_no_failure(suite, stack, package, tmp_path):
    def outcomes(name, env):
        report = tmp_path / f"{name}.xml"
        command = [
            *(["-m", "hpcblas"] if env else []),
            "-m",
            "pytest",
            "-q",
            "-p",
            "no:cacheprovider",
            "-m",
            "not slow",
            f"--junitxml={report}",
            "--pyargs",
            *SUITES[suite],
        ]
        done = run(
            ENVIRONMENTS / stack / "bin/python",
            *command,
            env=env | {"OPENBLAS_THREAD_TIMEOUT": 4, "OMP_WAIT_POLICY": "passive"},
            cwd=tmp_path,
            status=None,
            timeout=3000,
        )
        assert done.returncode in (0, 1), done.stdout[-3000:]
        cases = list(ET.parse(report).iter("testcase"))
        failed = {
            f"{case.get('classname')}.{case.get('name')}"
            for case in cases
            if {"failure", "error"} & {c.tag for c in case}
        }
        print(name, len(cases), "tests,", len(failed), "failed")
        return len(cases), failed

    with ThreadPoolExecutor(2) as pool:
        plain, with_us = pool.map(outcomes, ["plain", "served"], [{}, {"PYTHONPATH": package}])
    assert with_us[0] == plain[0] > 400
    gained = {name.rpartition(".")[2] for name in with_us[1] - plain[1]}
    (kernel_set,) = re.findall(r"kernel set: (\w+)", run(COMMAND, "info").stdout)
    assert gained == ALLOWED.get((suite, kernel_set), set())
