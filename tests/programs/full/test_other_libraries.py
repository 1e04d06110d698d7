"""MKL, a recent OpenBLAS and R's RhpcBLASctl, from conda-forge."""

import re

import pytest
from harness import (
    COMMAND,
    ENVIRONMENTS,
    LIBRARY,
    PRELOADED,
    PYTHON,
    ROOT,
    SYSTEM,
    compile_c,
    exports,
    follow,
    run,
    served_under_profile,
)
from hosts import HIDDEN_RESULT_CALLER, LIMITED_SCRIPT, WIDE_CALLER, check_stands_aside

MKL = ENVIRONMENTS / "mkl/lib"
OPENBLAS = ENVIRONMENTS / "openblas"


def mkl(interface):
    parts = ["rt"] if interface == "rt" else [interface, "sequential", "core"]
    return [next(MKL.glob(f"libmkl_{part}.so.*")) for part in parts]


@pytest.mark.parametrize("interface", ["intel_ilp64", "gf_ilp64", "rt"])
def test_mkl_with_64_bit_integers(interface, tmp_path):
    program = compile_c(tmp_path / "wide", WIDE_CALLER, *mkl(interface), "-lm")
    check_stands_aside(program, "2 2 | 1 2 | 2\n", "64-bit integers", {"MKL_INTERFACE_LAYER": "ILP64"})


@pytest.mark.parametrize("interface", ["intel_lp64", "rt"])
def test_mkls_complex_dot(interface, tmp_path):
    program = compile_c(tmp_path / "caller", HIDDEN_RESULT_CALLER, *mkl(interface), "-lm")
    check_stands_aside(program, "11 -2 11\n", "hidden argument")
    assert served_under_profile(program)[1] == {"ddot": 1}


def test_mkls_complex_dot_with_64_bit_names(tmp_path):
    source = HIDDEN_RESULT_CALLER.replace("zdotc_", "zdotc_64_").replace("int one", "long one")
    check_stands_aside(compile_c(tmp_path / "caller", source, *mkl("rt"), "-lm"), "11 -2 11\n", "hidden argument")


def test_threadpoolctl_limits_an_openblas_on_openmp():
    script = LIMITED_SCRIPT.replace("threadpool_limits(1)", 'threadpool_limits(1, "openmp")')
    env = {"LD_LIBRARY_PATH": SYSTEM / "openblas-openmp", "HPCBLAS_NUM_THREADS": 3}
    assert run(COMMAND, "run", PYTHON, "-c", script, env=env).stdout == "1 False\n3 True\n"


def in_learning_environment(package, heading, folder, prefix):
    env = {"PATH": f"{ENVIRONMENTS}/learning/bin:/usr/bin:/bin", "PYTHONPATH": package, "HPCBLAS_NUM_THREADS": 2}
    return follow("python.md", heading, folder, prefix, env)


def test_pytorch(package, prefix, tmp_path):
    printed = in_learning_environment(package, "PyTorch", tmp_path, prefix)
    assert {"dgemm", "sgemm", "dgetrf", "dsyevd"} <= set(printed.split())
    assert "standing aside" not in printed
    assert printed.endswith("threads: 1\n")


def test_jax(package, prefix, tmp_path):
    assert {"sgetrf", "ssyevd", "sgesdd"} <= set(in_learning_environment(package, "JAX", tmp_path, prefix).split())


def test_all_of_openblas_cblas_h_is_declared_and_exported():
    def functions(header):
        return set(re.findall(r"\b((?:cblas|openblas|goto)_\w+) ?\(", header.read_text()))

    wanted = {name for name in functions(OPENBLAS / "include/cblas.h") if not re.search("_s?bge|_sb[ds]|f16|_sh", name)}
    assert len(wanted) > 200
    assert wanted <= functions(ROOT / "include/cblas.h") & exports(LIBRARY)


def test_a_local_limit_stays_local_over_openblas(tmp_path):
    source = """
    #include <cblas.h>
    int main(void) {
        openblas_set_num_threads_local(openblas_set_num_threads_local(1));
        return openblas_get_num_threads();
    }
    """
    program = compile_c(tmp_path / "program", source, OPENBLAS / "lib/libopenblas.so.0")
    run(program, env=PRELOADED | {"HPCBLAS_NUM_THREADS": 5}, status=5)


def test_rhpcblasctl():
    script = """
    workers <- function() {
        a <- matrix(1, 700, 700); a %*% a
        sum(sapply(Sys.glob("/proc/self/task/*/comm"), readLines) == "hpcblas-worker")
    }
    RhpcBLASctl::blas_set_num_threads(1); cat(workers(), "")
    RhpcBLASctl::blas_set_num_threads(2); cat(workers())
    """
    rscript = ENVIRONMENTS / "r/bin/Rscript"
    assert run(COMMAND, "run", rscript, "-e", script, env={"HPCBLAS_NUM_THREADS": 2}).stdout == "0 1"
