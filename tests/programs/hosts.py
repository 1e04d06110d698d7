"""Host programs that the quick and the full tests both use."""

from harness import COMMAND, PRELOADED, run

# A 32-bit LAPACK would leave half of each pivot and of info as they were, and a 32-bit idamax half of its result.
WIDE_CALLER = """
#include <stdio.h>
void dgetrf_(), dgetrs_();
long idamax_();
int main(void) {
    long n = 2, one = 1, pivots[] = {-1, -1}, info = -1;
    double a[] = {1, 3, 2, 4}, b[] = {5, 11};
    dgetrf_(&n, &n, a, &n, pivots, &info);
    if (info == 0) dgetrs_("N", &n, &one, a, &n, pivots, b, &n, &info, 1L);
    printf("%ld %ld | %g %g | %ld\\n", pivots[0], pivots[1], b[0], b[1], idamax_(&n, b, &one));
    return fflush(stdout);
}
"""
HIDDEN_RESULT_CALLER = """
#include <stdio.h>
void zdotc_();
double ddot_();
int main(void) {
    int one = 1, two = 2;
    double x[] = {1, 2}, y[] = {3, 4}, result[] = {0, 0};
    for (int i = 0; i < 2; ++i) zdotc_(result, &one, x, &one, y, &one);
    printf("%g %g %g\\n", result[0], result[1], ddot_(&two, x, &one, y, &one));
}
"""
# Prints the count inside and after the block, and whether a worker had started by each time.
LIMITED_SCRIPT = """
import ctypes, glob, numpy
from threadpoolctl import threadpool_limits

def report():
    a = numpy.ones((700, 700))
    a @ a
    workers = any("hpcblas" in open(name).read() for name in glob.glob("/proc/self/task/*/comm"))
    print(ctypes.CDLL("libhpcblas.so.0").hpcblas_get_num_threads(), workers)

with threadpool_limits(1):
    report()
report()
"""


def check_stands_aside(program, expected, reason, env=None):
    assert run(program, env=env).stdout == expected
    preloaded = run(program, env=PRELOADED | (env or {}))
    assert preloaded.stdout == expected
    assert preloaded.stderr.count("standing aside") == 1
    assert reason in preloaded.stderr


def check_threadpoolctl_limits(python, env=None, preload=True):
    """OpenBLAS's own count is 2, and hpcblas's must come back to 3."""
    counts = {"OPENBLAS_NUM_THREADS": 2, "HPCBLAS_NUM_THREADS": 3}
    assert (
        run(*[COMMAND, "run"] * preload, python, "-c", LIMITED_SCRIPT, env=counts | (env or {})).stdout
        == "1 False\n3 True\n"
    )
