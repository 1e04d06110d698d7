"""Runs Netlib's LAPACK testers, from Debian's liblapack-test."""

import re
import resource
from dataclasses import dataclass

from harness import BUILD, COMMAND, SYSTEM, run, served

TESTERS = SYSTEM / "lapack"
AS_BOTH = {"LD_LIBRARY_PATH": BUILD / "aliases"}
SMALLEST_BLOCKS = {"HPCBLAS_SMALLEST_BLOCKS": 1, "HPCBLAS_NUM_THREADS": 2}
# A tester's own count of the tests that failed, and the lines that only sum up or head others.
TOTAL = re.compile(r"(\d+) out of +\d+ tests failed")
HEADING = re.compile(r"Failure\(s\) while testing")
RATIO = re.compile(r"Failure in|(?:ratio|test ?\(? *\d*\)?|result +\d+) *(?:=|is)\s*\S*\d")
OTHER_COMPLAINT = re.compile(r"failed|\*\*\*|error messages recorded|INFO ?=|^Error in")
# Each is a tester, a pattern for the line that reports the case, and the most that its ratio may be, if it has one.
ALLOWED = [
    # At order 1, LAPACK 3.12 accepts work arrays of length 1, which Debian's older testers expect to be refused.
    *((f"xeigtst{p}", r"\*\*\* Illegal .* (18|20|22) not detected by .(SY|HE)EVR ", None) for p in "sdcz"),
    *((f"xeigtst{p}", r"\*\*\* .ST routines failed the tests of the error exits", None) for p in "sdcz"),
    # These two subtract two solutions of one ill-conditioned system, so their ratio is rounding times the condition
    # number. Against a threshold of 30, OpenBLAS scores 38 and 29.
    ("xlintstrfs", "Failure in STFSM, CFORM='T', SIDE='L', UPLO='U', TRANS='T', DIAG='N', M= 50, N = 50", 60),
    ("xlintstrfc", "Failure in CTFSM, CFORM='N', SIDE='L', UPLO='U', TRANS='C', DIAG='U', M= 50, N = 50", 60),
]


def allowance_for(program, line):
    for name, case, bound in ALLOWED:
        if program != name or not re.match(case, line):
            continue
        if bound is None or float(re.split(r"[ =]", line)[-1].replace("D", "E")) < bound:
            return name, case, bound
    return None


@dataclass
class Outcome:
    unexpected: list  # the lines that report a failure that is not allowed
    allowances_used: set
    served: dict


def run_tester(program, data, env, folder, edit=lambda text: text):
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 30, resource.getrlimit(resource.RLIMIT_STACK)[1]))  # xeigtstz's
    text = edit((TESTERS / data).read_text())
    done = run(COMMAND, "run", "--profile", TESTERS / program, input=text, env=env, cwd=folder, timeout=600)
    report = done.stdout
    assert "End of tests" in report, report[-2000:]
    assert "passed the threshold" in report or "failed to pass" in report, report[-2000:]
    lines = [" ".join(line.split()) for line in report.splitlines() if not (TOTAL.search(line) or HEADING.search(line))]
    ratios = [line for line in lines if RATIO.search(line)]
    # Otherwise a failure is reported in words that the patterns do not know.
    assert len(ratios) == sum(map(int, TOTAL.findall(report))), report[-3000:]
    complaints = ratios + [line for line in lines if OTHER_COMPLAINT.search(line) and line not in ratios]
    allowances = [allowance_for(program, line) for line in complaints]
    unexpected = [f"{program} {data}: {line}" for line, allowed in zip(complaints, allowances) if not allowed]
    return Outcome(unexpected, set(allowances) - {None}, served(done.stderr))


def errors_of_balancing(program, data, env, folder):
    """These testers have no threshold. They print their largest error, and count the wrong indices and infos."""
    report = run(TESTERS / program, input=(TESTERS / data).read_text(), env=env, cwd=folder).stdout
    largest = float(re.search(r"largest test error += *(\S+)", report)[1].replace("D", "E"))
    return largest, sum(map(int, re.findall(r"(?:ILO or IHI wrong|examples where info is not 0) += *(\d+)", report)))
