// hpcblas/control.h.
#pragma GCC visibility push(default)
#include "hpcblas/control.h"
#pragma GCC visibility pop

#include "src/abi/others.hpp"
#include "src/runtime/neighbours.hpp"
#include "src/runtime/profile.hpp"
#include "src/runtime/start_up.hpp"
#include "src/runtime/threads.hpp"

namespace {

int read_row(std::span<const hpc::profile::Counters> rows, int index, hpcblas_profile_row* row) {
    if (index < 0 || index >= std::ssize(rows) || row == nullptr) return -1;
    const hpc::profile::Counters& counters = rows[index];
    *row = {counters.name, double(counters.calls), double(counters.nanoseconds) / 1e9, double(counters.flops)};
    return 0;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void hpcblas_set_num_threads(int count) {
    hpc::set_process_thread_limit(count);
    hpc::overrule_neighbours();
}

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

void hpcblas_profile_start() {
    hpc::initialize();
    hpc::dispatch.direct = !hpc::profile::add_readers(1);
    hpc::abi::forget_routes();  // so that the calls that are passed on are timed
}

void hpcblas_profile_stop() {
    hpc::initialize();
    if (hpc::profile::add_readers(0)) hpc::dispatch.direct = !hpc::profile::add_readers(-1);
    // Another thread may have started one meanwhile.
    if (hpc::profile::add_readers(0)) hpc::dispatch.direct = false;
}

int hpcblas_profile_read(int index, hpcblas_profile_row* row) {
    return read_row(hpc::profile::table().routines, index, row);
}

int hpcblas_profile_read_passed_on(int index, hpcblas_profile_row* row) {
    return read_row(hpc::profile::table().passed_on, index, row);
}

const char* hpcblas_other_library(int index) {
    const std::span libraries = hpc::profile::current().other_libraries;
    return index >= 0 && index < std::ssize(libraries) && libraries[index].hash != 0 ? libraries[index].path : nullptr;
}
}
#pragma GCC visibility pop
