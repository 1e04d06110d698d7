"""Threads in other people's processes."""

import os
import re

import pytest
from harness import COMMAND, LIBRARY, OVER_OPENBLAS, PRELOADED, PYTHON, ROOT, compile_c, run
from hosts import check_threadpoolctl_limits

CPUS = sorted(os.sched_getaffinity(0))
# Prints the default count, and then how many CPUs each worker may use.
PROGRAM = """
#define _GNU_SOURCE
#include <cblas.h>
#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { n = 500 };
static double a[n * n], c[n * n];
__thread char ballast[BALLAST];
static void* compute(void* pin) {
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    if (pin) sched_setaffinity(0, sizeof one, &one);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, a, n, 0, c, n);
    return ballast;
}
int main(int count, char** words) {
    pthread_t thread;
    if (strcmp(words[1], "pinned-thread") == 0) pthread_create(&thread, 0, compute, words), pthread_join(thread, 0);
    else compute(strcmp(words[1], "pinned-main") == 0 ? words : 0);
    printf("%d", openblas_get_num_threads());
    DIR* tasks = opendir("/proc/self/task");
    for (struct dirent* task; (task = readdir(tasks));) {
        char path[300], name[32] = "";
        cpu_set_t cpus;
        sprintf(path, "/proc/self/task/%s/comm", task->d_name);
        FILE* file = fopen(path, "r");
        if (file && fgets(name, 32, file) && strstr(name, "hpcblas"))
            sched_getaffinity(atoi(task->d_name), sizeof cpus, &cpus), printf(" %d", CPU_COUNT(&cpus));
    }
}
"""
TWO = {"HPCBLAS_NUM_THREADS": 2}


@pytest.fixture
def program(tmp_path):
    assert len(CPUS) > 1, "these tests need two CPUs"
    return lambda *options: compile_c(tmp_path / "program", PROGRAM, "-DBALLAST=1", LIBRARY, *options)


@pytest.mark.parametrize("caller", ["pinned-thread", "pinned-main"])
def test_workers_do_not_inherit_a_pinned_callers_cpu(caller, program):
    assert run(program(), caller, env=TWO).stdout == f"2 {len(CPUS)}"


def test_libgomps_binding_costs_no_threads(program):
    built = program("-lgomp")
    assert run(built, "free", env={"OMP_PROC_BIND": "true"}).stdout == run(built, "free").stdout
    assert run(built, "free", env={"OMP_PROC_BIND": "true"} | TWO).stdout == f"2 {len(CPUS)}"


def test_taskset_holds(program):
    command = ["taskset", "-c", CPUS[0], program("-lgomp"), "free"]
    assert run(*command, env={"OMP_PROC_BIND": "true"}).stdout == "1"
    assert run(*command, env=TWO).stdout == "2 1"


@pytest.mark.parametrize("ballast", [(2 << 20) - 20_000, 5 << 20])
def test_much_thread_local_data(ballast, program):
    assert run(program("-UBALLAST", f"-DBALLAST={ballast}"), "free", env=TWO).stdout == f"2 {len(CPUS)}"


def test_a_topology_from_a_file_keeps_the_affinity_mask(tmp_path):
    run("lstopo-no-graphics", "--input", f"l3:2 core:{max(CPUS) + 8} pu:1", tmp_path / "machine.xml")
    info = run("taskset", "-c", CPUS[0], COMMAND, "info", env={"HWLOC_XMLFILE": tmp_path / "machine.xml"}).stdout
    assert "threads: 1 " in info


def test_a_kernel_with_over_1024_cpus_refuses_short_masks(tmp_path):
    source = """
    #include <errno.h>
    #include <string.h>
    int sched_getaffinity(int pid, size_t bytes, char* mask) {
        if (bytes < 256) return errno = EINVAL, -1;
        memset(mask, 0, bytes);
        mask[200] = 0x1f;
        return 0;
    }
    """
    kernel = compile_c(tmp_path / "kernel.so", source, "-shared")
    assert "affinity mask: 5 CPUs" in run(COMMAND, "info", env={"LD_PRELOAD": kernel}).stdout


def test_threadpoolctl_needs_no_import():
    check_threadpoolctl_limits(PYTHON, OVER_OPENBLAS)


def test_an_old_threadpoolctl_takes_the_import_of_the_controller():
    run(PYTHON, "-c", "import hpcblas_threadpoolctl", env={"PYTHONPATH": ROOT / "src/python"})


def test_a_limit_is_read_through_the_public_getters(tmp_path):
    """As in the OpenBLAS of recent wheels, which hides its variables."""
    source = """
    static int count = 4;
    void scipy_dgemm_64_() {}
    void lower(int to) { count = to; }
    int scipy_openblas_get_num_threads64_(void) { return count; }
    int scipy_openblas_get_num_procs64_(void) { return 4; }
    int scipy_openblas_get_parallel64_(void) { return 1; }
    const char* scipy_openblas_get_config64_(void) { return "OpenBLAS 0.3.34 MAX_THREADS=64"; }
    """
    script = f"""
import ctypes, _ctypes
count = ctypes.CDLL(None).hpcblas_get_num_threads
other = ctypes.CDLL("{compile_c(tmp_path / "other.so", source, "-shared")}")
print([count() for limit in (1, 4, 2) if other.lower(limit) is not None], _ctypes.dlclose(other._handle), count())
"""
    assert run(PYTHON, "-c", script, env=PRELOADED | {"HPCBLAS_NUM_THREADS": 5}).stdout == "[1, 5, 2] None 5\n"


@pytest.mark.parametrize(
    "setter", ["goto_set_num_threads", "scipy_openblas_set_num_threads", "scipy_openblas_set_num_threads64_"]
)
@pytest.mark.parametrize("host", ["", "import numpy"])
def test_other_names_for_the_limit(setter, host):
    script = f"{host}\nimport ctypes; p = ctypes.CDLL(None); p.{setter}(1); print(p.hpcblas_get_num_threads())"
    assert run(PYTHON, "-c", script, env=PRELOADED | OVER_OPENBLAS | TWO).stdout == "1\n"


def test_a_thread_limit_reaches_openblas_too():
    script = """
import ctypes, numpy
process, openblas = ctypes.CDLL(None), ctypes.CDLL("libopenblas.so.0")
for setter, count in (("openblas", 1), ("openblas", 3), ("goto", 1), ("hpcblas", 2)):
    getattr(process, setter + "_set_num_threads")(count)
    print(process.hpcblas_get_num_threads(), openblas.openblas_get_num_threads())
"""
    assert run(PYTHON, "-c", script, env=PRELOADED | OVER_OPENBLAS).stdout == "1 1\n3 3\n1 1\n2 1\n"


@pytest.mark.parametrize(("setting", "wanted"), [({}, "20"), ({"OPENBLAS_THREAD_TIMEOUT": " 26"}, "26")])
def test_the_hosts_openblas_is_told_to_spin_briefly(setting, wanted):
    script = "import ctypes, numpy; print(ctypes.CDLL(None).openblas_thread_timeout())"
    done = run(PYTHON, "-c", script, env=PRELOADED | OVER_OPENBLAS | setting | {"LD_DEBUG": "bindings"})
    assert done.stdout.strip() == wanted
    assert re.search(r"file \S*libopenblas.* to \S*libhpcblas.*`openblas_thread_timeout'", done.stderr)
    assert run(COMMAND, "run", "printenv", "OPENBLAS_THREAD_TIMEOUT", env=setting).stdout.strip() == wanted
