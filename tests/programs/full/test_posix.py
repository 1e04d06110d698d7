"""The build for plain POSIX, on Linux, and its cross build for Apple silicon."""

import re

from harness import BUILD, LIBRARY, compile_c, exports, follow, run, served

POSIX = BUILD / "posix"
# Threads, a fork while they exist, a routine of Netlib's, and the program's own handler.
HOST = """
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
void dgemm_(), dpptrf_();
void xerbla_(const char* name, const int* position) { printf("%.6s %d\\n", name, *position); }
static double a[400 * 400], c[400 * 400];
static int multiply(int n) {
    double one = 1, zero = 0;
    dgemm_("N", "N", &n, &n, &n, &one, a, &n, a, &n, &zero, c, &n);
    return c[400 * 400 - 1];
}
int main(void) {
    for (int i = 0; i < 400 * 400; ++i) a[i] = 1;
    int first = multiply(400), status = 0, one = 1, info = 0;
    usleep(20000);
    if (fork() == 0) _exit(multiply(400) == 400 && multiply(400) == 400 ? 7 : 1);
    wait(&status);
    double packed = 9;
    dpptrf_("L", &one, &packed, &info);
    printf("%d %d %d %g\\n", first, WEXITSTATUS(status), multiply(400), packed);
    multiply(-1);
}
"""


def test_it_uses_nothing_of_linuxs_own():
    imports = run("nm", "-D", "--undefined-only", POSIX / "libhpcblas.so").stdout
    assert "pthread_cond_wait" in imports
    assert not re.findall(r"\b(syscall|dl_iterate_phdr|dlinfo|getauxval|madvise|sched_get\w+|\w+_np)\b", imports)
    assert b"/proc" not in (POSIX / "libhpcblas.so").read_bytes()


def test_it_has_every_name_but_those_that_only_time_a_wheels_routines():
    missing = exports(LIBRARY) - exports(POSIX / "libhpcblas.so")
    assert {name for name in missing if not name.startswith("scipy_")} == {"__gmon_start__"}


def test_a_linked_program_and_its_profile(tmp_path):
    program = compile_c(tmp_path / "program", HOST, POSIX / "libhpcblas.so")
    done = run(POSIX / "hpcblas", "run", "--profile", program, env={"HPCBLAS_NUM_THREADS": 3, "TMPDIR": tmp_path})
    assert done.stdout == "400 7 400 3\nDGEMM  3\n"
    assert served(done.stderr)["dgemm"] == 5
    assert list(tmp_path.iterdir()) == [program]


def test_the_manuals_programs(tmp_path):
    prefix = tmp_path / "prefix"
    run("cmake", "--build", POSIX, "--target", "install", env={"DESTDIR": prefix})
    prefix = next(prefix.rglob("bin")).parent
    assert "19 22 43 50" in follow("using.md", "C", tmp_path, prefix)
    assert "1.0 2.0" in follow("using.md", "Fortran", tmp_path, prefix)


def test_it_refuses_to_preload():
    assert "no safe way into a program" in run(POSIX / "hpcblas", "run", "true", status=125).stderr


def test_the_apple_build_is_a_whole_library_for_arm64():
    library = (BUILD / "apple/libhpcblas.dylib").resolve()
    assert library.read_bytes()[:8] == bytes.fromhex("cffaedfe0c000001")
    names = {line.split()[-1] for line in run("llvm-nm-14", "-g", "--defined-only", library).stdout.splitlines()}
    assert names >= {"_dgemm_", "_cblas_dgemm", "_dgeev_64_", "_xerbla_", "_hpcblas_get_version"}
