// The routes for small and skinny products. None of them allocates or locks.
#pragma once

#include <bit>

#include "src/level3/plan.hpp"
#include "src/level3/tiles.hpp"

namespace hpc::level3 {

// The part of a product that one thread computes.
struct Cell {
    Range rows, cols, depth;
};

template <class T>
[[gnu::always_inline]] inline void multiply_panel(const Product<T>& p, const Plan& plan, Tiles<T>& tiles,
                                                  const Panels<T>& a, const Panels<T>& b, Range rows, Range cols,
                                                  const char* next_panel) {
    const ProductKernels<T>& kernel = kernels<T>().products;
    const bool b_is_packed = plan.pack_b || p.b.form == Form::packed;
    const Index widest = b_is_packed ? plan.nr : kernel.cols[kernel.vectors_for(rows.size()) - 1];
    // Each of the first tiles fetches one cache line from every column of the next panel.
    Index lines_left = next_panel != nullptr ? ceil_div(plan.mr * sizeof(T), cache_line) : 0;
    for (Index j = cols.begin; j < cols.end;) {
        const Index width = b_is_packed ? min(cols.end - j, widest) : next_width(cols.end - j, widest);
        const Index count = lines_left <= 0 && tiles.can_repeat() ? alike_tiles(cols.end - j, widest) : 1;
        if (count > 1) tiles.multiply_run(a, b, rows, {j, j + width}, nullptr, count, 0, width);
        else tiles.multiply(a.at(rows.begin), b.at(j), rows, {j, j + width}, lines_left-- > 0 ? next_panel : nullptr);
        next_panel += lines_left > 0 ? cache_line : 0;
        j += count * width;
    }
}

template <class T>
[[gnu::noinline]] void multiply_by_panels(const Product<T>& p, const Plan& plan, const Cell& cell) {
    constexpr Index room = stack_bytes / sizeof(T);
    alignas(cache_line) T buffer[room];
    const Index lanes = kernels<T>().products.lanes;
    const Index a_width = min(plan.mr, round_up(cell.rows.size(), lanes));
    // A shorter first panel aligns the loads of all the others, for one more vector in each column.
    const bool aligns =
        cell.rows.size() >= 24 * lanes && !plan.pack_a && p.a.form == Form::general && p.band.is_whole();
    const Index lead =
        aligns ? Index(std::bit_cast<std::uintptr_t>(&p.a.view(cell.rows.begin, 0)) / sizeof(T)) & (lanes - 1) : 0;
    for (const Range cols : Steps(cell.cols, plan.nc)) {
        for (const Range depth : Steps(cell.depth, plan.kc)) {
            const Panels<T> b =
                plan.pack_b ? pack(p.b, nullptr, cols, depth, plan.nr, buffer + room / 2) : in_place(p.b, depth.begin);
            const Panels<T> source = in_place(p.a, depth.begin);
            const Panels<T> a = plan.pack_a ? packed_at<T>(buffer, {}, depth, a_width) : source;
            Tiles<T> tiles(p, depth, depth.begin == cell.depth.begin, a, b);
            tiles.prefetch_by(source.depth_step * sizeof(T));
            tiles.prefetch_c_from(2 * plan.mr);
            const bool runs_down = cols.size() <= plan.nr && !plan.pack_a && !plan.prefetch && tiles.can_repeat();
            for (Range rows{0, cell.rows.begin}; rows.end < cell.rows.end;) {
                // With one tile to a panel, a single call takes all the panels but the first and the last two.
                if (const Index count = (cell.rows.end - rows.end) / plan.mr - 2;
                    runs_down && count > 1 && rows.end > cell.rows.begin) {
                    tiles.multiply_run(a, b, {rows.end, rows.end + plan.mr}, cols, nullptr, count, plan.mr, 0);
                    rows.end += count * plan.mr;
                }
                const Index left = cell.rows.end - rows.end;
                const Index height = p.a.form == Form::packed ? min(left, plan.mr) : next_height(left, plan.mr, lanes);
                rows = {rows.end, rows.end + height - (rows.end == cell.rows.begin ? lead : 0)};
                if (plan.pack_a) pack(p.a, nullptr, rows, depth, a_width, buffer);
                // Two panels on, or else at the top of the next block of k.
                const Index later = rows.begin + 2 * plan.mr;
                const T* next = !plan.prefetch || source.row_step != 1 ? nullptr
                                : later < cell.rows.end
                                    ? source.at(later)
                                    : source.at(cell.rows.begin + (later - cell.rows.end) / plan.mr * plan.mr) +
                                          depth.size() * source.depth_step;
                multiply_panel(p, plan, tiles, plan.pack_a ? packed_at<T>(buffer, rows, depth, a_width) : source, b,
                               rows, p.band.cols_of(rows).within(cols), reinterpret_cast<const char*>(next));
            }
        }
    }
}

// An operand of a dot tile, with its rows contiguous: in place, or else transposed into the buffer.
template <class T>
View<const T> along_depth(const Operand<T>& operand, Range rows, Range depth, T* buffer) {
    if (buffer == nullptr) return operand.view.from(0, depth.begin);
    const Index step = round_up(depth.size(), cache_line / sizeof(T));
    kernels<T>().products.pack(depth.size(), rows.size(), operand.view.from(rows.begin, depth.begin).transposed(),
                               buffer, step, 0);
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
        const TileArgs<T> args{
            depth.size(),  a.row_step,   1, b.row_step, p.ldc, p.alpha, depth.begin == cell.depth.begin ? p.beta : T(1),
            p.a.conjugate, p.b.conjugate};
        const auto tile = [&](Range rows, Range cols) {
            // Each tile of a row fetches two rows of A for the next.
            const Index ahead = rows.end + (cols.begin - cell.cols.begin) / plan.nr * 2;
            const bool fetches = plan.prefetch && p.m >= p.n && ahead < min(rows.end + plan.mr, cell.rows.end);
            kernel.dot[rows.size() - 1][cols.size() - 1](args, &a(rows.begin, 0), &b(cols.begin, 0),
                                                         p.c + rows.begin + cols.begin * p.ldc, rows.size(),
                                                         fetches ? &a(ahead, 0) : nullptr);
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

// The panels route on the transposed product, with a block of C at a time transposed on the stack.
template <class T>
[[gnu::noinline]] void multiply_transposed(const Product<T>& p, const Plan& plan, const Cell& cell) {
    constexpr Index room = stack_bytes / 4 / sizeof(T);
    const ProductKernels<T>& kernel = kernels<T>().products;
    alignas(cache_line) T block[room];
    const Index step =
        min(round_up(cell.cols.size(), kernel.lanes), room / min(cell.rows.size(), 8) & -Index{kernel.lanes});
    for (const Range cols : Steps(cell.cols, step)) {
        for (const Range rows : Steps(cell.rows, room / step)) {
            T* const c = p.c + rows.begin + cols.begin * p.ldc;
            if (!(p.beta == T(0))) kernel.pack(cols.size(), rows.size(), {c, p.ldc, 1}, block, step, 0);
            multiply_by_panels<T>({cols.size(), rows.size(), p.k, p.alpha, p.b.from(cols.begin, 0),
                                   p.a.from(rows.begin, 0), p.beta, block, step},
                                  plan, {{0, cols.size()}, {0, rows.size()}, cell.depth});
            kernel.pack(rows.size(), cols.size(), {block, step, 1}, c, p.ldc, 0);
        }
    }
}

}  // namespace hpc::level3
