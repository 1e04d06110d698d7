"""The zip for Windows, with programs that link it and R's Rblas.dll, under Wine."""

import re
import shutil
import zipfile

import pytest
from harness import BUILD, LIBRARY, ROOT, SYSTEM, exports, follow, run, served
from wine import compile_for_windows, exports_of, libraries_of, wine

SYSTEM_DLLS = {"kernel32.dll", "msvcrt.dll", "api-ms-win-core-synch-l1-2-0.dll"}
PRODUCT = """
#include <stdio.h>
#include <windows.h>
#include <tlhelp32.h>
typedef void Gemm();
static int multiply(Gemm* dgemm, int n) {
    double one = 1, zero = 0, *a = malloc(16 * 400 * 400), *c = a + 400 * 400;
    for (int i = 0; i < 400 * 400; ++i) a[i] = 1;
    dgemm("N", "N", &n, &n, &n, &one, a, &n, a, &n, &zero, c, &n);
    const int corner = n > 0 ? c[n * n - 1] : 0;
    free(a);
    return corner;
}
static int threads(void) {
    THREADENTRY32 each = {sizeof each};
    int count = 0;
    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    for (BOOL more = Thread32First(all, &each); more; more = Thread32Next(all, &each))
        count += each.th32OwnerProcessID == GetCurrentProcessId();
    return count;
}
Gemm dgemm_;
"""


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    (archive,) = BUILD.glob("hpcblas-*-windows-x86_64.zip")
    with zipfile.ZipFile(archive) as contents:
        contents.extractall(folder)
    return folder / archive.stem


@pytest.fixture
def host(unpacked, tmp_path):
    """Builds a C program beside a copy of the DLL, and runs it."""
    shutil.copy(unpacked / "bin/hpcblas.dll", tmp_path)

    def build_and_run(source, *options, threads=2, **more):
        paths = [f"-I{unpacked}/include/hpcblas", f"-I{unpacked}/include", f"-L{unpacked}/lib"]
        program = compile_for_windows(tmp_path / "host.exe", PRODUCT + source, *options, *paths, "-lhpcblas")
        return wine(program, env={"HPCBLAS_NUM_THREADS": threads}, timeout=60, cwd=tmp_path, **more)

    return build_and_run


def test_it_has_the_linux_librarys_names_and_needs_only_system_dlls(unpacked):
    ours = exports_of(unpacked / "bin/hpcblas.dll")
    # On Linux, the wheels' names for routines that are not ours only let the profile time them.
    timed = {name for name in exports(LIBRARY) - ours if name.startswith("scipy_")}
    assert exports(LIBRARY) - ours - timed == {"__gmon_start__"}
    assert {re.sub(r"^scipy_|(64_)?$", "", name) for name in timed} <= ours
    assert not {name for name in timed if "gemm" in name or "gesv_" in name}
    for module in ("bin/hpcblas.dll", "R/Rblas.dll"):
        assert libraries_of(unpacked / module) <= SYSTEM_DLLS
    assert libraries_of(unpacked / "bin/hpcblas.exe") <= SYSTEM_DLLS | {"shell32.dll"}


def test_the_manuals_c_and_fortran_programs(unpacked, prefix, tmp_path):
    for heading in ("C", "LAPACK", "Fortran"):  # for their sources
        follow("using.md", heading, tmp_path, prefix)
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in ("gcc", "gfortran"):
        (tools / name).write_text(f'#!/bin/sh\nexec x86_64-w64-mingw32-{name}-posix -static-libgcc "$@"\n')
        (tools / name).chmod(0o755)
    follow("windows.md", "Linking", tmp_path, unpacked, {"PATH": f"{tools}:/usr/bin:/bin"})
    runtime = run("x86_64-w64-mingw32-gfortran-posix", "-print-file-name=libgfortran-5.dll").stdout.rpartition("/")[0]
    env = {"WINEPATH": f"{unpacked}/bin;{runtime};/usr/x86_64-w64-mingw32/lib"}
    for program, printed, routine in (
        ("multiply", "19 22 43 50", "dgemm"),
        ("spectrum", "1 3", "dsyev"),
        ("solve", "1.0 2.0", "dgesv"),
    ):
        done = wine(unpacked / "bin/hpcblas.exe", "run", "--profile", "--", f"{program}.exe", env=env, cwd=tmp_path)
        assert printed in done.stdout
        assert routine in served(done.stderr)


