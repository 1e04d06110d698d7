// The route with vectors along k. It uses the stack, and never allocates or locks.
#pragma once

#include "src/level3/packing.hpp"
#include "src/level3/plan.hpp"

namespace hpc::level3 {

// An operand of a dot tile, with its rows contiguous: in place, or else transposed into the buffer.
template <class T>
View<const T> along_depth(const Operand<T>& operand, Range rows, Range depth, T* buffer) {
    if (buffer == nullptr) return operand.matrix.from(0, depth.begin);
    const Index step = round_up(depth.size(), cache_line / sizeof(T));
    copy_to_panels<T>(depth.size(), rows.size(), operand.matrix.from(rows.begin, depth.begin).transposed(), buffer,
                      step, 0);
    return {buffer - rows.begin * step, step, 1};
}

// The narrower operand stays in the cache while the other passes once.
template <class T>
[[gnu::noinline]] void multiply_by_dots(const Product<T>& p, const Plan& plan, const Cell& cell) {
    const ProductKernels<T>& kernel = kernels<T>().products;
    constexpr Index room = stack_bytes / sizeof(T);
    alignas(cache_line) T buffer[room];
    for (const Range depth : Steps(cell.depth, plan.kc)) {
        const View<const T> a = along_depth(p.a, cell.rows, depth, plan.pack_a ? buffer : nullptr);
        const View<const T> b = along_depth(p.b, cell.cols, depth, plan.pack_b ? buffer + room / 2 : nullptr);
        const TileArgs<T> args{depth.size(),
                               a.row_step,
                               1,
                               b.row_step,
                               p.c.col_step,
                               p.alpha,
                               depth.begin == cell.depth.begin ? p.beta : T(1),
                               p.a.conjugate,
                               p.b.conjugate};
        const auto tile = [&](Range rows, Range cols) {
            // Each tile of a row fetches two rows of A for the next.
            const Index ahead = rows.end + (cols.begin - cell.cols.begin) / plan.nr * 2;
            const bool fetches = plan.prefetch && p.m() >= p.n() && ahead < min(rows.end + plan.mr, cell.rows.end);
            kernel.dot[rows.size() - 1][cols.size() - 1](args, &a(rows.begin, 0), &b(cols.begin, 0),
                                                         p.c_at(rows.begin, cols.begin), rows.size(),
                                                         fetches ? &a(ahead, 0) : nullptr);
        };
        if (p.m() >= p.n()) {
            for (const Range rows : Steps(cell.rows, plan.mr))
                for (const Range cols : Steps(cell.cols, plan.nr)) tile(rows, cols);
        } else {
            for (const Range cols : Steps(cell.cols, plan.nr))
                for (const Range rows : Steps(cell.rows, plan.mr)) tile(rows, cols);
        }
    }
}

}  // namespace hpc::level3
