// For a C with too few rows to fill the vectors. This computes C' = B' A' by panels, a block of C' at a time on the
// stack.
#pragma once

#include "src/level3/routes/panels.hpp"

namespace hpc::level3 {

struct TransposedRoute {
    static constexpr Index block_bytes = stack_bytes / 4;

    static bool applies(const Shape& s) {
        return s.is_plain() && !s.is_triangle && s.b.has_contiguous_columns && s.m <= short_side && s.n > s.m;
    }

    static Plan plan(const Shape& s) {
        Plan plan = usual_plan(Route::transposed, s);
        if (plan.prefetch) stream(s, s.n, s.m, plan);
        plan.kc = even_step(s.k, plan.kc);
        return plan;
    }

    // The columns of C in one block.
    static Index width_for(const Shape& s) {
        const Index room = s.elements_in(block_bytes);
        return s.n * s.m <= room ? s.n : min(s.n, room / min(s.m, max_tile_cols));
    }

    static float work(const Shape& s, const Plan& plan, const Prices& price) {
        const Index width = width_for(s);
        const float passes = count_of(s.k, plan.kc), panels = count_of(s.n, plan.mr),
                    row_tiles = count_of(s.m, plan.nr);
        const float groups = count_of(s.m * width, s.elements_in(block_bytes));  // of rows
        const float set_up = count_of(s.n, width) * groups * ((passes + 1) * price.cpu.block + 2 * price.cpu.panel) +
                             (s.m > plan.nr || plan.prefetch ? panels * groups * passes * price.cpu.panel : 0);
        return price.tiles(s.n, s.m, plan) + set_up + price.transpose(s.n, s.m) + price.transpose(s.m, s.n) +
               price.conflicts(s.b, plan, panels * row_tiles, plan.mr) +
               price.unaligned(s.b.depth_step, float(s.vectors_for(s.n)) * price.k * row_tiles);
    }

    static float traffic(const Shape& s, const Plan& plan, const Prices& price) {
        const Index width = width_for(s);
        const float blocks = count_of(s.n, width), groups = count_of(s.m * width, s.elements_in(block_bytes));
        const Runs rows_of_b{price.n / blocks, price.k * blocks, s.b.depth_step, price.m * price.parts};
        const Walk over_b{.piece = plan.mr,
                          .together = plan.kc,
                          .is_prefetched = plan.prefetch || plan.kc <= dispatch.tuning.costs.bare_streams};
        float b = price.read(price.operands, rows_of_b, over_b);
        if (groups > 1) b += (groups - 1) * price.read(price.home_of(s.bytes_of(width * s.k)), rows_of_b, over_b);
        return b + price.read(price.operands, {price.m, price.n, s.c_step, 0});
    }

    template <class T>
    [[gnu::noinline]] static void run(const Product<T>& p, const Plan& plan, const Cell& cell) {
        constexpr Index room = block_bytes / sizeof(T);
        const ProductKernels<T>& kernel = kernels<T>().products;
        alignas(cache_line) T buffer[room];
        const Index step = min(round_up(cell.cols.size(), kernel.lanes),
                               room / min(cell.rows.size(), max_tile_cols) & -Index{kernel.lanes});
        for (const Range cols : Steps(cell.cols, step)) {
            for (const Range rows : Steps(cell.rows, room / step)) {
                const Product<T> part = p.block(rows, cols, cell.depth);
                const Matrix<T> block = column_major(buffer, cols.size(), rows.size(), step);
                if (!(p.beta == T(0))) copy_block<T>(part.c.transposed(), block);
                const Product<T> transposed{p.alpha, part.b, part.a, p.beta, block};
                multiply_by_panels(transposed, plan, transposed.whole());
                copy_block<T>(block.transposed(), part.c);
            }
        }
    }
};

}  // namespace hpc::level3
