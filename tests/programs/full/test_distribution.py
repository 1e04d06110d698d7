"""FetchContent and the Debian package."""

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


def test_the_debian_package_comes_and_goes(tmp_path):
    names = ["libblas.so.3", "liblapack.so.3"]

    def state():
        alternatives = "".join(run("update-alternatives", "--query", f"{name}-{SYSTEM.name}").stdout for name in names)
        return alternatives, run("find", "/usr", "/etc", "-xdev", "-name", "*hpcblas*").stdout

    package = run(ROOT / "dev", "package").stdout.splitlines()[-1]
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
