"""Hosts that mean something else by our names get the answers that they would without the preload."""

import pytest
from harness import LIBRARY, PRELOADED, PYTHON, SYSTEM, compile_c, run, served_under_profile
from hosts import HIDDEN_RESULT_CALLER, WIDE_CALLER, check_stands_aside

WIDE_LIBRARIES = {
    "netlib": [SYSTEM / "lapack64/liblapack64.so.3", SYSTEM / "blas64/libblas64.so.3"],
    "openblas": [SYSTEM / "openblas64-pthread/libopenblas64.so.0"],
}
NARROW_CALLER = """
double ddot_();
double narrow(void) { int n[] = {2, -1}, one = 1; double x[] = {3, 4}; return ddot_(n, x, &one, x, &one); }
"""


@pytest.mark.parametrize("host", WIDE_LIBRARIES)
def test_64_bit_integers_under_the_plain_names(host, tmp_path):
    program = compile_c(tmp_path / "wide", WIDE_CALLER, *WIDE_LIBRARIES[host])
    check_stands_aside(program, "2 2 | 1 2 | 2\n", "64-bit integers")


def test_each_locally_loaded_caller_gets_its_own_kind_of_integer(tmp_path):
    wide = compile_c(tmp_path / "wide.so", WIDE_CALLER, "-shared", *WIDE_LIBRARIES["netlib"])
    narrow = compile_c(tmp_path / "narrow.so", NARROW_CALLER, "-shared", SYSTEM / "blas/libblas.so.3")
    script = f"""
import ctypes
narrow = ctypes.CDLL("{narrow}").narrow
narrow.restype = ctypes.c_double
print(narrow(), flush=True)
ctypes.CDLL("{wide}").main()
print(narrow())
"""
    printed, calls = served_under_profile(PYTHON, "-c", script)
    assert printed == "25.0\n2 2 | 1 2 | 2\n25.0\n"
    assert calls == {"ddot": 2}


def test_a_complex_result_through_a_hidden_argument(tmp_path):
    """MKL itself is in full/."""
    source = """
    void zdotc_(double _Complex* result, int* n, double _Complex* x, int* incx, double _Complex* y, int* incy) {
        *result = 0;
        for (int i = 0; i < *n; ++i) *result += ~x[i * *incx] * y[i * *incy];
    }
    double ddot_() { return -1; }
    double dasum_(int* n, double* x) { return *n * *x; }
    """
    host = compile_c(tmp_path / "libhost.so", source, "-shared")
    program = compile_c(tmp_path / "caller", HIDDEN_RESULT_CALLER, host)
    assert run(program, env=PRELOADED).stdout == "11 -2 11\n"
    assert run(program, env=PRELOADED).stderr.count("hidden argument") == 1


# A BLAS, or part of one, and a program that prints 5 through it.
OTHER_CONVENTIONS = {
    "64-bit integers": (
        "void dscal_(long* n, double* alpha, double* x) { for (long i = 0; i < *n; ++i) x[i] *= *alpha; }",
        "long n = 1 - (1L << 32), one = 1; double x = 5; dscal_(&n, &x, &x, &one);",
    ),
    "as f2c does": (
        "double dasum_(int* n, double* x) { return *x; }"
        "double sdot_(int* n, float* x, int* i, float* y) { return *x * *y; }",
        "int one = 1; float a = 2, b = 2.5; double sdot_(), x = sdot_(&one, &a, &one, &b, &one);",
    ),
    "hidden argument": (
        "void zdotc_64_(double* result, long* n) { result[0] = 5 * *n; result[1] = 0; }",
        "long one = 1; double z[2], x; zdotc_64_(z, &one, z, &one, z, &one); x = z[0];",
    ),
}


@pytest.mark.parametrize("reason", OTHER_CONVENTIONS)
def test_a_small_blas_with_another_convention(reason, tmp_path):
    blas, statements = OTHER_CONVENTIONS[reason]
    library = compile_c(tmp_path / "libother.so", blas, "-shared")
    source = f'#include <stdio.h>\nint main(void) {{ {statements} printf("%g", x); }}'
    check_stands_aside(compile_c(tmp_path / "program", source, library), "5", reason)


