import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HPCBLAS_BUILD", ROOT / "build")).resolve()
LIBRARY = BUILD / "libhpcblas.so"
COMMAND = BUILD / "hpcblas"
SYSTEM = Path("/usr/lib") / sysconfig.get_config_var("MULTIARCH")
PYTHON = "/usr/bin/python3"
KERNEL_SETS = ["portable", "avx2", "avx512"]
ENVIRONMENTS = BUILD / "environments"
PRELOADED = {"LD_PRELOAD": LIBRARY}
OVER_OPENBLAS = {"LD_LIBRARY_PATH": SYSTEM / "openblas-pthread"}


def environment(settings=None):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("HPCBLAS_", "OPENBLAS_"))}
    return inherited | {name: str(value) for name, value in (settings or {}).items()}


def run(*command, env=None, status=0, timeout=900, **options):
    """Checks the exit status, unless `status` is None."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words,
        env=environment(env),
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
        check=False,
        **options,
    )
    assert status in (None, done.returncode), (
        f"{words} gave {done.returncode}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    )
    return done


def compile_c(output, source, *options):
    """Libraries that are given by their paths are found there at run time."""
    paths = [f"-Wl,-rpath,{each.parent}" for each in options if isinstance(each, Path)]
    flags = ["-w", "-fPIC", f"-I{ROOT}/include", "-Wl,--no-as-needed,--disable-new-dtags"]
    run("cc", *flags, "-xc", "-", "-xnone", "-o", output, *options, *paths, input=source)
    return output


def exports(library):
    return {line.split()[-1] for line in run("nm", "-D", "--defined-only", library).stdout.splitlines()}


def repository_of_working_tree(folder):
    """So that uncommitted changes are tested too."""
    run("git", "init", "-q", "-b", "main", folder)
    git = [
        "git",
        f"--git-dir={folder}/.git",
        f"--work-tree={ROOT}",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@localhost",
    ]
    run(*git, "add", "-A")
    run(*git, "commit", "-qm", "The working tree")
    return folder


def kernel_set_setting(name):
    setting = {"HPCBLAS_ARCH": name}
    if f"kernel set: {name}" not in run(COMMAND, "info", env=setting).stdout:
        pytest.skip(f"this CPU cannot run the kernel set {name}")
    return setting


def served(report):
    """The calls by routine in the report of `hpcblas run --profile`."""
    return {
        name: int(calls) for name, calls in re.findall(r"^hpcblas: (\w+) +(\d+) +[\d.]+ +[\d.]+$", report, re.MULTILINE)
    }


def served_under_profile(*command, **options):
    """What the command prints, and its calls by routine."""
    done = run(COMMAND, "run", "--profile", "--", *command, **options)
    return done.stdout, served(done.stderr)


def follow(page, heading, folder, prefix, env=None):
    """Writes the files of a section of the manual, and runs its shell blocks. Returns all that they print."""
    text = (ROOT / "docs" / page).read_text()
    section = re.search(rf"^#+ {re.escape(heading)}\n(.*?)(?=^##+ |\Z)", text, re.MULTILINE | re.DOTALL)[1]
    blocks = re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", section, re.MULTILINE | re.DOTALL)
    for _, name, body in blocks:
        if name:
            (folder / name).write_text(body)
    script = "".join(body for language, _, body in blocks if language == "sh")
    assert script
    settings = {"PREFIX": prefix, "PKG_CONFIG_PATH": prefix / "lib/pkgconfig", "PATH": f"{prefix}/bin:/usr/bin:/bin"}
    done = run("bash", "-ec", script, cwd=folder, env=settings | (env or {}))
    return done.stdout + done.stderr
