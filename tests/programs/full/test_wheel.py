"""The Python package, in new environments outside the checkout."""

import os
import re

import pytest
from harness import BUILD, ENVIRONMENTS, PYTHON, follow, repository_of_working_tree, run, served
from hosts import LIMITED_SCRIPT

SERVED = "import numpy, scipy.linalg, sys; print('hpcblas' in sys.modules and sys.modules['hpcblas'].info().serving)"
BOTH = "{'numpy': True, 'scipy': True}\n"


def the_wheel():
    (wheel,) = (BUILD / "wheel").glob("*.whl")
    return wheel


def new_environment(folder, base, *packages):
    """Over conda's Python, it sees conda's NumPy."""
    run(base, "-m", "venv", *(["--system-site-packages"] if base != PYTHON else []), folder)
    run(folder / "bin/pip", "install", "-q", *packages, *(["scikit-learn"] if base == PYTHON else []), timeout=3000)
    return folder / "bin/python"


@pytest.fixture(scope="module", params=[PYTHON, ENVIRONMENTS / "conda/bin/python"], ids=["pip", "conda"])
def python(request, tmp_path_factory):
    return new_environment(tmp_path_factory.mktemp("environment") / "with space", request.param, the_wheel())


def test_one_wheel_serves_every_python_and_old_systems():
    assert re.search(r"-py3-none-manylinux_2_28_\w+\.whl$", the_wheel().name)


def test_installing_changes_nothing_and_one_import_serves(python):
    assert run(python, "-c", SERVED).stdout == "False\n"
    done = run(python, "-c", f"import hpcblas, os; {SERVED}; print(os.environ['OPENBLAS_THREAD_TIMEOUT'])")
    assert (done.stdout, done.stderr) == (BOTH + "20\n", "")


def test_from_a_git_url(tmp_path):
    url = "git+" + repository_of_working_tree(tmp_path / "origin").as_uri()
    python = new_environment(tmp_path / "environment", PYTHON, url)
    assert run(python, "-c", f"import hpcblas; {SERVED}", cwd=tmp_path).stdout == BOTH


def test_too_late(python):
    done = run(python, "-c", "import numpy, hpcblas; print(hpcblas.info())")
    assert "too late" in done.stderr
    assert "numpy: not served" in done.stdout


def test_a_script_needs_no_edit(python, tmp_path):
    (tmp_path / "helper.py").write_text(SERVED)
    (tmp_path / "a b.py").write_text("import helper, sys; print(__name__, sys.argv[1:]); sys.exit(3)")
    assert (
        run(python, "-m", "hpcblas", tmp_path / "a b.py", "-h", "$x", status=3).stdout
        == BOTH + "__main__ ['-h', '$x']\n"
    )
    assert 'no script or command "frob"' in run(python, "-m", "hpcblas", "frob", status=2).stderr
    report = run(python.with_name("hpcblas"), "run", "--profile", python, "-c", f"import hpcblas; {SERVED}")
    assert (report.stdout, served(report.stderr)["dgemm"]) == (BOTH, 2)


def test_the_manual(python, prefix, tmp_path):
    printed = follow("python.md", "What is served", tmp_path, prefix, {"PATH": f"{python.parent}:/usr/bin:/bin"})
    assert "numpy: served" in printed
    assert re.search(r"^dgesv +1 .*\n(.*\n)*served \d+% of .*\n.*loaded too:\n.*openblas", printed, re.MULTILINE)


@pytest.mark.parametrize("first", ["hpcblas", "threadpoolctl, hpcblas", "hpcblas, hpcblas_threadpoolctl"])
def test_threadpoolctl_lists_and_limits_it(first, python):
    listing = "import threadpoolctl as t; print([x['internal_api'] for x in t.threadpool_info()].count('hpcblas'))"
    done = run(python, "-c", f"import {first}\n{LIMITED_SCRIPT}{listing}", env={"HPCBLAS_NUM_THREADS": 3})
    assert done.stdout == "1 False\n3 True\n1\n"


def test_enable_disable_and_uninstall(python):
    in_workers = f"import joblib; joblib.Parallel(2)([joblib.delayed(exec)({SERVED + '; sys.stdout.flush()'!r})])"
    run(python, "-m", "hpcblas", "enable")
    assert run(python, "-c", SERVED).stdout == run(python, "-c", in_workers).stdout == BOTH
    assert run(python, "-c", "import sys; print({'ctypes', 'hpcblas'} & set(sys.modules))").stdout == "set()\n"
    run(python.with_name("hpcblas"), "disable")
    assert run(python, "-c", SERVED).stdout == "False\n"
    run(python, "-m", "hpcblas", "enable")
    run(python, "-m", "pip", "uninstall", "-qy", "hpcblas", env={"PATH": os.defpath})
    done = run(python, "-c", SERVED)
    assert (done.stdout, done.stderr) == ("False\n", "")
