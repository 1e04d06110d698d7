"""FetchContent, the packages for Debian and conda, and a project that asks for OpenBLAS."""

import os
from pathlib import Path

from harness import PYTHON, ROOT, SYSTEM, follow, repository_of_working_tree, run
from hosts import check_threadpoolctl_limits

AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]


def test_fetch_content(prefix, tmp_path):
    origin, project = repository_of_working_tree(tmp_path / "origin"), tmp_path / "project"
    project.mkdir()
    follow("using.md", "C", project, prefix)
    follow("using.md", "Fortran", project, prefix)
    printed = follow("using.md", "FetchContent", project, Path("/nowhere"), {"HPCBLAS_URL": origin.as_uri()})
    assert "19 22 43 50" in printed
    assert "1.0 2.0" in printed


def test_conda_packages_switch_a_whole_environment_and_back(tmp_path):
    folder = tmp_path / "environment"
    env = {"CHANNEL": run(ROOT / "dev", "package", "conda").stdout.splitlines()[-1], "ENVIRONMENT": folder}
    env["PATH"] = os.environ["PATH"]
    run("micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", "scipy", "r-base", "libblas=*=*openblas")

    def served_programs():
        python = [
            folder / "bin/python",
            "-c",
            "import scipy.linalg as s; print(s.logm(s.expm([[0, 3], [0, 1]]))[0, 1].round(9))",
        ]
        r = [folder / "bin/Rscript", "-e", "cat(svd(matrix(1.5, 2, 2) %*% diag(2))$d[1], '\\n', sep = '')"]
        outcomes = [run(*command, env={"HPCBLAS_VERBOSE": 1}) for command in (python, r)]
        assert [float(done.stdout) for done in outcomes] == [3, 3]
        return sum("kernel set" in done.stderr for done in outcomes)

    follow("using.md", "conda", tmp_path, tmp_path, env)
    assert served_programs() == 2
    assert not list(folder.glob("lib/libopenblas*"))
    follow("using.md", "Switching back", tmp_path, tmp_path, env)
    assert served_programs() == 0


def test_a_real_project_that_asks_for_openblas(prefix, tmp_path):
    """SCS, the conic solver, from its unedited source."""
    run(PYTHON, "-m", "venv", tmp_path / "environment")
    env = {"PKG_CONFIG_PATH": prefix / "lib/hpcblas/openblas/lib/pkgconfig"}
    run(tmp_path / "environment/bin/pip", "install", "-q", "--no-binary", "scs", "scs", env=env, timeout=3000)
    script = """
import numpy as np, scipy.sparse, scs
data = {"A": scipy.sparse.csc_matrix([[-1.0], [0], [-1]]), "b": np.array([0, 2**0.5, 0]), "c": np.ones(1)}
print(scs.solve(data, {"s": [2]}, verbose=False)["x"].round(3))
"""
    done = run(tmp_path / "environment/bin/python", "-c", script, env={"HPCBLAS_VERBOSE": 1})
    assert done.stdout == "[1.]\n"
    assert "kernel set" in done.stderr


def test_the_debian_package_comes_and_goes(tmp_path):
    names = ["libblas.so.3", "liblapack.so.3"]

    def state():
        alternatives = "".join(run("update-alternatives", "--query", f"{name}-{SYSTEM.name}").stdout for name in names)
        return alternatives, run("find", "/usr", "/etc", "-xdev", "-name", "*hpcblas*").stdout

    package = run(ROOT / "dev", "package", "deb").stdout.splitlines()[-1]
    before = state()
    assert "hpcblas" not in before[0], "remove the installed hpcblas package first"
    try:
        run(*AS_ROOT, "dpkg", "-i", package)
        for name in names:
            assert (SYSTEM / name).resolve().parent == SYSTEM / "hpcblas"
            assert f"soname: [{name}]" in run("readelf", "-d", SYSTEM / name).stdout
        assert "libhpcblas 0 hpcblas" in run("dpkg-query", "--control-show", "hpcblas", "shlibs").stdout
        check_threadpoolctl_limits(PYTHON, preload=False)
        script = "import numpy as np; print((np.ones((99, 99)) @ np.ones((99, 9))).sum(), np.linalg.eigvals([[3]]))"
        done = run(PYTHON, "-c", script, env={"HPCBLAS_VERBOSE": 1})
        assert done.stdout == "88209.0 [3.]\n"
        assert "kernel set" in done.stderr
        assert "19 22 43 50" in follow("using.md", "C", tmp_path, Path("/usr"))
        assert "1.0 2.0" in follow("using.md", "Fortran", tmp_path, Path("/usr"))
        run("/usr/bin/hpcblas", "run", "true")
    finally:
        run(*AS_ROOT, "dpkg", "-r", "hpcblas")
    assert state() == before
