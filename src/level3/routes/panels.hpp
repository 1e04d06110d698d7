// For small products, and those with few columns or a short k. A panel of A stays in L1 while it is multiplied by all
// of B. Operands are read in place, except that a transposed panel of A or a symmetric operand is packed on the stack.
#pragma once

#include "src/level3/panel_loops.hpp"
#include "src/level3/routes/prices.hpp"

namespace hpc::level3 {

// A large operand with contiguous columns is streamed: read in place from top to bottom, only so many columns at a
// time.
inline void stream(const Shape& s, Index rows, Index cols, Plan& plan) {
    constexpr Index least_panels = 5, least_depth = 48, long_column_bytes = 6 * page_bytes;
    const Costs& costs = dispatch.tuning.costs;
    const bool waits_for_memory = cols <= plan.nr && s.bytes_of(rows) >= page_bytes && s.footprint > costs.near_bytes;
    if (rows >= least_panels * plan.mr && s.bytes_of(rows) <= long_column_bytes && !waits_for_memory) {
        plan.kc = max(costs.streams, 64);  // the hardware hardly gets going on these, so they are prefetched
        return;
    }
    plan.prefetch = plan.prefetch && cols > plan.nr;  // a single tile has no loads to spare
    // A block of very short columns should stay in L1.
    if (rows < least_panels * plan.mr)
        plan.kc = min(max(s.elements_in(dispatch.caches.level1 * 3 / 4) / (rows + cols), least_depth), plan.kc);
    else plan.kc = cols > plan.nr ? costs.streams : costs.bare_streams;
}

struct PanelsRoute {
    static bool applies(const Shape& s) { return !s.has_sums; }

    static Plan plan(const Shape& s) {
        Plan plan = usual_plan(Route::panels, s);
        const Costs& costs = dispatch.tuning.costs;
        const bool is_in_place = s.is_plain() && s.a.has_contiguous_columns;
        // With a short k, a panel has too little work to repay its set-up. But that walk prefetches nothing.
        plan.downwards = is_in_place && !s.is_triangle && s.is_shallow() && s.m >= 6 * plan.mr &&
                         (s.k <= costs.bare_streams || s.bytes_of(s.m * s.k) <= costs.near_bytes);
        const bool is_large = s.bytes_of(s.m * s.k) > dispatch.caches.level2 ||
                              (s.b.has_contiguous_columns && s.b.depth_step > cache_line && s.k > plan.kc / 2);
        if (plan.downwards) {
            plan.prefetch = false;
        } else if (is_in_place && is_large) {
            stream(s, s.m, s.n, plan);
        } else {
            pack_on_stack(s, plan);
        }
        plan.kc = even_step(s.k, plan.kc);
        // Later panels should find these columns of B and C in L2.
        const bool is_wide = s.bytes_of(s.n * (s.m + plan.kc)) > dispatch.caches.level2 && !plan.pack_b;
        if (is_wide && (s.is_shallow() || s.bytes_of(s.m) <= max(s.bytes_of(plan.mr), 3 * cache_line))) {
            plan.prefetch = false;
            plan.nc = round_up(max(s.elements_in(dispatch.caches.level2 / 4) / (s.m + plan.kc), 8 * plan.nr), plan.nr);
        }
        return plan;
    }

