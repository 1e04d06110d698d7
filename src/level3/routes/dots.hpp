// For a short side and a long k. Vectors run along k, so no lanes are wasted, but each element of C costs a horizontal
// sum. An operand that is not contiguous along k is transposed on the stack.
#pragma once

#include "src/level3/routes/prices.hpp"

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

struct DotsRoute {
    static bool applies(const Shape& s) {
        return s.k > max_shallow_depth && min(s.m, s.n) <= short_side && s.is_plain() && !s.is_triangle &&
               (s.a.has_contiguous_rows || s.m <= short_side) && (s.b.has_contiguous_rows || s.n <= short_side);
    }

    // The narrower operand stays in the cache while the other passes once.
    static Plan plan(const Shape& s) {
        Plan plan = usual_plan(Route::dots, s);
        plan.pack_a = !s.a.has_contiguous_rows;
        plan.pack_b = !s.b.has_contiguous_rows;
        plan.mr = s.m <= short_side ? even_step(s.m, s.dot_rows) : s.dot_rows;
        plan.nr = s.n <= short_side ? even_step(s.n, s.dot_cols) : s.dot_cols;
        const auto packed_rows = int(max(plan.pack_a ? s.m : 0, plan.pack_b ? s.n : 0));
        // A lone packed operand may take the whole buffer, if that leaves room in L1 for the other to pass.
        constexpr Index half = stack_bytes / 2;
        const Index room = plan.pack_a && plan.pack_b ? half : clamp(dispatch.caches.level1 - half, half, stack_bytes);
        const Index row_bytes = packed_rows > 0 ? int(room) / packed_rows
                                                : max(page_bytes, int(dispatch.caches.level2 / 4) / int(min(s.m, s.n)));
        plan.kc = even_step(s.k, s.elements_in(row_bytes) & -16, 16);
        // A small tile has no loads to spare, and the hardware follows long rows unless they come from memory.
        if (s.dot_rows < 4 && s.bytes_of(plan.kc) >= page_bytes)
            plan.prefetch = s.footprint / 2 > dispatch.tuning.costs.near_bytes;
        return plan;
    }

    static float work(const Shape& s, const Plan& plan, const Prices& price) {
        const float passes = count_of(s.k, plan.kc), row_tiles = count_of(s.m, plan.mr),
                    col_tiles = count_of(s.n, plan.nr);
        const float steps = passes * float(s.vectors_for(plan.kc));
        const float sums = price.m * price.n * price.parts;
        const auto operand = [&](const Storage& x, Index rows, float readings) {
            return x.has_contiguous_rows ? price.unaligned(x.row_step, steps * float(rows) * readings)
                                         : passes * (price.transpose(plan.kc, rows) + price.cpu.panel);
        };
        return steps * price.steps(sums, price.m * col_tiles + price.n * row_tiles, row_tiles * col_tiles) +
               passes * (sums * price.cpu.fold + row_tiles * col_tiles * price.cpu.panel / 2) +
               operand(s.a, s.m, col_tiles) + operand(s.b, s.n, row_tiles);
    }

    static float traffic(const Shape& s, const Plan& plan, const Prices& price) {
        const float cycles_per_line = float(cache_line) / float(2 * s.bytes_of(s.lanes));  // of one multiply-add on it
        const auto operand = [&](const Storage& x, Index rows, Index others, Index tile) {
            if (!x.has_contiguous_rows) return price.read(price.operands, {float(rows), price.k, x.depth_step, 0});
            const Home again = price.home_of(s.bytes_of(((rows <= others ? rows : 0) + plan.mr + plan.nr) * plan.kc));
            return price.read(price.operands, {float(plan.kc), float(rows) * count_of(s.k, plan.kc), x.row_step,
                                               float(min(others, plan.nr)) * cycles_per_line}) +
                   (count_of(others, tile) - 1) * price.read(again, {float(rows) * price.k, 1, 0, 2});
        };
        return operand(s.a, s.m, s.n, plan.nr) + operand(s.b, s.n, s.m, plan.mr) +
               price.read(price.operands, {price.m, price.n, s.c_step, float(plan.kc) * price.parts});
    }

    template <class T>
    [[gnu::noinline]] static void run(const Product<T>& p, const Plan& plan, const Cell& cell) {
        const ProductKernels<T>& kernel = kernels<T>().products;
        constexpr Index room = stack_bytes / sizeof(T);
        alignas(cache_line) T buffer[room];
        T* const buffer_of_b = buffer + (plan.pack_a ? room / 2 : 0);
        for (const Range depth : Steps(cell.depth, plan.kc)) {
            const View<const T> a = along_depth(p.a, cell.rows, depth, plan.pack_a ? buffer : nullptr);
            const View<const T> b = along_depth(p.b, cell.cols, depth, plan.pack_b ? buffer_of_b : nullptr);
            TileArgs<T> args = tile_args(p, a.row_step);
            args.k = depth.size();
            args.b_row_step = 1;
            args.b_col_step = b.row_step;
            if (depth.begin != cell.depth.begin) args.beta = 1;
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
};

}  // namespace hpc::level3
