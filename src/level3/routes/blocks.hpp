// For large products: Goto's five loops. A block of A is packed into L2, and slivers of B pass through L1, from a
// packed panel or in place.
#pragma once

#include "src/level3/block_loops.hpp"
#include "src/level3/routes/prices.hpp"

namespace hpc::level3 {

struct BlocksRoute {
    static bool applies(const Shape& s) { return s.has_sums || s.footprint > dispatch.caches.level1; }

    static Plan plan(const Shape& s) {
        Plan plan = usual_plan(Route::blocks, s);
        if (s.has_sums) {
            // Each pass over k updates several blocks of C, so there are half as many passes.
            plan.kc *= 2;
            plan.mc = round_up(plan.mc / 2, plan.mr);
            plan.nc = round_up(plan.nc / 2, plan.nr);
        }
        // A sliver of a transposed B has a cache line for each step of k, which must last in L1 until the next sliver.
        const bool is_across_rows = s.b.is_general() && s.b.depth_step > cache_line;
        const Index depth_across_rows = clamp(dispatch.caches.level1 / cache_line / 5, 1, plan.kc);
        const Costs& costs = dispatch.tuning.costs;
        const bool conflicts = is_across_rows && has_conflict_misses(s.b.depth_step, min(s.k, depth_across_rows) + 1);
        const bool repays_packing =
            conflicts ? s.m > 7 * plan.mr : s.m > (is_across_rows ? min(costs.pack_b_rows, 256) : costs.pack_b_rows);
        plan.pack_a = s.a.form != Form::prepacked;
        plan.pack_b = s.b.form != Form::prepacked && (s.b.is_mirrored() || s.has_sums || repays_packing);
        plan.prefetch = !s.is_shallow() || s.has_sums || s.footprint > costs.near_bytes;
        // The block of A keeps its area: a short A may be deep, and a shallow one tall.
        constexpr Index most_deepening = 8;  // by then the passes over C cost nothing
        const Index area = plan.mc * plan.kc;
        const Index deepest = plan.pack_b ? plan.kc
                              : is_across_rows
                                  ? depth_across_rows
                                  : clamp(area / round_up(s.m, plan.mr), plan.kc, most_deepening * plan.kc);
        plan.kc = even_step(s.k, deepest, 4);
        plan.mc = max(1, area / (plan.kc * plan.mr)) * plan.mr;
        return plan;
    }

    static float work(const Shape& s, const Plan& plan, const Prices& price) {
        const float passes = count_of(s.k, plan.kc), sweeps = plan.pack_b ? count_of(s.n, plan.nc) : 1;
        const float blocks = count_of(s.m, plan.mc), slivers = count_of(s.n, plan.nr);
        const float set_up =
            (2 + sweeps * passes * blocks) * price.cpu.block + blocks * passes * slivers * price.cpu.panel;
        const float a = plan.pack_a ? sweeps * price.pack(s.a, s.m, plan.mr, plan.kc) : 0;
        const float b = plan.pack_b ? price.pack(s.b, s.n, plan.nr, plan.kc)
                                    : price.conflicts(s.b, plan, count_of(s.m, plan.mr) * slivers, plan.nr);
        // Threads share small blocks less well than they do panels, and the choice may not depend on their number.
        const float handicap = s.footprint <= dispatch.caches.level2 ? 1.05F : 1;
        return handicap * price.tiles(s.m, s.n, plan) + price.diagonal(plan) + set_up + a + b +
               passes * price.unaligned(s.c_step, float(s.vectors_for(s.m)) * price.n);
    }

    static float traffic(const Shape& s, const Plan& plan, const Prices& price) {
        const float passes = count_of(s.k, plan.kc), blocks = count_of(s.m, plan.mc);
        const float height = price.m / blocks;
        const float a = plan.pack_a ? price.read_to_pack(s.a, s.m, plan.mc, plan.kc) : 0;
        const float b = plan.pack_b ? price.read_to_pack(s.b, s.n, plan.nc, plan.kc)
                                    : blocks * price.read_b(price.operands, plan, Index(height));
        const Runs columns_of_c{height, price.n * blocks, s.c_step, float(plan.kc) * price.parts};
        float c = price.read(price.operands, columns_of_c);
        if (passes > 1)
            c += (passes - 1) * price.read(price.home_of(s.bytes_of(s.m * s.n + (s.m + s.n) * plan.kc)), columns_of_c);
        return a + b + c;
    }

    template <class T>
    static void run(const Product<T>& p, const Plan& plan, const Cell& cell) {
        multiply_by_blocks(p, plan, cell);
    }
};

}  // namespace hpc::level3
