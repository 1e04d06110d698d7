"""Netlib's LAPACK tests, from Debian's liblapack-test."""

import re
import resource
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import LIBRARY, SYSTEM, run

TESTERS = SYSTEM / "lapack"
# These two cases subtract two solutions of one ill-conditioned system, so their ratio is rounding times the condition
# number. Against a threshold of 30, OpenBLAS scores 38 and 29. They alone may reach twice the threshold.
ILL_CONDITIONED = {
    ("xlintstrfs", "stest_rfp.in"): "STFSM, CFORM='T', SIDE='L', UPLO='U', TRANS='T', DIAG='N', M= 50, N = 50",
    ("xlintstrfc", "ctest_rfp.in"): "CTFSM, CFORM='N', SIDE='L', UPLO='U', TRANS='C', DIAG='U', M= 50, N = 50",
}


def complaints(program, data, env, folder):
    """The lines that report a ratio over its threshold, or another failure."""
    resource.setrlimit(
        resource.RLIMIT_STACK, (1 << 30, resource.getrlimit(resource.RLIMIT_STACK)[1])
    )  # xeigtstz's arrays
    report = run(TESTERS / program, input=(TESTERS / data).read_text(), env=env, cwd=folder).stdout
    assert "End of tests" in report, report[-2000:]
    assert "passed the threshold" in report or "failed to pass" in report, report[-2000:]
    return [
        line
        for line in report.splitlines()
        if re.search(r"failed|Failure in|\*\*\*|error messages recorded|INFO ?=", line)
    ]


@pytest.mark.parametrize("in_front", [False, True], ids=["netlib's factorizations", "hpcblas's factorizations"])
def test_linear_equations(in_front, only_blas, tmp_path):
    env = only_blas | ({"LD_PRELOAD": LIBRARY} if in_front else {})
    runs = [(f"xlintst{kind}{p}", f"{p}test{suffix}.in") for p in "zcds" for kind, suffix in (("", ""), ("rf", "_rfp"))]
    with ThreadPoolExecutor(2) as pool:
        found = dict(zip(runs, pool.map(lambda each: complaints(*each, env, tmp_path), runs)))
    for each, known in ILL_CONDITIONED.items():
        if lines := found.pop(each):
            _, case, count = lines
            assert known in case
            assert float(case.split("test=")[1]) < 60
            assert " 1 out of" in count
    assert list(found.values()) == [[]] * 6


def test_eigenvalue_problems(only_blas, tmp_path):
    """A few of their thresholds are so tight that any change of rounding crosses them: OpenBLAS's does in six runs."""
    shared = ["nep", "sep", "se2", "svd", "glm", "gqr", "gsv", "lse"]
    runs = [
        (f"xeigtst{p}", f"{name}.in")
        for p in "zcds"
        for name in shared + [p + own for own in ("sb", "sg", "bb", "ed", "gg")]
    ]
    with ThreadPoolExecutor(2) as pool:
        found = dict(zip(runs, pool.map(lambda each: complaints(*each, only_blas, tmp_path), runs)))
    failing = {each: lines for each, lines in found.items() if lines}
    print(failing)
    assert len(failing) <= 6 - len(ILL_CONDITIONED)
