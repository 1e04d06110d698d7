"""Tests of the built library and command, and of other programs over them. HPCBLAS_BUILD names the build folder."""

import sys
import zipfile

import pytest
from harness import BUILD, LIBRARY, ROOT, SYSTEM, run

sys.path.append(str(ROOT / "bench"))  # for its ways to call LAPACK and to judge the results


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that has been moved since."""
    first = tmp_path_factory.mktemp("installed") / "first"
    run("cmake", "--install", BUILD, "--prefix", first)
    return first.rename(first.with_name("moved"))


@pytest.fixture(scope="session")
def only_blas(tmp_path_factory):
    """Settings under which libblas.so.3 is hpcblas, and liblapack.so.3 is Netlib's."""
    folder = tmp_path_factory.mktemp("libraries")
    (folder / "libblas.so.3").symlink_to(LIBRARY)
    (folder / "liblapack.so.3").symlink_to(SYSTEM / "lapack/liblapack.so.3")
    return {"LD_LIBRARY_PATH": folder}


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    """The wheel, for any Python's path."""
    folder = tmp_path_factory.mktemp("package")
    with zipfile.ZipFile(next((BUILD / "wheel").glob("*.whl"))) as wheel:
        wheel.extractall(folder)
    return folder
