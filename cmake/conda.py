"""Makes a conda channel from an installed prefix. It has hpcblas, and conda-forge's four interface packages as one more
variant, whose build strings end in _hpcblas."""

from __future__ import annotations

import argparse
import hashlib
import io
import json
import platform
import shutil
import tarfile
from pathlib import Path

# Of conda-forge's interface packages: the oldest version that its programs accept.
INTERFACE_VERSION = "3.9.0"
BUILD = "0_hpcblas"
SUBDIR = "linux-64" if platform.machine() == "x86_64" else f"linux-{platform.machine()}"
# Each interface is a link to the alias that has its symbols.
INTERFACES = {"blas": "blas", "cblas": "blas", "lapack": "lapack", "lapacke": "lapack"}


def write_package(channel: Path, root: Path, **fields: object) -> tuple[str, dict[str, object]]:
    """Returns the file's name, and its entry in the channel's index."""
    index = {"build": BUILD, "build_number": 0, "subdir": SUBDIR, **fields}
    files = sorted(path for path in root.rglob("*") if path.is_symlink() or path.is_file())
    paths = [
        {"_path": str(path.relative_to(root)), "size_in_bytes": path.lstat().st_size}
        | (
            {"path_type": "softlink"}
            if path.is_symlink()
            else {"path_type": "hardlink", "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
        )
        for path in files
    ]
    information = {
        "index.json": json.dumps(index),
        "paths.json": json.dumps({"paths": paths, "paths_version": 1}),
        "files": "".join(f"{path.relative_to(root)}\n" for path in files),
    }
    package = channel / SUBDIR / f"{index['name']}-{index['version']}-{BUILD}.tar.bz2"
    with tarfile.open(package, "w:bz2") as archive:
        for name, text in information.items():
            member = tarfile.TarInfo(f"info/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
        for path in files:
            archive.add(path, str(path.relative_to(root)))
    content = package.read_bytes()
    digests = {name: hashlib.new(name, content).hexdigest() for name in ("md5", "sha256")}
    return package.name, {**index, **digests, "size": len(content)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("version")
    parser.add_argument("channel", type=Path)
    options = parser.parse_args()
    shutil.rmtree(options.channel, ignore_errors=True)
    for folder in (SUBDIR, "noarch"):
        (options.channel / folder).mkdir(parents=True)

    needs = [f"__glibc >={platform.libc_ver()[1]}", "libhwloc", "libstdcxx"]
    packages = [write_package(options.channel, options.prefix, name="hpcblas", version=options.version, depends=needs)]
    for name, alias in INTERFACES.items():
        root = options.channel / name
        (root / "lib").mkdir(parents=True)
        for link in (f"lib{name}.so", f"lib{name}.so.3"):
            (root / "lib" / link).symlink_to(f"hpcblas/libopenblas-interface-{alias}.so.3")
        # The four must be of one variant.
        others = [f"lib{other} {INTERFACE_VERSION} {BUILD}" for other in INTERFACES if other != name]
        fields = {"name": f"lib{name}", "version": INTERFACE_VERSION, "constrains": others}
        # A feature keeps the solver from choosing this variant unless it is asked for.
        depends = [f"hpcblas {options.version}"]
        packages.append(write_package(options.channel, root, **fields, depends=depends, track_features="blas_hpcblas"))
        shutil.rmtree(root)
    for folder, entries in ((SUBDIR, dict(packages)), ("noarch", {})):
        index = {"info": {"subdir": folder}, "packages": entries, "packages.conda": {}}
        (options.channel / folder / "repodata.json").write_text(json.dumps(index, indent=1))


if __name__ == "__main__":
    main()
