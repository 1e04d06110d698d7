"""What the library exports, needs and executes."""

import re

import pytest
from harness import BUILD, COMMAND, LIBRARY, ROOT, SYSTEM, exports, run


def test_it_exports_all_of_netlib_in_every_spelling():
    ours = exports(LIBRARY)
    netlib = {name for name in exports(SYSTEM / "blas/libblas.so.3") if not name.startswith("_")}
    assert len(netlib) > 300
    assert netlib <= ours
    for name in netlib - {"CBLAS_CallFromC", "RowMajorStrg", "lsame_", "xerbla_", "xerbla_array_", "cblas_xerbla"}:
        assert {f"scipy_{name}", f"{name}64_", f"scipy_{name}64_"} <= ours
        assert not name.startswith("cblas_") or f"{name}_64" in ours


def test_it_exports_only_public_names():
    headers = [*(ROOT / "include").rglob("*.h"), BUILD / "generated/include/hpcblas/ilp64.h"]
    declared = set(re.findall(r"(\w+)\(", "".join(header.read_text() for header in headers)))
    netlib = set().union(
        *(exports(SYSTEM / name) for name in ("lapack/liblapack.so.3", "liblapacke.so.3", "libtmglib.so.3"))
    )
    plain = {re.sub(r"^scipy_|64_$", "", name) for name in exports(LIBRARY)} - netlib - {"__gmon_start__"}
    fortran_controls = {f"openblas_{name}_" for name in ("get_num_threads", "get_num_procs", "get_parallel")}
    assert (
        plain - declared
        == {"CBLAS_CallFromC", "RowMajorStrg", "openblas_thread_timeout", "goto_get_num_procs"} | fortran_controls
    )


def test_it_is_small_and_needs_only_libc_and_libm():
    dynamic = run("readelf", "-d", LIBRARY).stdout
    assert set(re.findall(r"NEEDED.*\[(.*)\]", dynamic)) == {"libc.so.6", "libm.so.6"}
    assert "soname: [libhpcblas.so.0]" in dynamic
    assert not re.search(r" U (abort|_?exit|__assert_fail)\b", run("nm", "-D", LIBRARY).stdout)
    assert LIBRARY.stat().st_size < 10 << 20


@pytest.mark.parametrize("kernel_set", ["avx2", "avx512"])
def test_wide_code_defines_no_symbol_that_plain_code_could_get(kernel_set):
    objects = list(BUILD.glob(f"CMakeFiles/hpcblas_{kernel_set}*.dir/kernels/*.o"))
    names = re.findall(r"^\w+ \w (\S+)$", run("nm", "--extern-only", "--defined-only", *objects).stdout, re.MULTILINE)
    assert names
    assert [name for name in names if f"3hpc{len(kernel_set)}{kernel_set}" not in name] == []


@pytest.mark.parametrize(
    ("cpu", "kernel_set"), [("Nehalem", "portable"), ("Haswell", "avx2"), ("Haswell,-xsave", "portable")]
)
def test_older_cpus_meet_no_illegal_instruction(cpu, kernel_set):
    done = run("qemu-x86_64", "-cpu", cpu, BUILD / "tests/emulated_calls", env={"HPCBLAS_ARCH": "avx512"})
    assert done.stdout == f"{kernel_set}: right\n"
    assert f"this CPU cannot run that kernel set; using {kernel_set}" in done.stderr


def test_a_cpu_is_recognized_by_its_model():
    assert "(Haswell)" in run("qemu-x86_64", "-cpu", "Haswell", COMMAND, "info").stdout
    for name, cpu in {
        "Zen 2/3": "EPYC-Rome",
        "Zen 5": "EPYC-Rome,family=26,model=2",
        "Zen 6": "EPYC-Rome,family=26,model=80",
        "Hygon": "Dhyana",
        "Alder Lake": "Haswell,model=183",
    }.items():
        assert f"({name})" in run("qemu-x86_64", "-cpu", cpu, COMMAND, "info").stdout


@pytest.mark.parametrize("header", ["cblas.h", "hpcblas/blas.h"])
def test_the_prototypes_are_current(header):
    assert (ROOT / "include" / header).read_text() == (BUILD / "generated/current" / header).read_text(), (
        "build update-headers"
    )


@pytest.mark.parametrize("language", [("cc", "-xc", "-std=c99"), ("c++", "-xc++", "-std=c++11")])
def test_the_headers_are_standard(language, prefix):
    source = "".join(f"#include <hpcblas/{name}.h>\n" for name in ("ilp64", "cblas", "blas", "control"))
    source += "double f(enum CBLAS_ORDER o, blasint n, double* x) {\n"
    source += "  return o + openblas_complex_double_real(cblas_zdotc(n, x, 1, x, 1)); }\n"
    run(
        *language, "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-I{prefix}/include", "-", input=source
    )


def test_a_complex_result_is_usable_in_cpp(tmp_path):
    source = """
    #include <complex>
    extern "C" {
    #include <cblas.h>
    }
    int main() {
        const std::complex<double> x(1, 2), y(3, 4), wanted(11, -2);
        std::complex<double> copied = cblas_zdotc(1, &x, 1, &y, 1), assigned, direct(cblas_zdotc(1, &x, 1, &y, 1));
        assigned = cblas_zdotc(1, &x, 1, &y, 1);
        const double _Complex builtin = cblas_zdotc(1, &x, 1, &y, 1);
        const double imag = cblas_zdotc(1, &x, 1, &y, 1).imag;
        static_assert(sizeof(CBLAS_IFMT) == 2);
        return copied != wanted || assigned != wanted || direct != wanted || __real__ builtin != 11 || imag != -2;
    }
    """
    program = tmp_path / "program"
    run("c++", f"-I{ROOT}/include", "-xc++", "-", "-xnone", LIBRARY, f"-Wl,-rpath,{BUILD}", "-o", program, input=source)
    run(program)


def test_static_extents_that_disagree_do_not_compile():
    def compile_with(depth, status):
        source = "#include <hpcblas/linalg.hpp>\nusing namespace hpcblas;\n"
        source += f"auto b(int* p) {{ return transpose(col_major<4, {depth}>(p)); }}\n"
        source += "void f(int* p) { multiply_add(row_major<2, 3>(p), b(p), row_major(p, 2, 4)); }"
        return run("c++", "-xc++", "-std=c++20", "-fsyntax-only", f"-I{ROOT}/include", "-", input=source, status=status)

    compile_with(3, status=0)
    assert "A must have as many columns as B has rows" in compile_with(5, status=1).stderr