def test_the_cmake_package(unpacked, tmp_path):
    (tmp_path / "main.c").write_text(
        "#include <cblas.h>\nint main(void) { double x = -42; return cblas_dasum(1, &x, 1); }"
    )
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(host C)\nfind_package(hpcblas REQUIRED)\n"
        "add_executable(host main.c)\ntarget_link_libraries(host PRIVATE hpcblas::hpcblas)\n"
    )
    toolchain = ROOT / "cmake/windows/mingw.cmake"
    run("cmake", "-S", tmp_path, "-B", tmp_path / "b", "--toolchain", toolchain, f"-DCMAKE_PREFIX_PATH={unpacked}")
    run("cmake", "--build", tmp_path / "b")
    wine(tmp_path / "b/host.exe", env={"WINEPATH": unpacked / "bin"}, status=42)


def test_complex_results_wide_integers_and_netlibs_routines(host):
    source = """
    #include <hpcblas/ilp64.h>
    int main(void) {
        float _Complex x = 1 + 2i, y = 3 + 4i;
        double _Complex u = 1 + 2i, v = 3 + 4i, packed = 9, d[] = {3, 4}, q[99], work[99];
        int one = 1, info = -1, iq[99], iwork[99];
        int64_t wide = 1;
        printf("%g %g ", __imag__ cdotc_(&one, &x, &one, &y, &one), __imag__ zdotc_(&one, &u, &one, &v, &one));
        printf("%g %g ", __real__ cblas_cdotu(1, &x, 1, &y, 1), __real__ zdotu_64_(&wide, &u, &wide, &v, &wide));
        zpptrf_("L", &one, &packed, &info);
        printf("%g %d ", __real__ packed, info);
        dbdsdc_("U", "P", &one, d, d + 1, q, &one, q, &one, q, iq, work, iwork, &info);
        printf("%d ", info);
        // A size that a 32-bit long would cut to 1.
        cblas_dgemv_64(CblasColMajor, CblasNoTrans, 1 - (1LL << 32), 1, 1, 0, 1, 0, 1, 0, 0, 1);
    }
    """
    done = host("#define dgemm_ declared_again\n" + source)
    assert done.stdout == "-2 -2 -5 -5 3 0 0 "
    assert "m is -4294967295, but must be at least 0" in done.stderr


def test_an_exported_handler_hears_of_errors(host):
    source = """
    __declspec(dllexport) void xerbla_(const char* name, const int* position) { printf("%.6s %d;", name, *position); }
    int main(void) { int n = -1, info; multiply(dgemm_, -1); dpptrf_("L", &n, 0, &info); }
    """
    assert host(source).stdout == "DGEMM  3;DPPTRF 2;"


def test_workers_start_and_retire_and_the_last_error_stays(host):
    source = """
    int main(void) {
        const int before = threads(), corner = multiply(dgemm_, 400), during = threads();
        Sleep(7000);
        const int after = threads();
        SetLastError(77);
        const int again = multiply(dgemm_, 400), error = GetLastError();
        printf("%d %d %d %d %d", corner, during - before, after - before, again, error);
    }
    """
    assert host(source).stdout == "400 1 0 400 77"


def test_unloading_with_workers_running(host):
    source = """
    int main(void) {
        for (int i = 0; i < 20; ++i) {
            HMODULE library = LoadLibraryA("hpcblas.dll");
            if (multiply((Gemm*)GetProcAddress(library, "dgemm_"), 400) != 400 || !FreeLibrary(library)) return 1;
            Sleep(i);
        }
        printf("%d", threads());
    }
    """
    assert int(host(source).stdout) > 1


def test_exit_while_other_threads_compute(host):
    source = """
    static DWORD WINAPI compute(void* unused) { for (;;) multiply(dgemm_, 400); }
    static void last(void) { printf("%d", multiply(dgemm_, 300)); }
    int main(void) {
        atexit(last);
        for (int i = 0; i < 3; ++i) CreateThread(0, 64 << 10, compute, 0, STACK_SIZE_PARAM_IS_A_RESERVATION, 0);
        Sleep(200);
        return 5;
    }
    """
    for _ in range(5):
        assert host(source, threads=4, status=5).stdout == "300"


