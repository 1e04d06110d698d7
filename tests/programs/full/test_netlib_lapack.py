"""Netlib's LAPACK tests, from Debian's liblapack-test, and its BLAS tests at raised sizes."""

import functools
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import KERNEL_SETS, kernel_set_setting
from netlib_blas import check_tester
from netlib_lapack import ALLOWED, AS_BOTH, SMALLEST_BLOCKS, TESTERS, errors_of_balancing, run_tester


def in_all_precisions(names):
    complex_names = re.sub(r"\bsy(?=ev|trd|g)", "he", re.sub(r"\bor", "un", names)).replace("sb", "hb")
    return {p + name for p in "sdcz" for name in (names if p in "sd" else complex_names).split()}


LINEAR = [(f"xlintst{kind}{p}", f"{p}test{suffix}.in") for p in "zcds" for kind, suffix in (("", ""), ("rf", "_rfp"))]
LINEAR += [("xlintstds", "dstest.in"), ("xlintstzc", "zctest.in")]
SHARED_INPUTS = ["nep", "sep", "se2", "svd", "glm", "gqr", "gsv", "lse", "csd"]
OWN_INPUTS = ["sb", "sg", "bb", "ed", "gg", "gd", "ec"]
SPECTRAL = [(f"xeigtst{p}", f"{name}.in") for p in "zcds" for name in SHARED_INPUTS + [p + own for own in OWN_INPUTS]]
BLOCKS = {"usual blocks": {}, "smallest blocks": SMALLEST_BLOCKS}


@functools.cache
def outcomes_of(runs, blocks):
    with ThreadPoolExecutor(2) as pool, tempfile.TemporaryDirectory() as folder:
        return list(pool.map(lambda each: run_tester(*each, AS_BOTH | BLOCKS[blocks], folder), runs))


def check(runs, blocks):
    """Returns the routines that hpcblas served."""
    outcomes = outcomes_of(tuple(runs), blocks)
    unexpected = [line for outcome in outcomes for line in outcome.unexpected]
    assert not unexpected, "\n".join(unexpected)
    return set().union(*(outcome.served for outcome in outcomes))


@pytest.mark.parametrize("blocks", BLOCKS)
def test_linear_equations(blocks):
    names = "getrf getrs gesv potrf potrs posv trtri trtrs getri potri sytrf sytrs sysv gbtrf gbtrs gbsv gecon pocon"
    names += " trcon lange larfg larft larfb geqrf gelqf orgqr orglq ormqr ormlq geqp3 gels gelsd"
    names += " gtsv gttrf gttrs ptsv pttrf pttrs pbsv pbtrf pbtrs geqrt gemqrt gerqf orgrq ormrq gelsy gelss pstrf"
    assert in_all_precisions(names) | {"chetrf", "zhetrs", "zhesv"} <= check(LINEAR, blocks)


@pytest.mark.parametrize("blocks", BLOCKS)
def test_eigenvalue_problems(blocks):
    names = "syev syevd syevr sytrd ormtr stedc gesvd gesdd gebrd orgbr ormbr geev geevx gees geesx gehrd orghr ormhr"
    names += " hseqr trevc trevc3 trexc trsen trsna trsyl trsyl3 sygv sygvd sygvx ggev ggev3 gges gges3 gghrd hgeqz"
    names += " tgevc tgsen tgsyl stemr steqr stein sbev sbevd sbtrd syevx bdsqr"
    assert in_all_precisions(names) | {"ssterf", "dbdsdc"} <= check(SPECTRAL, blocks)


@pytest.mark.parametrize("precision", "sdcz")
@pytest.mark.parametrize("name", ["bal", "bak"])
def test_balancing(precision, name, tmp_path):
    problem = f"xeigtst{precision}", f"{precision}{name}.in"
    ours, netlib = (errors_of_balancing(*problem, env, tmp_path) for env in (AS_BOTH, {"LD_LIBRARY_PATH": TESTERS}))
    assert ours[0] <= max(netlib[0], 10 if name == "bak" else 0)  # bak's are in rounding units
    assert ours[1] <= netlib[1]


def test_every_allowance_is_still_needed():
    outcomes = [each for runs in (LINEAR, SPECTRAL) for blocks in BLOCKS for each in outcomes_of(tuple(runs), blocks)]
    assert set(ALLOWED) - set().union(*(outcome.allowances_used for outcome in outcomes)) == set()


@pytest.mark.parametrize("kernel_set", KERNEL_SETS)
@pytest.mark.parametrize("interface", ["fortran", "cblas"])
@pytest.mark.parametrize("level", [2, 3])
@pytest.mark.parametrize("precision", "sdcz")
def test_the_blas_with_raised_sizes(precision, level, interface, kernel_set, only_blas, tmp_path):
    check_tester(precision, level, interface, tmp_path, only_blas | kernel_set_setting(kernel_set), raised=True)
