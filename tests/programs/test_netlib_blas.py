"""Netlib's BLAS testers. In full/, every kernel set gets the raised sizes."""

import re

import pytest
from harness import KERNEL_SETS, LIBRARY, kernel_set_setting, run
from netlib_blas import TESTERS, check_tester


@pytest.mark.parametrize("kernel_set", KERNEL_SETS)
@pytest.mark.parametrize("interface", ["fortran", "cblas"])
@pytest.mark.parametrize("level", [1, 2, 3])
@pytest.mark.parametrize("precision", "sdcz")
def test_as_the_only_blas(precision, level, interface, kernel_set, only_blas, tmp_path):
    check_tester(precision, level, interface, tmp_path, only_blas | kernel_set_setting(kernel_set))


@pytest.mark.parametrize("level", [2, 3])
@pytest.mark.parametrize("precision", "sdcz")
def test_with_raised_sizes(precision, level, only_blas, tmp_path):
    check_tester(precision, level, "fortran", tmp_path, only_blas, raised=True)


@pytest.mark.parametrize("interface", ["fortran", "cblas"])
@pytest.mark.parametrize("precision", "sdcz")
def test_preloaded_over_netlib(precision, interface, tmp_path):
    check_tester(precision, 3, interface, tmp_path, {"LD_PRELOAD": LIBRARY, "LD_LIBRARY_PATH": TESTERS})


def test_no_other_blas_is_loaded(only_blas):
    loaded = run("ldd", TESTERS / "xblat3d", env=only_blas).stdout
    assert re.findall(r"\S*blas\S* => (\S+)", loaded) == [f"{only_blas['LD_LIBRARY_PATH']}/libblas.so.3"]