    static float work(const Shape& s, const Plan& plan, const Prices& price) {
        const float passes = count_of(s.k, plan.kc), sweeps = count_of(s.n, plan.nc);
        const float panels = count_of(s.m, plan.mr), col_tiles = count_of(s.n, plan.nr);
        const auto vectors = float(s.vectors_for(s.m));
        const bool repeats_down =
            plan.downwards || (s.n <= plan.nr && !plan.pack_a && !plan.prefetch && s.m > 4 * plan.mr);
        const float calls = panels * (plan.pack_a ? 2.0F : repeats_down ? 0.0F : 1.0F);
        const float a = plan.pack_a ? sweeps * price.pack(s.a, s.m, plan.mr, plan.kc)
                                    : price.conflicts(s.a, plan, panels * col_tiles, min(s.m, plan.mr)) +
                                          price.unaligned(s.a.depth_step, vectors * price.k * col_tiles);
        const float b = plan.pack_b ? price.pack(s.b, s.n, plan.nr, plan.kc)
                                    : price.conflicts(s.b, plan, panels * col_tiles, plan.nr);
        return price.tiles(s.m, s.n, plan) + price.diagonal(plan) +
               sweeps * passes * (price.cpu.block + calls * price.cpu.panel) + a + b +
               passes * price.unaligned(s.c_step, vectors * price.n);
    }

    static float traffic(const Shape& s, const Plan& plan, const Prices& price) {
        const Index width = min(s.n, plan.nc);
        const float passes = count_of(s.k, plan.kc), panels = count_of(s.m, plan.mr);
        const Runs columns_of_a{price.m, price.k, s.a.is_general() ? s.a.depth_step : s.bytes_of(s.m),
                                float(width) * price.parts};
        const Walk over_a{.piece = plan.mr,
                          .together = s.a.is_general() ? plan.kc : 1,
                          .is_prefetched = plan.prefetch || plan.kc <= dispatch.tuning.costs.bare_streams};
        const float a = plan.pack_a ? price.read_to_pack(s.a, s.m, plan.mr, plan.kc)
                                    : price.read(price.operands, columns_of_a, over_a);

        float b = price.read_b(price.operands, plan, min(s.m, plan.mr));
        if (panels > 1)
            b += (panels - 1) * price.read_b(price.home_of(s.bytes_of(plan.kc * (width + plan.mr))), plan, plan.mr);

        // With few columns, the hardware still follows each when the walk comes back to it.
        const float heights = plan.downwards && s.n > dispatch.tuning.costs.streams
                                  ? count_of(s.m, rows_in_level1(s.bytes_of(s.k), plan.mr))
                                  : 1;
        const Runs columns_of_c{price.m / heights, price.n * heights, s.c_step, float(plan.kc) * price.parts};
        // Even a walk downwards takes its first and last panels across.
        const bool is_mostly_down = plan.downwards && s.m >= 16 * plan.mr;
        const Walk over_c{
            .piece = plan.mr, .together = is_mostly_down ? min(s.n, plan.nr) : width, .is_prefetched = false};
        float c = price.read(price.operands, columns_of_c, over_c);
        if (passes > 1)
            c += (passes - 1) *
                 price.read(price.home_of(s.bytes_of(s.m * width + (s.m + width) * plan.kc)), columns_of_c, over_c);
        return count_of(s.n, plan.nc) * a + b + c;
    }

    template <class T>
    static void run(const Product<T>& p, const Plan& plan, const Cell& cell) {
        multiply_by_panels(p, plan, cell);
    }

private:
    // A panel that would suffer conflict misses is packed too, if enough tiles read it.
    static void pack_on_stack(const Shape& s, Plan& plan) {
        const bool conflicts = s.n >= 4 * plan.nr && has_conflict_misses(s.a.depth_step, min(s.k, plan.kc));
        plan.pack_a = s.a.form != Form::prepacked && (!s.a.has_contiguous_columns || conflicts);
        plan.pack_b = s.b.is_mirrored();
        const Index room = s.elements_in(stack_bytes);
        if (plan.pack_b) {
            plan.kc = min(plan.kc, room / 2 / max(plan.mr, 4 * plan.nr));
            plan.nc = room / 2 / min(plan.kc, s.k) / plan.nr * plan.nr;
        } else if (const Index height = min(plan.mr, s.vectors_for(s.m) * s.lanes);
                   plan.pack_a && plan.kc * height > room) {
            plan.kc = room / height;
        }
    }
};

}  // namespace hpc::level3
