// The route for a k of a few, where the stores to C are all that counts. It uses the stack, and never allocates or
// locks.
#pragma once

#include "src/level3/multiply.hpp"
#include "src/level3/packing.hpp"
#include "src/level3/plan.hpp"

namespace hpc::level3 {

template <class T>
[[gnu::noinline]] void multiply_by_columns(const Product<T>& p, const Plan& plan, const Cell& cell) {
    alignas(cache_line) T buffer[stack_bytes / sizeof(T)];
    TileArgs<T> args = tile_args(p, plan.pack_a ? plan.mc : p.a.matrix.col_step);
    args.c_ahead = plan.prefetch ? p.c.col_step : 0;
    for (const Range rows : Steps(cell.rows, plan.mc)) {
        const Range cols = p.band.cols_of(rows).within(cell.cols);
        if (cols.empty()) continue;
        const View<const T> a = p.a.matrix.from(rows.begin, 0);
        if (plan.pack_a) copy_to_panels<T>(rows.size(), p.k(), a, buffer, plan.mc, 0);
        kernels<T>().columns.shallow_product[p.k() - 1](args, plan.pack_a ? buffer : a.data, &p.b.matrix(cols.begin, 0),
                                                        p.c_at(rows.begin, cols.begin), rows.size(), cols.size(),
                                                        p.band.from(rows.begin, cols.begin));
    }
}

}  // namespace hpc::level3
