"""Netlib's LAPACK tests, from Debian's liblapack-test, and its BLAS tests at raised sizes."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import KERNEL_SETS, kernel_set_setting
from netlib_blas import check_tester
from netlib_lapack import AS_BOTH, SMALLEST_BLOCKS, run_tester

both_sizes = pytest.mark.parametrize("blocks", [{}, SMALLEST_BLOCKS], ids=["usual blocks", "smallest blocks"])


def in_all_precisions(names):
    complex_names = re.sub(r"\bsy(?=ev|trd)", "he", re.sub(r"\bor", "un", names))
    return {p + name for p in "sdcz" for name in (names if p in "sd" else complex_names).split()}


def check(runs, env, folder):
    """Returns the routines that hpcblas served."""
    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(lambda each: run_tester(*each, env, folder), runs))
    unexpected = [f"{program} {data}: {line}" for (program, data), (lines, _) in zip(runs, outcomes) for line in lines]
    assert not unexpected, "\n".join(unexpected)
    return set().union(*(calls for _, calls in outcomes))


@both_sizes
def test_linear_equations(blocks, tmp_path):
    runs = [(f"xlintst{kind}{p}", f"{p}test{suffix}.in") for p in "zcds" for kind, suffix in (("", ""), ("rf", "_rfp"))]
    names = "getrf getrs gesv potrf potrs posv trtri trtrs getri potri sytrf sytrs sysv gbtrf gbtrs gbsv gecon pocon"
    names += " trcon lange larfg larft larfb geqrf gelqf orgqr orglq ormqr ormlq geqp3 gels gelsd"
    served = check(runs, AS_BOTH | blocks, tmp_path)
    assert in_all_precisions(names) | {"chetrf", "zhetrs", "zhesv"} <= served


@both_sizes
def test_eigenvalue_problems(blocks, tmp_path):
    shared = ["nep", "sep", "se2", "svd", "glm", "gqr", "gsv", "lse"]
    runs = [
        (f"xeigtst{p}", f"{name}.in")
        for p in "zcds"
        for name in shared + [p + own for own in ("sb", "sg", "bb", "ed", "gg")]
    ]
    names = "syev syevd syevr sytrd ormtr stedc gesvd gesdd gebrd orgbr ormbr"
    assert in_all_precisions(names) | {"ssterf", "dbdsdc"} <= check(runs, AS_BOTH | blocks, tmp_path)


@pytest.mark.parametrize("kernel_set", KERNEL_SETS)
@pytest.mark.parametrize("interface", ["fortran", "cblas"])
@pytest.mark.parametrize("level", [2, 3])
@pytest.mark.parametrize("precision", "sdcz")
def test_the_blas_with_raised_sizes(precision, level, interface, kernel_set, only_blas, tmp_path):
    check_tester(precision, level, interface, tmp_path, only_blas | kernel_set_setting(kernel_set), raised=True)
