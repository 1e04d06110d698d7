"""The wheel for Windows, with pip's NumPy and SciPy, under Wine."""

import re
import xml.etree.ElementTree as ET
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import BUILD, ROOT, served
from wine import WINDOWS_PYTHON, compile_for_windows, wine

SERVED = "import numpy, scipy.linalg, sys; print('hpcblas' in sys.modules and sys.modules['hpcblas'].info().serving)"
BOTH = "{'numpy': True, 'scipy': True}\n"


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """A new environment over the Python that has NumPy, with the wheel installed by Windows's own pip."""
    folder = tmp_path_factory.mktemp("environment") / "with space"
    (wheel,) = (BUILD / "windows").glob("*-py3-none-win_amd64.whl")
    # Wine 8 has only a stub for CopyFile2.
    create = "import _winapi, venv; del _winapi.CopyFile2; venv.main()"
    wine(WINDOWS_PYTHON, "-c", create, "--system-site-packages", "--without-pip", folder)
    program = folder / "Scripts/python.exe"
    wine(program, "-m", "pip", "install", "-q", "--no-index", "--no-deps", wheel)
    return program


def test_installing_changes_nothing_and_one_import_serves_in_either_order(python):
    assert wine(python, "-c", SERVED).stdout == "False\n"
    for imports in ("hpcblas", "numpy, scipy.linalg, hpcblas"):
        done = wine(python, "-c", f"import {imports}; {SERVED}")
        assert (done.stdout, done.stderr) == (BOTH, "")


def test_the_profile_names_what_is_served_and_what_is_passed_on(python):
    script = re.search(r"```python work.py\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1]
    script += "import scipy.linalg\nwith hpcblas.profile() as p: print(scipy.linalg.lapack.dpptrf(1, [9.0]))\nprint(p)"
    printed = wine(python, "-c", script).stdout
    assert "numpy: served" in printed
    assert re.search(r"^dgesv +1 .*\n(.*\n)*served \d+% of .*\n.*loaded too:\n.*openblas", printed, re.MULTILINE)
    assert "(array([3.]), 0)" in printed
    assert re.search(r"^passed on dpptrf +1 ", printed, re.MULTILINE)


def test_threadpoolctl_lists_and_limits_it(python):
    script = """
import hpcblas, numpy, threadpoolctl as t
print([x['internal_api'] for x in t.threadpool_info()].count('hpcblas'), hpcblas.info().threads)
for chosen in (t.ThreadpoolController().select(internal_api='openblas'), t.ThreadpoolController()):
    with chosen.limit(limits=1):
        print(hpcblas.info().threads)
    print(hpcblas.info().threads)
"""
    assert wine(python, "-c", script, env={"HPCBLAS_NUM_THREADS": 2}).stdout == "1 2\n1\n2\n1\n2\n"


def test_a_script_its_children_enable_and_the_command(python, tmp_path):
    (tmp_path / "a b.py").write_text(
        f"{SERVED}\nimport subprocess\nsys.stdout.flush()\nsubprocess.run([sys.executable, '-c', {SERVED!r}])"
    )
    assert wine(python, "-m", "hpcblas", tmp_path / "a b.py").stdout == 2 * BOTH
    wine(python, "-m", "hpcblas", "enable")
    try:
        done = wine(python, "-m", "hpcblas", "run", "--profile", "--", python, "-c", SERVED)
        assert (done.stdout, served(done.stderr)["dgemm"]) == (BOTH, 2)
    finally:
        wine(python, "-m", "hpcblas", "disable")
    assert wine(python, "-c", SERVED).stdout == "False\n"


def test_it_stands_aside_for_a_blas_of_unknown_convention(python, tmp_path):
    blas = compile_for_windows(tmp_path / "other.dll", "int dgemm_(void) { return 42; }", "-shared")
    user = compile_for_windows(tmp_path / "user.dll", "int use(void) { return dgemm_(); }", "-shared", blas)
    done = wine(
        python,
        "-c",
        "import ctypes, sys; user = ctypes.CDLL(sys.argv[1]); import hpcblas; print(user.use())",
        f"Z:{user}",
    )
    assert done.stdout == "42\n"
    assert "standing aside for other.dll" in done.stderr


def test_numpys_own_tests_gain_no_failure(python, tmp_path):
    def outcomes(name, launcher):
        options = [
            "-q",
            "-p",
            "no:cacheprovider",
            "-m",
            "not slow",
            f"--junitxml={name}.xml",
            "--pyargs",
            "numpy.linalg",
        ]
        done = wine(python, *launcher, "-m", "pytest", *options, cwd=tmp_path, status=None, timeout=3000)
        assert done.returncode in (0, 1), done.stdout[-3000:]
        cases = list(ET.parse(tmp_path / f"{name}.xml").iter("testcase"))
        failed = {
            f"{case.get('classname')}.{case.get('name')}"
            for case in cases
            if {"failure", "error"} & {c.tag for c in case}
        }
        print(name, len(cases), "tests,", len(failed), "failed")
        return len(cases), failed, served(done.stderr)

    profiled = ["-m", "hpcblas", "run", "--profile", "--", python, "-m", "hpcblas"]
    with ThreadPoolExecutor(2) as pool:
        plain, with_us = pool.map(outcomes, ["plain", "served"], [[], profiled])
    assert with_us[0] == plain[0] > 400
    assert with_us[1] <= plain[1]
    assert len(plain[1]) < 10
    assert with_us[2].keys() >= {"dgemm", "dgesv", "zgeev", "dsyevd", "dgesdd", "dgeqrf", "dgelsd", "dpotrf"}
