// The numbers that differ from CPU to CPU.
#pragma once

#include <span>

#include "kernels/kernel_set.hpp"
#include "src/runtime/rates.hpp"

namespace hpc {

// An mr x nr tile of C is in registers, an mc x kc block of A in L2, and a kc x nc panel of B in L3.
struct Blocks {
    int mr, nr, kc, mc, nc;
};

template <class>
using BlocksFor = Blocks;

// Thresholds and switches that depend on the CPU.
struct Costs {
    // Cycles that a second thread adds to a call.
    int thread_cycles;
    // The blocks route packs B for more rows of C than this. With fewer, the copy costs more than it saves.
    int pack_b_rows;
    // Columns of an unpacked A that are streamed from memory at once, with prefetch instructions and without.
    int streams, bare_streams;
    // Up to this size, data counts as being in L3, and hardware prefetching suffices for the C of a product with a
    // short k.
    int near_bytes;
    // Columns in L2 that straddle cache lines are prefetched: at 1 by a transposed product, at 2 by all of level 2.
    int straddling_prefetch;
    // Level 2 prefetches the columns of a matrix larger than this, or never if it is 0.
    int prefetch_bytes;
    // A matrix is fetched from memory in the order of its addresses, if its columns are no longer than this.
    int ordered_column_bytes;
    // From this size, ger updates several columns by turns, or never if it is 0.
    int interleaved_bytes;
    // Whether vectors of 32 bytes beat those of 64 on streams from memory, on thin transpositions, and on rows that
    // fill one.
    int half_vectors;
    // The least order at which a level of Strassen's method pays.
    int strassen_order;
};

// The sizes at which routines change their method, other than those that have differed between CPUs.
struct Crossovers {
    int shallow_depth = 32;      // up to this k, a tile's loads and stores of C take a tenth of its time or more
    int scalar_column = 4;       // real numbers in a column, up to which level 2 uses no vectors
    int least_panel_cols = 128;  // a cache group's panel of B has A packed again, which a narrow one does not repay
    int lu_by_panels = 192, cholesky_by_panels = 1200;  // orders
    int narrowest_panel = 32, widest_panel = 256;       // multiples of 4
    int unblocked_elements = 3000;                      // up to which reflectors are applied one by one
    int leaf_order = 16;                                // of divide and conquer
    int cached_bytes = 800 << 10;                       // of a matrix that a reduction may pass over at the speed of L2
    int two_stage_order = 1300;                         // from which values alone are found through a band
    int iterated_order = 25;                            // up to which LAPACK's drivers use the QR iteration
    int copied_bytes = 16 << 20;                        // the most that a copy may take, if it only gains speed
    int multishift_order = 160;                         // from which QR and QZ use early deflation
    int hessenberg_by_panels = 200;                     // an order

    int three_products_order = 200;  // from which gemm3m is no longer gemm
    int preferred_route = -1;        // for tests: the level3::Route to take wherever it applies

    // For tests, whose small matrices then take the paths of large ones.
    static constexpr Crossovers smallest() {
        return {.shallow_depth = 8,
                .scalar_column = 0,
                .least_panel_cols = 4,
                .lu_by_panels = 12,
                .cholesky_by_panels = 12,
                .narrowest_panel = 4,
                .widest_panel = 8,
                .unblocked_elements = 8,
                .leaf_order = 2,
                .cached_bytes = 512,
                .two_stage_order = 10,
                .iterated_order = 3,
                .copied_bytes = 6000,
                .multishift_order = 10,
                .hessenberg_by_panels = 8,
                .three_products_order = 8};
    }
};

struct Tuning {
    const char* microarchitecture;
    const char* kernel_set;
    bool measured;  // on that CPU, rather than derived from its caches and from published figures
    PerPrecision<BlocksFor> blocks;
    Costs costs;
    Rates rates;
};

struct Caches {
    Index level1, level2;  // bytes of data per core
};

std::span<const Tuning> tuning_table();
Caches detect_caches();

// The table's row, or else one derived from the caches.
Tuning find_tuning(const char* microarchitecture, const KernelSet& kernels, Caches caches);

}  // namespace hpc
