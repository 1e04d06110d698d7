"""Netlib's 24 testers, from Debian's libblas-test."""

import re

import pytest
from harness import KERNEL_SETS, LIBRARY, SYSTEM, kernel_set_setting, run

TESTERS = SYSTEM / "blas"


def check_tester(precision, level, interface, folder, env, raised=False):
    program = TESTERS / (f"xblat{level}{precision}" if interface == "fortran" else f"x{precision}cblat{level}")
    if level == 1:
        report = run(program, cwd=folder, env=env).stdout
        assert report.count("----- PASS -----") == report.count("Test of subprogram") > 0, report
        return
    data = (TESTERS / (f"{precision}blat{level}.in" if interface == "fortran" else f"{precision}in{level}")).read_text()
    if raised:
        sizes = "4 NUMBER OF VALUES OF N\n1 17 33 51 VALUES OF N"
        data, count = re.subn(r"^\d+ +NUMBER OF VALUES OF N\n.*VALUES OF N$", sizes, data, flags=re.MULTILINE)
        assert count == 1
    report = run(program, cwd=folder, env=env, input=data).stdout + "".join(f.read_text() for f in folder.glob("*.out"))
    routines = len(re.findall(r" T PUT F FOR NO TEST", data))
    passes = len(re.findall(r"PASSED THE .*COMPUTATIONAL TESTS", report))
    assert not re.search(r"FAIL|\*\*\*\*|SUSPECT|ABANDONED", report), report
    assert report.count("PASSED THE TESTS OF ERROR-EXITS") == routines > 0, report
    assert passes == routines * (1 if interface == "fortran" else 2), report


@pytest.mark.parametrize("kernel_set", KERNEL_SETS)
@pytest.mark.parametrize("interface", ["fortran", "cblas"])
@pytest.mark.parametrize(("level", "raised"), [(1, False), (2, False), (2, True), (3, False), (3, True)])
@pytest.mark.parametrize("precision", "sdcz")
def test_as_the_only_blas(precision, level, raised, interface, kernel_set, only_blas, tmp_path):
    check_tester(precision, level, interface, tmp_path, only_blas | kernel_set_setting(kernel_set), raised)


@pytest.mark.parametrize("interface", ["fortran", "cblas"])
@pytest.mark.parametrize("precision", "sdcz")
def test_preloaded_over_netlib(precision, interface, tmp_path):
    check_tester(precision, 3, interface, tmp_path, {"LD_PRELOAD": LIBRARY, "LD_LIBRARY_PATH": TESTERS})


def test_no_other_blas_is_loaded(only_blas):
    loaded = run("ldd", TESTERS / "xblat3d", env=only_blas).stdout
    assert re.findall(r"\S*blas\S* => (\S+)", loaded) == [f"{only_blas['LD_LIBRARY_PATH']}/libblas.so.3"]