def test_calls_under_the_loader_lock(host, unpacked, tmp_path):
    plugin = """
    BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* unused) {
        if (reason == DLL_PROCESS_ATTACH || reason == DLL_PROCESS_DETACH)
            printf("%d ", multiply(dgemm_, 400)), fflush(stdout);
        return TRUE;
    }
    """
    compile_for_windows(tmp_path / "plugin.dll", PRODUCT + plugin, "-shared", f"-L{unpacked}/lib", "-lhpcblas")
    # The last call comes at exit, when Windows has already ended the workers.
    source = 'int main(void) { FreeLibrary(LoadLibraryA("plugin.dll")); LoadLibraryA("plugin.dll"); }'
    assert host(source).stdout == "400 400 400 400 "


def test_the_command(unpacked, tmp_path):
    command = unpacked / "bin/hpcblas.exe"
    native = run(BUILD / "hpcblas", "info").stdout.splitlines()
    assert wine(command, "info").stdout.splitlines()[:8] == native[:8]
    assert "threads: 3 (HPCBLAS_NUM_THREADS)" in wine(command, "info", env={"HPCBLAS_NUM_THREADS": " 3 "}).stdout
    assert "no safe way into a program" in wine(command, "run", "cmd", status=125).stderr
    assert "batch file" in wine(command, "run", "--profile", "x.BAT", "a&b", status=126).stderr
    assert "cannot run missing" in wine(command, "run", "--profile", "missing", status=127).stderr
    source = "#include <stdio.h>\nint main(int n, char** w) { while (*++w) puts(*w); return n; }"
    words = ["a b", 'say "x"', "", "back\\slash\\", '\\"', "%PATH%&|"]
    done = wine(command, "run", "--profile", "--", compile_for_windows(tmp_path / "echo.exe", source), *words, status=7)
    assert done.stdout.splitlines() == words
    assert "never loaded" in done.stderr


def test_rblas_has_what_r_imports(unpacked):
    """The names are those that Debian's R, and the LAPACK that R ships, take from a BLAS."""
    home = run("R", "RHOME").stdout.strip()
    users = [
        f"{home}/lib/libR.so",
        f"{home}/modules/lapack.so",
        f"{home}/library/stats/libs/stats.so",
        SYSTEM / "lapack/liblapack.so.3",
    ]
    imported = set(re.findall(r" U (\w+)", run("nm", "-D", *users).stdout)) & exports(SYSTEM / "blas/libblas.so.3")
    declared = set(re.findall(r"F77_NAME\((\w+)\)", run("cat", "/usr/share/R/include/R_ext/BLAS.h").stdout))
    assert len(imported) > 100
    assert len(declared) > 60
    assert imported | {f"{name}_" for name in declared} <= exports_of(unpacked / "R/Rblas.dll")


def test_errors_in_rblas_reach_rs_handler(unpacked, tmp_path):
    """A stand-in for R.dll, whose xerbla_ jumps back to the top level as R's does."""
    shutil.copy(unpacked / "R/Rblas.dll", tmp_path)
    interpreter = """
    #include <setjmp.h>
    static jmp_buf top_level;
    __declspec(dllexport) void xerbla_(const char* name, const int* position) {
        printf("'%.6s' gave error code %d;", name, -*position);
        longjmp(top_level, 1);
    }
    __declspec(dllexport) void evaluate(void) {
        if (setjmp(top_level) == 0) multiply(dgemm_, -1);
        printf("%d", multiply(dgemm_, 400));
        fflush(stdout);
    }
    """
    compile_for_windows(tmp_path / "R.dll", PRODUCT + interpreter, "-shared", tmp_path / "Rblas.dll")
    compile_for_windows(tmp_path / "Rterm.exe", "int main(void) { evaluate(); }", tmp_path / "R.dll")
    assert wine(tmp_path / "Rterm.exe").stdout == "'DGEMM ' gave error code -3;400"
