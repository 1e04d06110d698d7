#pragma once

#include <hpcblas/control.h>

#include "src/level3/plan.hpp"

namespace test {

// Changes the thread count and the tuning for a while.
class Retuned {
public:
    explicit Retuned(int threads) : previous_threads_(hpcblas_set_num_threads_local(threads)) {}
    ~Retuned() {
        hpc::dispatch.tuning = tuning_;
        hpc::dispatch.caches = caches_;
        hpc::dispatch.crossovers = {};
        hpcblas_set_num_threads_local(previous_threads_);
    }
    Retuned(const Retuned&) = delete;
    Retuned& operator=(const Retuned&) = delete;

    static void make_threads_cheap() { hpc::dispatch.tuning.costs.thread_cycles = 3; }

    static void prefer(hpc::level3::Route route) { hpc::dispatch.crossovers.preferred_route = int(route); }

    // Small problems then take the paths that large ones do.
    static void shrink_the_machine() {
        make_threads_cheap();
        hpc::dispatch.crossovers = hpc::Crossovers::smallest();
        hpc::dispatch.caches.level2 = 4096;
        hpc::dispatch.tuning.costs.pack_b_rows = 50;
        hpc::dispatch.tuning.costs.near_bytes = 8192;
        hpc::dispatch.tuning.costs.ordered_column_bytes = 1024;
        hpc::dispatch.tuning.costs.prefetch_bytes = 8192;
        hpc::dispatch.tuning.costs.interleaved_bytes = 8192;
        hpc::dispatch.tuning.costs.half_vectors = 1;
        hpc::dispatch.tuning.costs.strassen_order = 8;
        hpc::dispatch.tuning.blocks.each([](auto, hpc::Blocks& blocks) {
            blocks.kc = 20;
            blocks.mc = blocks.mr;
            blocks.nc = 4 * blocks.nr;
        });
    }

private:
    int previous_threads_;  // first, since setting it initializes the library
    hpc::Tuning tuning_ = hpc::dispatch.tuning;
    hpc::Caches caches_ = hpc::dispatch.caches;
};

}  // namespace test
