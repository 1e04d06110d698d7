// OpenBLAS's controls, in its own spelling and in those of Python's wheels.
#include <cstdlib>
#include <cstring>

#include "hpcblas/control.h"
#include "src/abi/pass_on.hpp"
#include "src/runtime/neighbours.hpp"
#include "src/runtime/pool.hpp"
#include "src/runtime/topology.hpp"
#include "src/runtime/workers.hpp"
#include HPC_FORMAT_HEADER

namespace {

using hpc::abi::Control;
using hpc::abi::pass_on;

bool is_calling_back() { return hpc::abi::passing_on.get() != 0; }

void set_threads(Control control, int count) {
    const bool is_own_request = !is_calling_back();
    pass_on(control, count);
    if (is_own_request) hpcblas_set_num_threads(count);
}

// The count that openblas_set_num_threads_local returned when this thread had no override.
constinit hpc::PerThread count_without_override;

// OpenBLAS counts its workers first, and the calling thread last.
template <class ForCaller, class ForWorker>
int with_thread(int index, ForCaller for_caller, ForWorker for_worker) {
    const int count = hpcblas_get_num_threads();
    if (index >= 0 && index < count) return index == count - 1 ? for_caller() : for_worker();
    errno = EINVAL;
    return -1;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void openblas_set_num_threads(int count) { set_threads(Control::threads, count); }
void openblas_set_num_threads_(const int* count) { set_threads(Control::threads, *count); }
void openblas_set_num_threads64_(int count) { set_threads(Control::wide_threads, count); }
void scipy_openblas_set_num_threads(int count) { set_threads(Control::scipy_threads, count); }
void scipy_openblas_set_num_threads64_(int count) { set_threads(Control::scipy_wide_threads, count); }

// OpenBLAS's own setter ends here too. hpcblas then follows its count, so that a limit ends when OpenBLAS's does.
void goto_set_num_threads(int count) {
    const bool is_own_request = !is_calling_back();
    const bool taken = pass_on(Control::goto_threads, count);
    if (!is_own_request) return;
    if (taken) hpc::follow_neighbours();
    else hpcblas_set_num_threads(count);
}

// Given back what it first returned, it removes the override.
int openblas_set_num_threads_local(int count) {
    const int previous = hpcblas_get_num_threads();
    if (is_calling_back()) return previous;
    const bool has_override = hpcblas_get_num_threads_local() != 0;
    if (!has_override) count_without_override.set(previous);
    const bool restores = has_override && count == count_without_override.get();
    if (restores) count_without_override.set(0);
    hpcblas_set_num_threads_local(restores ? 0 : count);
    if (pass_on(Control::local_threads, count)) hpc::overrule_neighbours();
    return previous;
}

int openblas_get_num_threads() { return hpcblas_get_num_threads(); }
int openblas_get_num_procs() { return hpc::topology().capacity(); }
int openblas_get_parallel() { return 1; }  // its own threads, not OpenMP's
const char* openblas_get_config() { return "hpcblas " HPCBLAS_VERSION; }
const char* openblas_get_corename() { return hpcblas_get_kernel_set(); }

HPC_ALIAS(openblas_get_num_threads_, openblas_get_num_threads);
HPC_ALIAS(openblas_get_num_threads64_, openblas_get_num_threads);
HPC_ALIAS(scipy_openblas_get_num_threads, openblas_get_num_threads);
HPC_ALIAS(scipy_openblas_get_num_threads64_, openblas_get_num_threads);
int openblas_get_num_procs_() { return openblas_get_num_procs(); }
int goto_get_num_procs() { return hpcblas_get_num_threads(); }  // despite its name, OpenBLAS's gives the threads
int openblas_get_parallel_() { return openblas_get_parallel(); }

// An OpenBLAS that loads later asks this how long its idle workers should spin, as a power of two of cycles. With its
// own default of 28, one threaded LAPACK call would take the cores from our workers for the next tenth of a second.
int openblas_thread_timeout() {
    const hpc::os::Variable chosen("OPENBLAS_THREAD_TIMEOUT");
    return chosen.value != nullptr ? int(hpc::clamp(std::strtol(chosen.value, nullptr, 10), 0, 30))
                                   : hpc::openblas_spin_exponent;
}

int openblas_setaffinity(int index, std::size_t bytes, void* cpus) {
    return with_thread(
        index, [&] { return hpc::os::set_thread_affinity(cpus, bytes); },
        [&] {
            hpc::CpuSet wanted;
            std::memcpy(wanted.words, cpus, hpc::min(bytes, sizeof(hpc::CpuSet)));
            return wanted.count() == 0 ? EINVAL : hpc::bind_worker(index, wanted) ? 0 : ENOMEM;
        });
}

int openblas_getaffinity(int index, std::size_t bytes, void* cpus) {
    return with_thread(
        index, [&] { return hpc::os::get_thread_affinity(cpus, bytes); },
        [&] {
            std::memset(cpus, 0, bytes);
            std::memcpy(cpus, hpc::cpus_of_worker(index).words, hpc::min(bytes, sizeof(hpc::CpuSet)));
            return 0;
        });
}

void openblas_set_threads_callback_function(hpc::HostThreads* callback) {
    pass_on(Control::callback, callback);
    hpc::use_host_threads(callback);
}
}
#pragma GCC visibility pop
