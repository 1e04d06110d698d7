"""The hpcblas command."""

import re
import shutil
import signal
import subprocess

import pytest
from harness import BUILD, COMMAND, environment, run, served

both_ways = pytest.mark.parametrize("options", [[], ["--profile"]])


def test_help_version_and_info():
    assert all(word in run(COMMAND, "--help").stdout for word in ("info", "run", "tune"))
    assert re.fullmatch(r"hpcblas \d+\.\d+\.\d+\n", run(COMMAND, "--version").stdout)
    assert (
        "threads: 3 (OMP_NUM_THREADS)"
        in run(COMMAND, "info", env={"OMP_NUM_THREADS": 3, "OPENBLAS_NUM_THREADS": ""}).stdout
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["frob"], 'no command "frob"'),
        (["run"], "needs a program"),
        (["run", "--fast", "true"], 'no option "--fast"'),
        (["info", "more"], "no arguments"),
        (["tune", "q"], "precisions"),
        (["tune", ","], "precisions"),
        (["tune", "-x"], 'no option "-x"'),
        (["tune", "--seconds"], "positive number"),
        (["tune", "--seconds", "1x"], "positive number"),
    ],
)
def test_misuse_names_the_cause(words, cause):
    assert cause in run(COMMAND, *words, status=2).stderr


def test_a_failure_of_its_own_is_reported():
    assert "cannot write" in run("sh", "-c", '"$0" info >/dev/full', COMMAND, status=1).stderr
    assert "not enough memory" in run("sh", "-c", 'ulimit -v 60000; "$0" tune d', COMMAND, status=1).stderr


@both_ways
def test_run_passes_arguments_input_and_status(options):
    words = ["a b", "$HOME;*", "", "--profile"]
    done = run(
        COMMAND,
        "run",
        *options,
        "--",
        "sh",
        "-c",
        'cat; printf "[%s]" "$@"; exit 7',
        "sh",
        *words,
        input="in",
        status=7,
    )
    assert done.stdout == "in" + "".join(f"[{word}]" for word in words)
    assert "cannot run no-such-program" in run(COMMAND, "run", *options, "no-such-program", status=127).stderr
    run(COMMAND, "run", *options, "--", "sh", "-c", "kill -USR1 $$", status=-signal.SIGUSR1)


@both_ways
def test_run_passes_signals(options):
    script = 'trap "exit 9" TERM; echo ready; while :; do sleep 0.05; done'
    with subprocess.Popen(
        [COMMAND, "run", *options, "--", "sh", "-c", script], stdout=subprocess.PIPE, env=environment()
    ) as child:
        child.stdout.readline()
        child.terminate()
        assert child.wait(60) == 9


def test_run_keeps_another_preload_and_takes_a_prefix_with_a_space(prefix, tmp_path):
    spaced = shutil.copytree(prefix, tmp_path / "a b", symlinks=True)
    maps = run(spaced / "bin/hpcblas", "run", "cat", "/proc/self/maps", env={"LD_PRELOAD": "libresolv.so.2"}).stdout
    assert f"{spaced}/lib/libhpcblas" in maps
    assert "libresolv" in maps


def test_the_profile_sums_over_processes():
    report = run(COMMAND, "run", "--profile", "sh", "-c", '"$0"; "$0"', BUILD / "tests/static_calls").stderr
    assert served(report) == {"dgemm": 4}


def test_the_profile_says_why_it_caught_nothing(tmp_path):
    assert "although the library was loaded" in run(COMMAND, "run", "--profile", "true").stderr
    run("cc", "-static", "-xc", "-", "-o", tmp_path / "static", input="int main(void) { return 0; }")
    assert "never loaded" in run(COMMAND, "run", "--profile", tmp_path / "static").stderr


def test_tune_prints_a_setting_that_the_library_accepts_or_says_why_not():
    done = run(COMMAND, "tune", "--seconds=1", "D")
    assert len(re.findall(r"^dgemm [kmn]c=", done.stderr, re.MULTILINE)) == 12
    assert re.search(r"^rates from \d+ products", done.stderr, re.MULTILINE)
    if done.stdout:
        name, value = done.stdout.strip().split("=", 1)
        assert "(HPCBLAS_BLOCKS)" in run(COMMAND, "info", env={name: value}).stdout
    else:
        assert "Nothing beats the default" in done.stderr
