"""FetchContent and the Debian package."""

import os
from pathlib import Path

from harness import PYTHON, ROOT, SYSTEM, follow, run

AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]


def test_fetch_content(prefix, tmp_path):
    # A repository of the working tree, so that uncommitted changes are tested too.
    origin, project = tmp_path / "origin", tmp_path / "project"
    run("git", "init", "-q", "-b", "main", origin)
    git = [
        "git",
        f"--git-dir={origin}/.git",
        f"--work-tree={ROOT}",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@localhost",
    ]
    run(*git, "add", "-A")
    run(*git, "commit", "-qm", "The working tree")
    project.mkdir()
    follow("using.md", "C", project, prefix)
    follow("using.md", "Fortran", project, prefix)
    printed = follow("using.md", "FetchContent", project, Path("/nowhere"), {"HPCBLAS_URL": origin.as_uri()})
    assert "19 22 43 50" in printed
    assert "1.0 2.0" in printed


def test_the_debian_package_comes_and_goes(tmp_path):
    def state():
        alternatives = run("update-alternatives", "--query", f"libblas.so.3-{SYSTEM.name}").stdout
        return alternatives, run("find", "/usr", "/etc", "-xdev", "-name", "*hpcblas*").stdout

    package = run(ROOT / "dev", "package").stdout.splitlines()[-1]
    before = state()
    assert "hpcblas" not in before[0], "remove the installed hpcblas package first"
    try:
        run(*AS_ROOT, "dpkg", "-i", package)
        assert (SYSTEM / "libblas.so.3").resolve() == SYSTEM / "hpcblas/libblas.so.3"
        script = "import numpy as np; print((np.ones((99, 99)) @ np.ones((99, 9))).sum())"
        done = run(PYTHON, "-c", script, env={"HPCBLAS_VERBOSE": 1})
        assert done.stdout == "88209.0\n"
        assert "kernel set" in done.stderr
        assert "19 22 43 50" in follow("using.md", "C", tmp_path, Path("/usr"))
        assert "1.0 2.0" in follow("using.md", "Fortran", tmp_path, Path("/usr"))
        run("/usr/bin/hpcblas", "run", "true")
    finally:
        run(*AS_ROOT, "dpkg", "-r", "hpcblas")
    assert state() == before
