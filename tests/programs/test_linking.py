"""-lhpcblas in place of -lopenblas."""

import re
import shutil

import pytest
from harness import (
    BUILD,
    LIBRARY,
    OVER_OPENBLAS,
    PRELOADED,
    PYTHON,
    ROOT,
    SYSTEM,
    compile_c,
    exports,
    run,
    served_under_profile,
)

COMPANION = "hpcblas-netlib-lapack.so"
# LAPACKE is Netlib's, and calls our routines.
PROGRAM = """
#include <lapacke.h>
#include <cblas.h>
#include <f77blas.h>
#include <openblas_config.h>
int main(void) {
    double a[] = {2, 1, 1, 3}, b[] = {4, 7}, c[] = {1, 2, 3, 2}, re[2], im[2];
    blasint pivots[2], two = 2, one = 1;
    int failed = LAPACKE_dgesv(LAPACK_ROW_MAJOR, 2, 1, a, 2, pivots, b, 1);
    failed |= LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'N', 2, c, 2, re, im, NULL, 1, NULL, 1);
    printf("%d: %g %g, %g %g\\n", failed, b[0], b[1], BLASFUNC(dasum)(&two, re, &one), re[0] * re[1]);
}
"""
ANSWER = "0: 1 2, 5 -4\n"
MARKED_LAPACK = "double dlapy2_() { return -7; }"
CALLER = "double dlapy2_(); int call(void) { double x = 3, y = 4; return dlapy2_(&x, &y); }"


def flags(prefix, *options):
    return run("pkg-config", *options, "hpcblas", env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}).stdout.split()


def numerical_libraries(program):
    return set(re.findall(r"^\s*(\S*(?:blas|lapack)\S*)", run("ldd", program).stdout, re.MULTILINE))


def test_every_symbol_of_netlibs_lapack_and_lapacke_is_exported():
    theirs = exports(SYSTEM / "lapack/liblapack.so.3") | exports(SYSTEM / "liblapacke.so.3")
    assert len(theirs) > 4000
    assert {name for name in theirs if not name.startswith("_")} <= exports(LIBRARY)


@pytest.mark.parametrize("static", [False, True])
def test_a_lapacke_program_needs_nothing_else(static, prefix, tmp_path):
    options = (
        ["-static", *flags(prefix, "--cflags", "--libs", "--static")] if static else flags(prefix, "--cflags", "--libs")
    )
    program = tmp_path / "program"
    headers = run(
        "cc", "-H", "-Werror", "-xc", "-", "-o", program, *options, f"-Wl,-rpath,{prefix}/lib", input=PROGRAM
    ).stderr
    assert re.search(rf"{prefix}\S*/lapacke.h", headers)
    assert run(program).stdout == ANSWER
    if not static:
        assert numerical_libraries(program) == {"libhpcblas.so.0"}
        assert run(prefix / "bin/hpcblas", "run", "--profile", program).stderr.count(" dgesv ") == 1
        assert "Redistribution" in (prefix / "share/doc/hpcblas/netlib-lapack-licence").read_text()


def test_the_companion_needs_no_fortran_runtime_and_cannot_stop_the_process():
    assert set(re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "-d", BUILD / COMPANION).stdout)) == {
        "libhpcblas.so.0",
        "libm.so.6",
        "libc.so.6",
    }
    assert not re.search(r" U (abort|_?exit|_gfortran\w+)\b", run("nm", "-D", BUILD / COMPANION).stdout)


def test_it_is_loaded_only_when_needed_and_is_safe_from_many_threads_and_after_fork(tmp_path):
    source = (
        CALLER
        + """
    #include <pthread.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <sys/wait.h>
    #include <unistd.h>
    double ddot_();
    pthread_barrier_t start;
    void* race(void* unused) { pthread_barrier_wait(&start); if (call() != 5) _exit(1); return 0; }
    int main(int count, char** words) {
        pthread_t threads[8];
        int one = 1, status;
        double x = 2;
        if (count == 1) return ddot_(&one, &x, &one, &x, &one) != 4 || system("grep -q netlib /proc/$PPID/maps") == 0;
        chdir("/");
        pthread_barrier_init(&start, 0, 9);
        for (int i = 0; i < 8; ++i) pthread_create(threads + i, 0, race, 0);
        pthread_barrier_wait(&start);
        usleep(atoi(words[1]));
        if (fork() == 0) alarm(60), _exit(call() != 5);
        wait(&status);
        for (int i = 0; i < 8; ++i) pthread_join(threads[i], 0);
        return status != 0;
    }
    """
    )
    program = compile_c(tmp_path / "program", source, LIBRARY)
    run(program)
    for microseconds in range(0, 4000, 200):
        run(program, microseconds)


def test_netlibs_routines_report_a_bad_argument_as_ours_do(tmp_path):
    source = """
    #include <lapacke.h>
    #include <stdio.h>
    int main(void) {
        double x[9];
        int first = LAPACKE_dgeqlf_work(LAPACK_COL_MAJOR, -1, 1, x, 1, x, x, 9);
        printf("%d %d\\n", first, LAPACKE_dgeqlf(7, 1, 1, x, 1, x));
    }
    """
    done = run(compile_c(tmp_path / "program", source, LIBRARY))
    assert done.stdout == "-2 -1\n"
    assert done.stderr == "hpcblas: DGEQLF: parameter 1 is illegal\nhpcblas: LAPACKE_dgeqlf: parameter 1 is illegal\n"


