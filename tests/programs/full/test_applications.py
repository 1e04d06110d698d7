"""R, Octave, Julia, HPL and ScaLAPACK."""

import re

import pytest
from harness import COMMAND, ENVIRONMENTS, SYSTEM, follow, run, served

MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": 1,
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_rmaps_base_oversubscribe": 1,
}


@pytest.mark.parametrize(("heading", "routine"), [("R", "dgesv"), ("Octave", "dgetrf")])
def test_a_system_is_solved(heading, routine, prefix, tmp_path):
    printed = follow("using.md", heading, tmp_path, prefix)
    assert float(re.search(r"residual (\S+)", printed)[1]) < 1e-9
    assert routine in served(printed)


def test_rs_handler_still_raises_and_the_library_works_afterwards():
    script = """
    dyn.load(La_library())
    e <- try(.Fortran("dpotrf", "L", -1L, 0, 1L, 0L), silent = TRUE)
    cat(e, sum(matrix(1, 300, 300) %*% matrix(1, 300, 300)) == 300^3)
    """
    printed = run(COMMAND, "run", "Rscript", "-e", script).stdout
    assert "'DPOTRF' gave error code -2" in printed
    assert printed.endswith("TRUE")


JULIA = ENVIRONMENTS / "julia"


def test_julias_recipes(prefix, tmp_path):
    printed = follow("using.md", "Julia", tmp_path, prefix, {"PATH": f"{JULIA}/bin:{prefix}/bin:/usr/bin:/bin"})
    assert "dsyevr" in served(printed)
    assert "[ILP64] libhpcblas.so.0" in printed
    assert "Error" not in printed


# With seed 1, as with any: this wants geev's vectors to be those that gebal and gebak give. On its matrix, balancing
# leaves them with residuals of 1e7 rounding units, which our geev repairs.
JULIA_ALLOWED = {"lapack": {"norm(diff(Avs ./ Bvs, dims = 1)) < 100 * eps(abs(float(one(elty))))"}}


@pytest.mark.parametrize("suite", ["blas", "lapack", "cholesky", "lu", "qr", "eigen", "symmetriceigen", "svd", "schur"])
def test_julias_own_tests(suite, tmp_path):
    tests = next(JULIA.glob(f"share/julia/stdlib/*/LinearAlgebra/test/{suite}.jl"))
    script = "using Random, Test; Random.seed!(1); @testset begin include(ARGS[1]) end"
    command = [JULIA / "bin/julia", "-O0", "-e", script, tests]
    allowed = JULIA_ALLOWED.get(suite, set())
    env = {"JULIA_DEPOT_PATH": f"{tmp_path}:"}
    done = run(COMMAND, "run", "--profile", "--", *command, env=env, status=1 if allowed else 0)
    assert set(re.findall(r"Test Failed at .*\n +Expression: (.*)", done.stdout)) == allowed
    assert "Error During Test" not in done.stdout
    assert sum(served(done.stderr).values()) > 100


def test_hpl_on_two_ranks(prefix, tmp_path):
    printed = follow("using.md", "MPI", tmp_path, prefix, MPI)
    assert {"dgemm", "dtrsm"} <= served(printed).keys()
    assert "Success=1" in printed
    assert re.search(r"\|\|Ax-b\|\|.*PASSED", (tmp_path / "hpccoutf.txt").read_text())


@pytest.mark.parametrize("precision", "sdcz")
def test_scalapack_lu_on_two_ranks(precision, tmp_path):
    testers = SYSTEM / "scalapack/openmpi-tests"
    data = (testers / "LU.dat").read_text()
    grids = "2 number of process grids\n1 2 values of P\n2 1 values of Q"
    data, count = re.subn(r"^.*number of process grids.*\n.*\n.*values of Q", grids, data, flags=re.MULTILINE)
    assert count == 1
    (tmp_path / "LU.dat").write_text(data)
    done = run(COMMAND, "run", "--profile", "mpirun", "-np", "2", testers / f"x{precision}lu", cwd=tmp_path, env=MPI)
    assert int(re.search(r"(\d+) tests completed and passed", done.stdout)[1]) > 50
    assert " 0 tests completed and failed" in done.stdout
    assert f"{precision}gemm" in served(done.stderr)