@pytest.mark.parametrize("name", ["dsum_", "dmax_", "domatcopy_", "cblas_domatcopy"])
@pytest.mark.parametrize("whose", ["", "void dgemm_() {}"], ids=["the program's", "another BLAS's"])
def test_a_routine_that_is_named_like_an_extension(name, whose, tmp_path):
    source = f"{whose} double {name}(double* a, double* b) {{ return *a + *b; }}"
    library = compile_c(tmp_path / "libown.so", source, "-shared", SYSTEM / "blas/libblas.so.3")
    source = f'#include <stdio.h>\ndouble {name}(), a = 2, b = 3; int main(void) {{ printf("%g", {name}(&a, &b)); }}'
    check_stands_aside(compile_c(tmp_path / "program", source, library), "5", "extensions")


def test_the_extensions_of_openblas_are_served(tmp_path):
    source = "double dsum_(), x = 2; int one = 1; int main(void) { return dsum_(&one, &x, &one) != 2; }"
    program = compile_c(tmp_path / "program", source, SYSTEM / "openblas-pthread/libopenblas.so.0")
    assert served_under_profile(program)[1] == {"dsum": 1}


def test_geadd_without_transpose_arguments(tmp_path):
    source = """
    #include <stdio.h>
    void cblas_dgeadd(int, int, int, double, double*, int, double, double*, int), dgeadd_();
    int main(void) {
        double a[] = {1, 2}, c[] = {10, 20}, one = 1;
        int m = 2, n = 1;
        cblas_dgeadd(102, 2, 1, 1, a, 2, 1, c, 2);
        dgeadd_(&m, &n, &one, a, &m, &one, c, &m);
        printf("%g %g\\n", c[0], c[1]);
    }
    """
    program = compile_c(tmp_path / "old", source, SYSTEM / "openblas-pthread/libopenblas.so.0")
    check_stands_aside(program, "12 24\n", "geadd")


def test_a_program_that_was_linked_with_hpcblas_is_always_served(tmp_path):
    source = NARROW_CALLER + "int main(void) { return narrow() != 25; }"
    assert run(compile_c(tmp_path / "linked", source, LIBRARY, *WIDE_LIBRARIES["netlib"])).stderr == ""


@pytest.mark.parametrize("env", [{}, PRELOADED], ids=["as a back end", "and preloaded"])
def test_a_wrapper_like_flexiblas_sets_the_count(env, tmp_path):
    """FlexiBLAS is not packaged for Debian. Like it, this exports OpenBLAS's setter, and calls its back end's."""
    source = f"""
    #include <dlfcn.h>
    static void* find(const char* name) {{ return dlsym(dlopen("{LIBRARY}", RTLD_NOW | RTLD_LOCAL), name); }}
    void openblas_set_num_threads(int count) {{ ((void (*)(int))find("openblas_set_num_threads"))(count); }}
    void flexiblas_set_num_threads(int count) {{ ((void (*)(int))find("openblas_set_num_threads"))(count); }}
    int flexiblas_get_num_threads(void) {{ return ((int (*)(void))find("openblas_get_num_threads"))(); }}
    double dasum_(int* n, double* x, int* step) {{ return ((double (*)())find("dasum_"))(n, x, step); }}
    """
    wrapper = compile_c(tmp_path / "libwrapper.so", source, "-shared")
    source = """
    int flexiblas_get_num_threads(void);
    void flexiblas_set_num_threads(int);
    double dasum_();
    int main(void) {
        int one = 1;
        double x = -4;
        flexiblas_set_num_threads(3);
        return flexiblas_get_num_threads() + dasum_(&one, &x, &one);
    }
    """
    run(compile_c(tmp_path / "program", source, wrapper), env=env, status=7)