def test_a_missing_companion_fails_the_call(tmp_path):
    source = """
    #include <lapacke.h>
    #include <stdio.h>
    int main(void) {
        int n = 1, near = 0, far = 0;
        double x[9];
        LAPACK_dpptrf("U", &n, x, &near);
        LAPACK_dgeequ(&n, &n, x, &n, x, x, x, x, x, &far);
        double unit = LAPACKE_dlamch('e');
        printf("%d %d %d %d\\n", near < 0, far < 0, LAPACKE_dpptrf(LAPACK_COL_MAJOR, 'U', 1, x) < 0, unit != unit);
    }
    """
    alone = tmp_path / "libhpcblas.so.0"
    shutil.copy(LIBRARY, alone)
    done = run(compile_c(tmp_path / "program", source, alone))
    assert done.stdout == "1 1 1 1\n"
    assert f"hpcblas: cannot run dgeequ_: {tmp_path}/{COMPANION}" in done.stderr


def test_a_preload_keeps_the_hosts_own_lapack(tmp_path):
    lapack = compile_c(tmp_path / "libmarked.so", MARKED_LAPACK, "-shared")
    program = compile_c(tmp_path / "program", CALLER + "int main(void) { return -call(); }", lapack)
    run(program, env=PRELOADED, status=7)
    # Loaded locally, beside an extension that has another LAPACK.
    marked = compile_c(tmp_path / "marked.so", CALLER, "-shared", lapack)
    plain = compile_c(tmp_path / "plain.so", CALLER, "-shared", SYSTEM / "lapack/liblapack.so.3")
    script = f"from ctypes import CDLL; print([CDLL(name).call() for name in 2 * ['{marked}', '{plain}']])"
    assert run(PYTHON, "-c", script, env=PRELOADED).stdout == "[-7, 5, -7, 5]\n"


@pytest.mark.parametrize("count", [1, 2])
def test_a_tracer_in_front_does_not_get_its_call_back(count, tmp_path):
    tracer = """
    #define _GNU_SOURCE
    #include <dlfcn.h>
    #include <stdio.h>
    void dpptrf_(char* uplo, int* n, double* a, int* info) {
        ((void (*)())dlsym(RTLD_NEXT, "dpptrf_"))(uplo, n, a, info);
        printf("traced ");
    }
    """
    source = """
    #include <stdio.h>
    void dpptrf_();
    int main(void) {
        int n = 2, info = -1;
        double a[] = {4, 2, 5};
        dpptrf_("U", &n, a, &info);
        printf("%d %g\\n", info, a[2]);
    }
    """
    tracers = [str(compile_c(tmp_path / f"tracer{i}.so", tracer, "-shared")) for i in range(count)]
    done = run(compile_c(tmp_path / "program", source, LIBRARY), env={"LD_PRELOAD": ":".join(tracers)})
    assert done.stdout == "traced " * count + "0 2\n"


def test_numpy_keeps_its_lapack_and_the_profile_says_so():
    script = """
import numpy, scipy.linalg
scipy.linalg.lapack.dgejsv(numpy.random.rand(99, 99))
print('netlib' in open('/proc/self/maps').read())
"""
    done = run(BUILD / "hpcblas", "run", "--profile", PYTHON, "-c", script, env=OVER_OPENBLAS)
    assert done.stdout == "False\n"
    assert re.search(r"served \d+% of the run", done.stderr)
    assert re.findall(r"passed on (\w+) +(\d+) +\d", done.stderr) == [("dgejsv", "1")]
    assert re.search(r"loaded too:\n(.*\n)*.*libopenblas", done.stderr)


def test_a_routine_that_dlsym_finds_works():
    script = (
        "from ctypes import *; f = CDLL(None).LAPACKE_dlapy2; f.restype = c_double; print(f(c_double(3), c_double(4)))"
    )
    assert served_under_profile(PYTHON, "-c", script)[0] == "5.0\n"


def test_the_aliases_share_one_library_that_threadpoolctl_sees():
    script = """
import ctypes, numpy, threadpoolctl
print(numpy.linalg.eigvals(numpy.ones((2, 2)) @ numpy.eye(2)).max().round(9))
with threadpoolctl.threadpool_limits(1):
    print(ctypes.CDLL("libhpcblas.so.0", 6).hpcblas_get_num_threads(), "libopenblasp" in open("/proc/self/maps").read())
"""
    env = {"LD_LIBRARY_PATH": BUILD / "aliases", "HPCBLAS_VERBOSE": 1, "HPCBLAS_NUM_THREADS": 3}
    done = run(PYTHON, "-c", script, env=env)
    assert done.stdout == "2.0\n1 False\n"
    assert done.stderr.count("kernel set") == 1


def test_the_build_says_what_to_install(tmp_path):
    options = [
        "-S",
        ROOT,
        "-B",
        tmp_path,
        "-DBUILD_TESTING=OFF",
        "-DCMAKE_FIND_ROOT_PATH=/nowhere",
        "-DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY",
    ]
    message = " ".join(run("cmake", *options, status=1).stderr.split())
    assert "install liblapack-dev and liblapacke-dev" in message
    assert "-DHPCBLAS_LAPACK=OFF" in message
    run("cmake", *options, "-DHPCBLAS_LAPACK=OFF")
