"""Runs Netlib's LAPACK testers, from Debian's liblapack-test."""

import re
import resource

from harness import BUILD, COMMAND, SYSTEM, run, served

TESTERS = SYSTEM / "lapack"
AS_BOTH = {"LD_LIBRARY_PATH": BUILD / "aliases"}
SMALLEST_BLOCKS = {"HPCBLAS_SMALLEST_BLOCKS": 1, "HPCBLAS_NUM_THREADS": 2}
# These only sum up other lines.
HARMLESS = re.compile(r"\d+ out of +\d+ tests failed|Failure\(s\) while testing")
COMPLAINT = re.compile(
    r"failed|Failure in|\*\*\*|error messages recorded|INFO ?="
    r"|(?:ratio|test ?\(? *\d*\)?|result +\d+) *(?:=|is)\s*\S*\d"
)


def run_tester(program, data, env, folder, edit=lambda text: text):
    """Returns the lines that report a ratio over its threshold or another failure, and the calls that were served."""
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 30, resource.getrlimit(resource.RLIMIT_STACK)[1]))  # xeigtstz's
    text = edit((TESTERS / data).read_text())
    done = run(COMMAND, "run", "--profile", TESTERS / program, input=text, env=env, cwd=folder, timeout=3000)
    report = done.stdout
    assert "End of tests" in report, report[-2000:]
    assert "passed the threshold" in report or "failed to pass" in report, report[-2000:]
    lines = [" ".join(line.split()) for line in report.splitlines() if COMPLAINT.search(line)]
    details = [line for line in lines if not HARMLESS.search(line)]
    assert details or not lines, report[-3000:]
    return details, served(done.stderr)
