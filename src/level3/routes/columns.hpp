// For a k of a few, where the stores to C dominate. This is a rank update, a column of C at a time, with no tiles. A
// transposed A is copied to the stack.
#pragma once

#include "src/level3/routes/prices.hpp"

namespace hpc::level3 {

struct ColumnsRoute {
    static bool applies(const Shape& s) { return s.k <= max_shallow_depth && s.is_plain() && !s.has_complex_beta; }

    // These rows of A stay in L1 while C passes through.
    static Plan plan(const Shape& s) {
        Plan plan = usual_plan(Route::columns, s);
        const Index room = s.elements_in(stack_bytes * 3 / 4);
        const Index line = s.elements_in(cache_line);
        plan.pack_a = !s.a.has_contiguous_columns;
        plan.kc = s.k;
        plan.mc = ((s.m * s.k <= room ? s.m : even_step(s.m, room / s.k)) + line - 1) & -line;
        return plan;
    }

    static float work(const Shape& s, const Plan& plan, const Prices& price) {
        const float vectors = float(s.vectors_for(s.m)) * price.n;
        const float products = price.k * price.parts;
        const float each_column = price.cpu.tile + products * price.parts * price.cpu.pack / 2 + price.masked(s.m);
        const float a = plan.pack_a ? price.pack(s.a, s.m, plan.mc, s.k) : 0;
        return vectors * (products * price.cpu.multiply_add + price.cpu.update) +
               count_of(s.m, plan.mc) * price.n * each_column + a +
               price.unaligned(s.c_step | (plan.pack_a ? 0 : s.a.depth_step), vectors * price.k);
    }

    static float traffic(const Shape& s, const Plan& plan, const Prices& price) {
        const float blocks = count_of(s.m, plan.mc);
        const Home later_a = price.home_of(s.bytes_of(min(s.m, plan.mc) * (s.k + 2)));
        return price.read_to_pack(s.a, s.m, plan.mc, s.k) +
               price.n * price.read(later_a, {price.m * price.k, 1, 0, 0}) +
               price.read(price.operands, {price.m / blocks, price.n * blocks, s.c_step, price.k * price.parts});
    }

    template <class T>
    [[gnu::noinline]] static void run(const Product<T>& p, const Plan& plan, const Cell& cell) {
        alignas(cache_line) T buffer[stack_bytes / sizeof(T)];
        TileArgs<T> args = tile_args(p, plan.pack_a ? plan.mc : p.a.matrix.col_step);
        args.c_ahead = plan.prefetch ? p.c.col_step : 0;
        for (const Range rows : Steps(cell.rows, plan.mc)) {
            const Range cols = p.band.cols_of(rows).within(cell.cols);
            if (cols.empty()) continue;
            const View<const T> a = p.a.matrix.from(rows.begin, 0);
            if (plan.pack_a) copy_to_panels<T>(rows.size(), p.k(), a, buffer, plan.mc, 0);
            kernels<T>().columns.shallow_product[p.k() - 1](
                args, plan.pack_a ? buffer : a.data, &p.b.matrix(cols.begin, 0), p.c_at(rows.begin, cols.begin),
                rows.size(), cols.size(), p.band.from(rows.begin, cols.begin));
        }
    }
};

}  // namespace hpc::level3
