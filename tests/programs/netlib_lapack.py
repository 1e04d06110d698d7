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
# Each is a tester, a pattern for the line that reports the case, and the most that its ratio may be.
ALLOWED = [
    # These two subtract two solutions of one ill-conditioned system, so their ratio is rounding times the condition
    # number. Against a threshold of 30, OpenBLAS scores 38 and 29.
    ("xlintstrfs", "Failure in STFSM, CFORM='T', SIDE='L', UPLO='U', TRANS='T', DIAG='N', M= 50, N = 50", 60),
    ("xlintstrfc", "Failure in CTFSM, CFORM='N', SIDE='L', UPLO='U', TRANS='C', DIAG='U', M= 50, N = 50", 60),
    # The orthogonality of Netlib's zhpevx, dsyevx and sspevx, whose inverse iteration meets 19 equal eigenvalues here.
    # Rounding picks where that passes the threshold of 50: on 6000 real matrices of this type, 99 times with Netlib
    # alone, 73 with OpenBLAS, and 97 with hpcblas.
    ("xeigtstz", "Matrix order= 20, type=10, seed=3614,2262,3813,3449, result 71 is", 100),
    ("xeigtstd", "Matrix order= 20, type=10, seed=4039, 533,1333, 297, result 83 is", 100),
    ("xeigtsts", "Matrix order= 20, type=10, seed= 757, 19, 542,2065, result 95 is", 100),
    # Netlib's sstein does not converge on this matrix's accurate tridiagonal form, over any BLAS. The ratio only marks
    # that. Of 20000 matrices within 2 ulp, Netlib alone fails on 13, OpenBLAS on 46, and hpcblas on 15 to 31.
    ("xeigtsts", "Matrix order= 3, type=10, seed= 458,2510,3431, 397, result 58 is", 9e6),
    ("xeigtsts", r"SDRVSG2STG: SSYGVX\(V,AU\) returned INFO= 1\.$", 2),
    # The orthogonality of Netlib's cstein, which scores 53.8 over OpenBLAS too.
    ("xeigtstc", "Matrix order= 5, type=21, seed= 240,1205,2853,1453, result 21 is", 60),
    # Netlib's cbdsqr against itself, with vectors and without. Netlib alone scores the same 51.02 on this bidiagonal.
    ("xeigtstc", r"M= 40, N= 40, type 10, seed= 563, 971,2313, 249, test\( 9\)=", 55),
    # Rounding decides whether Netlib's dgees can swap two ill-conditioned blocks of this one matrix. If not, it returns
    # the documented n + 1, which LAPACK's testers accept since their pull request 1355. The ratio only marks that.
    ("xeigtstd", r"N= 5, IWK= [12], seed= 100,2082, 33, 613, type 17, test\( 7\)=", 5e15),
    ("xeigtstd", r"(DDRVES: DGEES1|DGET24: DGEESX1) returned INFO= 6\.$|\*\*\* Error code from DGEES = 6$", 7),
]


def is_allowed(program, line):
    return any(
        program == name and re.match(case, line) and float(re.split(r"[ =]", line)[-1]) < bound
        for name, case, bound in ALLOWED
    )


def run_tester(program, data, env, folder, edit=lambda text: text):
    """Returns the lines that report a failure that is not allowed, and the calls that were served."""
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 30, resource.getrlimit(resource.RLIMIT_STACK)[1]))  # xeigtstz's
    text = edit((TESTERS / data).read_text())
    done = run(COMMAND, "run", "--profile", TESTERS / program, input=text, env=env, cwd=folder, timeout=3000)
    report = done.stdout
    assert "End of tests" in report, report[-2000:]
    assert "passed the threshold" in report or "failed to pass" in report, report[-2000:]
    lines = [" ".join(line.split()) for line in report.splitlines() if COMPLAINT.search(line)]
    details = [line for line in lines if not HARMLESS.search(line)]
    assert details or not lines, report[-3000:]
    return [line for line in details if not is_allowed(program, line)], served(done.stderr)
