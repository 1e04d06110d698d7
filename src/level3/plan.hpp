// How a product is computed. The plan depends on its shape and steps, never on the number of threads or on addresses,
// so neither do the bits of the result.
#pragma once

#include "src/level3/product.hpp"

namespace hpc::level3 {

enum class Route : char {
    blocks,      // Goto's loops: a block of A stays in L2 while slivers of B pass through L1
    panels,      // one panel of A at a time meets all of a small B; no workspace
    transposed,  // the same with vectors along the rows of C, for when its columns are too short to fill them
    columns,     // a rank update, one column of C at a time, for a k of a few
    dots,        // vectors along k
};

struct Plan {
    Route route;
    bool pack_a, pack_b;
    bool prefetch;  // the operands are too large to be in the cache already
    bool shallow;   // k is so short that a tile costs little more than its loads and stores of C
    Index mr, nr, kc, mc, nc;
    Index depth_chunks;  // k is cut into this many parts, whose products are added at the end
    Index cycles;
    bool downwards = false;  // whether panels are walked a few columns at a time
};

template <class T>
Plan plan_for(const Product<T>& product);

// For when no workspace can be had.
template <class T>
Plan plan_on_stack(const Product<T>& product);

// Threads own a grid of blocks of C.
struct Grid {
    Index rows, cols;
};

Grid grid_for(Index m, Index n, const Plan& plan, Index threads);

}  // namespace hpc::level3
