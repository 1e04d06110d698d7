"""The manual's recipes, from an installed prefix. Those that need more than CI installs are in full/."""

import re

import pytest
from harness import OVER_OPENBLAS, follow, run, served


@pytest.mark.parametrize(
    ("page", "heading", "expected"),
    [
        ("using.md", "C", "19 22 43 50\n" * 2),
        ("using.md", "Fortran", "1.0 2.0"),
        ("using.md", "CMake", "19 22 43 50"),
        ("using.md", "LAPACK", "1 3"),
        ("using.md", "FindBLAS and FindLAPACK", "1 3\nlibhpcblas.so.0\n"),
        ("using.md", "Meson", "1 3\nlibhpcblas.so.0\n"),
        ("using.md", "Builds that ask for OpenBLAS", "1 3\n1 3\nlibhpcblas.so.0\nlibhpcblas.so.0\n"),
        ("using.md", "Eigen", "residuals are small"),
        ("cpp.md", "Views and rings", "0 to 2 in at most two steps: 7"),
        ("cpp.md", "Tilings", "6 6 6"),
        ("cpp.md", "Packed matrices", "22 44"),
        ("reference.md", "Pre-packed operands", "17 39\n23 53"),
        ("reference.md", "Strassen's method", "1 level: 2048"),
    ],
)
def test_recipe(page, heading, expected, prefix, tmp_path):
    if heading in ("CMake", "FindBLAS and FindLAPACK", "Meson", "Builds that ask for OpenBLAS"):
        follow(page, "C" if heading == "CMake" else "LAPACK", tmp_path, prefix)
    printed = follow(page, heading, tmp_path, prefix)
    assert expected in printed
    assert not re.search(r"^lib(open)?blas|^liblapack", printed, re.MULTILINE)


def test_debians_numpy(prefix, tmp_path):
    printed = follow("using.md", "NumPy and SciPy", tmp_path, prefix, OVER_OPENBLAS)
    assert served(printed).keys() >= {"dgemm", "dgesv", "dpotrf", "dgetrf", "dtrtrs"}
    assert served(printed)["dgesv"] >= 2, "solve and inv"


def test_the_systems_cblas_h_is_left_alone(prefix):
    assert [path.name for path in (prefix / "include").iterdir()] == ["hpcblas"]


@pytest.mark.parametrize("through", ["pkg-config", "cmake"])
def test_a_program_that_calls_only_lapack_keeps_hpcblas(through, prefix, tmp_path):
    (tmp_path / "main.c").write_text("void dgejsv_(); int main(int n, char** v) { if (n > 9) dgejsv_(v); return 0; }")
    if through == "cmake":
        (tmp_path / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.21)\nproject(main C)\nfind_package(hpcblas REQUIRED)\n"
            "add_executable(main main.c)\ntarget_link_libraries(main hpcblas::hpcblas lapack)\n"
        )
        run("cmake", ".", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--as-needed", cwd=tmp_path)
        run("cmake", "--build", ".", cwd=tmp_path)
    else:
        flags = run("pkg-config", "--libs", "hpcblas", env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}).stdout.split()
        run("cc", "main.c", "-o", "main", "-Wl,--as-needed", *flags, "-llapack", cwd=tmp_path)
    assert "[libhpcblas.so.0]" in run("readelf", "-d", tmp_path / "main").stdout
