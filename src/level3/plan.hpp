// How a product is computed: by the cheapest of the routes in routes/ that apply to it. The plan depends on the shape
// and the steps, never on the number of threads or on addresses, so neither do the bits of the result.
#pragma once

#include <optional>

#include "src/level3/product.hpp"
#include "src/runtime/dispatch.hpp"

namespace hpc::level3 {

// An operand as the planner sees it. Its rows are those of A, or the columns of B.
struct Storage {
    Form form;
    Index row_step, depth_step;  // in bytes
    bool has_contiguous_rows, has_contiguous_columns;

    bool is_general() const { return form == Form::general; }
    bool is_mirrored() const { return form == Form::symmetric || form == Form::hermitian; }
};

// All that the planner knows of a product.
struct Shape {
    Index m, n, k;
    Storage a, b;
    Index c_step;     // in bytes
    Index footprint;  // the bytes of all three matrices
    bool is_triangle, has_sums, has_complex_beta;
    // These follow from the scalar type and the CPU.
    int log2_bytes, parts, lanes, dot_rows, dot_cols;
    const int* tile_cols;  // of the widest tile, by vectors - 1
    const Blocks* blocks;

    bool is_plain() const { return a.is_general() && b.is_general() && !has_sums; }
    bool is_shallow() const { return k <= dispatch.crossovers.shallow_depth; }
    Index bytes_of(Index elements) const { return elements << log2_bytes; }
    Index elements_in(Index bytes) const { return bytes >> log2_bytes; }
    Index vectors_for(Index count) const { return (count + lanes - 1) >> __builtin_ctz(lanes); }
};

template <class T>
Shape shape_of(const Product<T>& p) {
    constexpr Index bytes = sizeof(T);
    const auto storage_of = [](const Operand<T>& x) {
        return Storage{.form = x.form,
                       .row_step = x.matrix.row_step * bytes,
                       .depth_step = x.matrix.col_step * bytes,
                       .has_contiguous_rows = x.form == Form::general && x.matrix.col_step == 1,
                       .has_contiguous_columns = x.form == Form::general && x.matrix.row_step == 1};
    };
    const ProductKernels<T>& kernel = kernels<T>().products;
    return {.m = p.m(),
            .n = p.n(),
            .k = p.k(),
            .a = storage_of(p.a),
            .b = storage_of(p.b),
            .c_step = p.c.col_step * bytes,
            .footprint = ((p.m() + p.n()) * p.k() + p.m() * p.n()) * bytes,
            .is_triangle = !p.band.is_whole(),
            .has_sums = p.sums != nullptr,
            .has_complex_beta = imag(p.beta) != 0,
            .log2_bytes = __builtin_ctz(bytes),
            .parts = parts<T>,
            .lanes = kernel.lanes,
            .dot_rows = kernel.dot_rows,
            .dot_cols = kernel.dot_cols,
            .tile_cols = kernel.cols,
            .blocks = &blocks<T>()};
}

enum class Route : char { panels, blocks, transposed, columns, dots };
inline constexpr const char* route_names[] = {"panels", "blocks", "transposed", "columns", "dots"};
inline constexpr int route_count = std::size(route_names);

struct Plan {
    Route route;
    bool pack_a = false, pack_b = false;
    bool prefetch = false;
    bool downwards = false;  // whether tiles go down a strip of columns, rather than along a panel of rows
    Index mr, nr, kc, mc, nc;
    Index depth_chunks = 1;  // k is cut into this many parts, whose products are added at the end
    Index cycles = 0;        // on one thread
};

Plan plan_for(const Shape& shape);

// For tests and measurements. Empty if the route does not apply.
std::optional<Plan> plan_for(const Shape& shape, Route route, const Rates& rates);

// For when no workspace can be had.
Plan plan_on_stack(const Shape& shape);

template <class T>
void execute(const Product<T>& product, const Plan& plan);

// Threads own a grid of blocks of C.
struct Grid {
    Index rows, cols;
};

Grid grid_for(Index m, Index n, const Plan& plan, Index threads);

}  // namespace hpc::level3
