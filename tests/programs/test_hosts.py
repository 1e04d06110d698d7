"""Error handlers inside other programs."""

import pytest
from harness import LIBRARY, OVER_OPENBLAS, PRELOADED, PYTHON, SYSTEM, compile_c, run

BAD_CALLS = """
#include <cblas.h>
#include <hpcblas/blas.h>
#include <stdio.h>
int main(void) {
    int two = 2, one = 1;
    double x[4] = {1, 2, 3, 4};
    dgemm_("N", "N", &two, &two, &two, x, x, &one, x, &two, x, x, &two);
    cblas_dgemv(CblasRowMajor, CblasNoTrans, 2, 2, 1, x, 2, x, 0, 0, x, 1);
    printf("alive %g\\n", x[3]);
    return 0;
}
"""
HANDLER = """
#include <stdio.h>
void xerbla_(const char* name, const int* position, size_t length) {
    printf("own %.*s%d\\n", (int)length, name, *position);
}
"""


def build(folder, source, *libraries):
    return compile_c(folder / "program", source, *libraries)


@pytest.mark.parametrize("before", [[], [SYSTEM / "lapack/liblapack.so.3"]])
def test_the_default_handler_names_the_cause_and_never_forwards_to_netlib(before, only_blas, tmp_path):
    program = build(tmp_path, BAD_CALLS, *before, LIBRARY)
    for env in (only_blas, PRELOADED | {"LD_LIBRARY_PATH": f"{SYSTEM}/lapack:{SYSTEM}/blas"}):
        done = run(program, env=env)
        assert done.stdout == "alive 4\n"
        assert done.stderr == (
            "hpcblas: DGEMM: parameter 8 is illegal: lda is 1, but must be at least 2\n"
            "hpcblas: cblas_dgemv: parameter 9 is illegal: incx must not be 0\n"
        )


@pytest.mark.parametrize("library", [[LIBRARY], [LIBRARY.with_suffix(".a"), "-lm"]])
def test_a_programs_own_handler_wins(library, tmp_path):
    done = run(build(tmp_path, BAD_CALLS + HANDLER, *library))
    assert (done.stdout, done.stderr) == ("own DGEMM 8\nown DGEMV 8\nalive 4\n", "")


def test_numpy_still_raises_from_its_own_handler():
    script = """
import ctypes, numpy as np, numpy.linalg.lapack_lite as lite
a, bad = np.ones(1), ctypes.byref(ctypes.c_int(-1))
process = ctypes.PyDLL(None)
for call in (lambda: lite.dorgqr(1, 1, 1, a, 0, a, a, 0, 0), lambda: process.dpotrf_(b"L", bad, None, bad, bad)):
    try:
        call()
    except ValueError as error:
        print(error)
"""
    printed = run(PYTHON, "-c", script, env=PRELOADED | OVER_OPENBLAS).stdout
    assert "DORGQR parameter number 5" in printed
    assert "DPOTRF parameter number 2" in printed


def test_a_handler_can_be_installed_as_in_openblas(tmp_path):
    source = HANDLER.replace("xerbla_", "handle") + BAD_CALLS.replace(
        "    dgemm_", "openblas_set_xerbla(handle); dgemm_"
    )
    done = run(build(tmp_path, source, LIBRARY))
    assert (done.stdout, done.stderr) == ("own DGEMM 8\nown DGEMV 8\nalive 4\n", "")
