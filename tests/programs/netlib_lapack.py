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
# Each is a tester, a pattern for the line that reports the case, and the most that its ratio may be.
ALLOWED = [
    # These two subtract two solutions of one ill-conditioned system, so their ratio is rounding times the condition
    # number. Against a threshold of 30, OpenBLAS scores 38 and 29.
    ("xlintstrfs", "Failure in STFSM, CFORM='T', SIDE='L', UPLO='U', TRANS='T', DIAG='N', M= 50, N = 50", 60),
    ("xlintstrfc", "Failure in CTFSM, CFORM='N', SIDE='L', UPLO='U', TRANS='C', DIAG='U', M= 50, N = 50", 60),
    # Netlib's sstein does not converge on this matrix's accurate tridiagonal form, over any BLAS. The ratio only marks
    # that. Of 20000 matrices within 2 ulp, Netlib alone fails on 13, OpenBLAS on 46, and hpcblas on 15 to 31.
    ("xeigtsts", "Matrix order= 3, type=10, seed= 458,2510,3431, 397, result 58 is", 9e6),
    ("xeigtsts", r"SDRVSG2STG: SSYGVX\(V,AU\) returned INFO= 1\.$", 2),
    # The orthogonality of Netlib's cstein, which scores 53.8 over OpenBLAS too.
    ("xeigtstc", "Matrix order= 5, type=21, seed= 240,1205,2853,1453, result 21 is", 60),
    # Netlib's cbdsqr against itself, with vectors and without. Netlib alone scores the same 51.02 on this bidiagonal.
    ("xeigtstc", r"M= 40, N= 40, type 10, seed= 563, 971,2313, 249, test\( 9\)=", 55),
    # Netlib's ggev must give the same bits with vectors and without. It calls ormqr on fewer columns then, and with the
    # smallest blocks that decides whether reflectors are applied in blocks. The ratio only marks a difference.
    ("xeigtstd", r"Matrix order= \d+, type=\d+, seed= (727,3787,3274, 281|256, 701,2372,2101), result 5 is", 5e15),
    (
        "xeigtsts",
        r"Matrix order= \d+, type= 8, seed= ?(509,1634,2065,2213|396,3438,1623, 37|1474,1112, 794, 509), result 5 is",
        9e6,
    ),
    (
        "xeigtsts",
        r"Matrix order= \d+, type=\d+, seed= ?(1832,2291, 385,3653|942, 478,1998,2705|364,2442, 701,3665), result 5 is",
        9e6,
    ),
]


def allowance_for(program, line):
    for name, case, bound in ALLOWED:
        if program == name and re.match(case, line) and float(re.split(r"[ =]", line)[-1]) < bound:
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
    done = run(COMMAND, "run", "--profile", TESTERS / program, input=text, env=env, cwd=folder, timeout=3000)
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
