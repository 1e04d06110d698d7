// The two routes for small and skinny products. Neither allocates or locks.
#pragma once

#include "src/level3/plan.hpp"
#include "src/level3/tiles.hpp"

namespace hpc::level3 {

// The part of a product that one thread computes.
struct Cell {
    Range rows, cols, depth;
};

// The height of the next panel of A. A panel of one vector has too few sums to keep the pipes full, so the one before
// it gives up a vector.
template <class T>
Index panel_height(const Product<T>& p, const Plan& plan, Index rows_left) {
    const Index lanes = kernels<T>().products.lanes;
    if (rows_left <= plan.mr) return rows_left;
    const bool leaves_one = rows_left <= plan.mr + lanes && plan.mr > 2 * lanes && p.a.form != Form::packed;
    return leaves_one ? plan.mr - lanes : plan.mr;
}

template <class T>
[[gnu::always_inline]] inline void multiply_panel(const Product<T>& p, const Plan& plan, Tiles<T>& tiles, const T* a,
                                                  const Panels<T>& b, Range rows, Range cols, const char* next_panel) {
    const ProductKernels<T>& kernel = kernels<T>().products;
    const bool b_is_packed = plan.pack_b || p.b.form == Form::packed;
    const Index widest = b_is_packed ? plan.nr : kernel.cols[kernel.vectors_for(rows.size()) - 1];
    // Each of the first tiles fetches one cache line from every column of the next panel.
    Index lines_left = next_panel != nullptr ? ceil_div(plan.mr * sizeof(T), cache_line) : 0;
    for (Index j = cols.begin; j < cols.end;) {
        const Index left = cols.end - j;
        const Index width = left <= widest ? left : left < 2 * widest && !b_is_packed ? (left + 1) / 2 : widest;
        tiles.multiply(a, b.at(j), rows, {j, j + width}, lines_left-- > 0 ? next_panel : nullptr);
        next_panel += lines_left > 0 ? cache_line : 0;
        j += width;
    }
}

template <class T>
void multiply_by_panels(const Product<T>& p, const Plan& plan, const Cell& cell) {
    constexpr Index room = stack_bytes / sizeof(T);
    alignas(cache_line) T buffer[room];
    const Index a_width = min(plan.mr, round_up(cell.rows.size(), kernels<T>().products.lanes));
    for (const Range cols : Steps(cell.cols, plan.nc)) {
        for (const Range depth : Steps(cell.depth, plan.kc)) {
            const Panels<T> b =
                plan.pack_b ? pack(p.b, nullptr, cols, depth, plan.nr, buffer + room / 2) : in_place(p.b, depth.begin);
            const Panels<T> source = in_place(p.a, depth.begin);
            const Panels<T> a = plan.pack_a ? packed_at<T>(buffer, {}, depth, a_width) : source;
            Tiles<T> tiles(p, depth, depth.begin == cell.depth.begin, a, b);
            tiles.prefetch_by(source.depth_step * sizeof(T));
            for (Range rows{0, cell.rows.begin}; rows.end < cell.rows.end;) {
                rows = {rows.end, rows.end + panel_height(p, plan, cell.rows.end - rows.end)};
                if (plan.pack_a) pack(p.a, nullptr, rows, depth, a_width, buffer);
                const T* next = !plan.prefetch || source.row_step != 1 ? nullptr
                                : rows.end < cell.rows.end
                                    ? source.at(rows.end + 0)
                                    : source.at(cell.rows.begin) + depth.size() * source.depth_step;
                multiply_panel(p, plan, tiles, plan.pack_a ? buffer : a.at(rows.begin), b, rows, cols,
                               reinterpret_cast<const char*>(next));
            }
        }
    }
}

// The narrower operand stays in the cache while the other passes once.
template <class T>
void multiply_by_dots(const Product<T>& p, const Plan& plan, const Cell& cell) {
    const ProductKernels<T>& kernel = kernels<T>().products;
    for (const Range depth : Steps(cell.depth, plan.kc)) {
        const TileArgs<T> args{depth.size(),
                               p.a.view.row_step,
                               1,
                               p.b.view.row_step,
                               p.ldc,
                               p.alpha,
                               depth.begin == cell.depth.begin ? p.beta : T(1),
                               p.a.conjugate,
                               p.b.conjugate};
        const auto tile = [&](Range rows, Range cols) {
            kernel.dot[rows.size() - 1][cols.size() - 1](args, &p.a.view(rows.begin, depth.begin),
                                                         &p.b.view(cols.begin, depth.begin),
                                                         p.c + rows.begin + cols.begin * p.ldc, rows.size(), nullptr);
        };
        if (p.m >= p.n) {
            for (const Range rows : Steps(cell.rows, plan.mr))
                for (const Range cols : Steps(cell.cols, plan.nr)) tile(rows, cols);
        } else {
            for (const Range cols : Steps(cell.cols, plan.nr))
                for (const Range rows : Steps(cell.rows, plan.mr)) tile(rows, cols);
        }
    }
}

}  // namespace hpc::level3
