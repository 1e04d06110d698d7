"""Hosts that load and unload libraries print the same with hpcblas as without it."""

import pytest
from harness import LIBRARY, PRELOADED, PYTHON, SYSTEM, compile_c, run

NARROW_BLAS, WIDE_BLAS = SYSTEM / "blas/libblas.so.3", SYSTEM / "blas64/libblas64.so.3"
LAPACK, WIDE_LAPACK = SYSTEM / "lapack/liblapack.so.3", SYSTEM / "lapack64/liblapack64.so.3"
# The first half of n is 2, but all of it is negative, so the two widths give 25 and 0.
DOT = """
double ddot_();
static long n = 2 - (1L << 32), one = 1;
static double x[] = {3, 4};
double dot(void) { return RETURN ddot_(&n, x, &one, x, &one); }
"""
OPENER = """
#include <dlfcn.h>
#include <stdio.h>
int main(int count, char** words) {
    for (int i = 1; i < count; ++i) {
        void* library = dlopen(words[i], RTLD_NOW);
        double (*dot)(void) = dlsym(library, "dot");
        printf("%g ", dot ? dot() : -1);
        dlclose(library);
    }
}
"""


def expect_the_same(command, printed):
    assert run(*command).stdout == printed
    assert run(*command, env=PRELOADED).stdout == printed


@pytest.mark.parametrize("how", ["linked", "preloaded"])
@pytest.mark.parametrize("call", ["ddot_(&one, &x, &one, &x, &one)", 'dlamch_("E", 1L)', "dnrm2_(&one, &x, &one)"])
def test_a_call_from_a_constructor_starts_no_other_library(call, how, tmp_path):
    """The library that depends on the caller must still start after it, and end before it."""
    base = f"""
    #include <stdio.h>
    double dasum_(), ddot_(), dlamch_(), dnrm2_(), x = 1;
    int is_ready, one = 1;
    void dgetrf_();
    __attribute__((constructor)) static void start(void) {{
        {call};
        int info, n = 300;
        static double a[90000];
        static int pivots[300];
        dgetrf_(&n, &n, a, &n, pivots, &info);
        is_ready = 1;
    }}
    __attribute__((destructor)) static void end(void) {{ is_ready = 0; {call}; dasum_(&one, &x, &one); puts("ended"); }}
    """
    dependant = """
    #include <stdio.h>
    extern int is_ready;
    __attribute__((constructor)) static void start(void) { printf("%d ", is_ready); }
    __attribute__((destructor)) static void end(void) { printf("%d ", is_ready); }
    """
    blas = [LIBRARY] if how == "linked" else [LAPACK, NARROW_BLAS]
    first = compile_c(tmp_path / "libbase.so", base, "-shared", *blas)
    second = compile_c(tmp_path / "libdependant.so", dependant, "-shared", first)
    env = PRELOADED if how == "preloaded" else {}
    assert run(compile_c(tmp_path / "main", "int main(void) {}", second), env=env).stdout == "1 1 ended\n"
    assert run(compile_c(tmp_path / "opener", OPENER), second, second, env=env).stdout == "1 -1 1 ended\n" * 2


@pytest.mark.parametrize("ending", ["", "0.0 +"], ids=["tail call", "plain call"])
def test_a_library_takes_the_place_of_a_closed_one(ending, tmp_path):
    options = ["-shared", "-O2", f"-DRETURN={ending}"]
    narrow = compile_c(tmp_path / "narrow.so", DOT, *options, NARROW_BLAS)
    wide = compile_c(tmp_path / "wide.so", DOT, *options, WIDE_BLAS)
    expect_the_same([compile_c(tmp_path / "opener", OPENER), narrow, wide, narrow, wide], "25 0 25 0 ")


def test_a_tail_call_from_a_wide_library_beside_numpy(tmp_path):
    wide = compile_c(tmp_path / "wide.so", DOT, "-shared", "-O2", "-DRETURN=", WIDE_BLAS)
    script = f"""
import ctypes, numpy
print(numpy.ones(3) @ numpy.ones(3))
dot = ctypes.CDLL("{wide}").dot
dot.restype = ctypes.c_double
print(dot(), numpy.ones(3) @ numpy.ones(3))
"""
    expect_the_same([PYTHON, "-c", script], "3.0\n0.0 3.0\n")


def test_a_wide_lapack_below_a_program_that_links_hpcblas(tmp_path):
    source = """
    void dgeequ_();
    long wide(void) {
        long n = 1, info = -1;
        double a = 2, x[5];
        dgeequ_(&n, &n, &a, &n, x, x + 1, x + 2, x + 3, x + 4, &info);
        return info;
    }
    """
    library = compile_c(tmp_path / "libwide.so", source, "-shared", WIDE_LAPACK, WIDE_BLAS)
    source = """
    #include <stdio.h>
    void dgeequ_();
    long wide(void);
    int main(void) {
        int n[] = {1, -1}, info[] = {-1, 7};
        double a = 2, x[5];
        dgeequ_(n, n, &a, n, x, x + 1, x + 2, x + 3, x + 4, info);
        printf("%d %d %g %ld", info[0], info[1], x[0], wide());
    }
    """
    assert run(compile_c(tmp_path / "program", source, LIBRARY, library)).stdout == "0 7 0.5 0"
