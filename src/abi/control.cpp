// hpcblas/control.h, and OpenBLAS's functions for the same things.
#pragma GCC visibility push(default)
#include "hpcblas/control.h"
#pragma GCC visibility pop

#include <cstdlib>

#include "src/abi/loaded.hpp"
#include "src/runtime/dispatch.hpp"
#include "src/runtime/threads.hpp"
#include "src/runtime/topology.hpp"

namespace {

// Under a preload, the host's OpenBLAS still serves the rest of LAPACK, and its own function has been displaced.
template <class Result>
void tell_openblas(const char* function, int count) {
    int object = 0;
    while (void* found = hpc::abi::next_definition(function, object)) reinterpret_cast<Result (*)(int)>(found)(count);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void hpcblas_set_num_threads(int count) { hpc::set_process_thread_limit(count); }

int hpcblas_set_num_threads_local(int count) {
    const int previous = hpcblas_get_num_threads_local();
    hpc::set_local_thread_limit(count);
    return previous;
}

int hpcblas_get_num_threads() {
    hpc::initialize();
    return hpc::thread_limit().count;
}

int hpcblas_get_num_threads_local() {
    hpc::initialize();
    return hpc::local_thread_limit();
}

const char* hpcblas_get_version() { return HPCBLAS_VERSION; }

const char* hpcblas_get_kernel_set() {
    hpc::initialize();
    return hpc::dispatch.tuning.kernel_set;
}

int hpcblas_get_block_sizes(char precision, hpcblas_block_sizes* sizes) {
    hpc::initialize();
    int status = -1;
    const char* letter = "sdcz";
    hpc::dispatch.tuning.blocks.each([&](auto, const hpc::Blocks& blocks) {
        if (*letter++ != (precision | ' ') || sizes == nullptr) return;
        *sizes = {blocks.mr, blocks.nr, blocks.kc, blocks.mc, blocks.nc};
        status = 0;
    });
    return status;
}

int hpcblas_set_strassen(int levels) {
    hpc::initialize();
    if (levels < 0 || levels > hpc::max_strassen_levels) return -1;
    hpc::dispatch.strassen_levels = levels;
    return 0;
}

int hpcblas_get_strassen() {
    hpc::initialize();
    return hpc::dispatch.strassen_levels;
}

void openblas_set_num_threads(int count) {
    hpcblas_set_num_threads(count);
    tell_openblas<void>("openblas_set_num_threads", count);
}

int openblas_set_num_threads_local(int count) {
    const int previous = hpcblas_get_num_threads();
    hpcblas_set_num_threads_local(count);
    tell_openblas<int>("openblas_set_num_threads_local", count);
    return previous;
}

int openblas_get_num_threads() { return hpcblas_get_num_threads(); }
int openblas_get_num_procs() { return hpc::topology().capacity(); }
int openblas_get_parallel() { return 1; }  // its own threads, not OpenMP's
const char* openblas_get_config() { return "hpcblas " HPCBLAS_VERSION; }
const char* openblas_get_corename() { return hpcblas_get_kernel_set(); }

// An OpenBLAS that loads later asks this how long its idle workers should spin, as a power of two of cycles. With its
// own default of 28, one threaded LAPACK call would take the cores from our workers for the next tenth of a second.
int openblas_thread_timeout() {
    const char* chosen = std::getenv("OPENBLAS_THREAD_TIMEOUT");
    return chosen != nullptr ? int(hpc::clamp(std::strtol(chosen, nullptr, 10), 0, 30)) : 20;
}

void openblas_set_num_threads_(const int* count) { openblas_set_num_threads(*count); }
int openblas_get_num_threads_() { return openblas_get_num_threads(); }
int openblas_get_num_procs_() { return openblas_get_num_procs(); }
int openblas_get_parallel_() { return openblas_get_parallel(); }
}
#pragma GCC visibility pop
