"""Runs Netlib's 24 BLAS testers, from Debian's libblas-test."""

import re

from harness import SYSTEM, run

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
