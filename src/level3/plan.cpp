#include "src/level3/plan.hpp"

#include "src/level3/routes/routes.hpp"
#include "src/runtime/pool.hpp"
#include "src/runtime/workspace.hpp"

namespace hpc::level3 {
namespace {

// Takes the route if it applies and is cheaper than `best`.
HPC_INLINE bool offer(Route route, const Shape& s, const Prices& prices, Plan& best) {
    return with_route(route, [&]<class Each>(Each) {
        if (!Each::applies(s)) return false;
        const Plan plan = Each::plan(s);
        const auto cycles_for = [&](float cost) { return Index(std::min(s.is_triangle ? cost / 2 : cost, 0x1p56F)); };
        const float work = Each::work(s, plan, prices);
        if (cycles_for(work) >= best.cycles) return false;
        const Index cycles =
            cycles_for(work + (s.footprint > dispatch.caches.level1 ? Each::traffic(s, plan, prices) : 0));
        if (cycles >= best.cycles) return false;
        best = plan;
        best.cycles = cycles;
        return true;
    });
}

Plan no_plan() {
    Plan plan{};
    plan.cycles = std::numeric_limits<Index>::max();
    return plan;
}

// A small C gives too few tiles to share, so a long k is split too, if that repays adding up the partial products.
Index depth_chunks(const Shape& s, Index cycles) {
    constexpr Index depth_to_repay_a_sum = 256;
    constexpr Index depth_per_side = 8;  // with less, blocks of C give the threads enough to do
    const Index least_depth = max(depth_to_repay_a_sum, depth_per_side * max(s.m, s.n));
    if (!worth_threads(cycles) || s.k < 2 * least_depth || s.has_sums) return 1;
    return fixed_chunks(cycles, clamp(partial_sum_bytes / s.bytes_of(s.m * s.n), 1, s.k / least_depth));
}

}  // namespace

[[gnu::flatten]] Plan plan_for(const Shape& shape) {
    if (const int wanted = dispatch.crossovers.preferred_route; wanted >= 0) [[unlikely]]
        if (const std::optional<Plan> plan = plan_for(shape, Route(wanted), dispatch.tuning.rates)) return *plan;
    const Prices prices(shape, dispatch.tuning.rates);
    Plan best = no_plan();
#pragma GCC unroll 8
    for (int route = 0; route < route_count; ++route) offer(Route(route), shape, prices, best);
    best.depth_chunks = depth_chunks(shape, best.cycles);
    return best;
}

[[gnu::noinline]] std::optional<Plan> plan_for(const Shape& shape, Route route, const Rates& rates) {
    Plan plan = no_plan();
    if (!offer(route, shape, Prices(shape, rates), plan)) return {};
    plan.depth_chunks = depth_chunks(shape, plan.cycles);
    return plan;
}

Plan plan_on_stack(const Shape& shape) { return PanelsRoute::plan(shape); }

// Each thread reads its rows of A and its columns of B, so the squarest blocks read least. Columns win a near tie,
// because their threads share packed A and write no cache line in common.
Grid grid_for(Index m, Index n, const Plan& plan, Index threads) {
    // Reading an element of A or of B, in multiply-adds.
    constexpr Index row_cost = 8;
    constexpr Index column_cost = 12;
    // Where two threads meet in a column of C, their prefetchers take each other's lines.
    constexpr Index seam_cost = 32;
    const Index row_tiles = ceil_div(m, plan.mr);
    const Index col_tiles = ceil_div(n, plan.nr);
    Grid best{1, 1};
    Index least = -1;
    for (Index rows = 1; rows <= min(threads, row_tiles); ++rows) {
        const Index cols = min(threads / rows, col_tiles);
        const Index height = ceil_div(m, rows);
        const Index width = ceil_div(col_tiles, cols) * plan.nr;
        const Index cost = height * width + row_cost * height + (column_cost + (rows > 1 ? seam_cost : 0)) * width;
        if (least >= 0 && cost >= least) continue;
        least = cost;
        best = {rows, cols};
    }
    return best;
}

}  // namespace hpc::level3
