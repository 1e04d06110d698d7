"""MKL, a recent OpenBLAS and R's RhpcBLASctl, from conda-forge."""

import re

import pytest
from harness import COMMAND, ENVIRONMENTS, LIBRARY, PRELOADED, ROOT, compile_c, exports, run, served_under_profile
from hosts import HIDDEN_RESULT_CALLER, WIDE_CALLER, check_stands_aside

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
