#include "src/level3/plan.hpp"

#include "src/runtime/pool.hpp"
#include "src/runtime/threads.hpp"
#include "src/runtime/workspace.hpp"

namespace hpc::level3 {
namespace {

template <class T>
bool is_mirrored(const Operand<T>& operand) {
    return operand.form == Form::symmetric || operand.form == Form::hermitian;
}

// Tiles read B through any steps, but A only down contiguous columns.
template <class T>
bool must_pack_a(const Product<T>& p) {
    return is_mirrored(p.a) || (p.a.form == Form::general && p.a.view.row_step != 1);
}

template <class T>
Index cycles_for(const Product<T>& p) {
    const Index all = cycles_to_multiply<T>(p.m, p.n, p.k) + cycles_to_read<T>((p.m + p.n) * p.k + p.m * p.n);
    return p.band.is_whole() ? all : all / 2;
}

// A small C gives too few tiles to share, unless k is long enough to repay adding up the partial products.
template <class T>
Index depth_chunks(const Product<T>& p, Index cycles) {
    const Index least_depth = max(256, 8 * max(p.m, p.n));
    if (!worth_threads(cycles) || p.k < 2 * least_depth) return 1;
    return fixed_chunks(cycles, clamp(partial_sum_bytes / (p.m * p.n * Index{sizeof(T)}), 1, p.k / least_depth));
}

template <class T>
bool suits_dots(const Product<T>& p) {
    const bool along_k =
        p.a.form == Form::general && p.b.form == Form::general && p.a.view.col_step == 1 && p.b.view.col_step == 1;
    const Index lanes = kernels<T>().products.lanes;
    // A dot tile ends in a costly fold, which a long k repays. It saves transposing A, which matters for a narrow B.
    return along_k && p.band.is_whole() && p.k >= 12 * lanes && (p.n <= 16 || p.m <= lanes / 2);
}

template <class T>
void take_dots(const Product<T>& p, Plan& plan) {
    const ProductKernels<T>& kernel = kernels<T>().products;
    plan.route = Route::dots;
    plan.mr = kernel.dot_rows;
    plan.nr = kernel.dot_cols;
    const Index narrow = min(p.m, p.n);
    plan.kc = even_step(p.k, max(256, dispatch.caches.level2 / 4 / (narrow * Index{sizeof(T)})), 16);
}

template <class T>
void take_panels(const Product<T>& p, Plan& plan) {
    constexpr Index room = stack_bytes / sizeof(T);
    plan.route = Route::panels;
    plan.pack_b = is_mirrored(p.b);
    // A symmetric B shares the stack with the panel of A.
    Index deepest = plan.kc;
    if (plan.pack_b) {
        deepest = min(deepest, room / 2 / max(plan.mr, 4 * plan.nr));
        plan.nc = room / 2 / min(deepest, p.k) / plan.nr * plan.nr;
    } else if (plan.pack_a) {
        deepest = min(deepest, room / min(plan.mr, round_up(p.m, kernels<T>().products.lanes)));
    }
    plan.kc = even_step(p.k, deepest);
}

template <class T>
void take_blocks(const Product<T>& p, Plan& plan) {
    const Costs& costs = dispatch.tuning.costs;
    const Index block_elements = plan.mc * plan.kc;
    plan.route = Route::blocks;
    plan.pack_a = p.a.form != Form::packed;
    plan.pack_b = p.b.form != Form::packed && (is_mirrored(p.b) || p.sums != nullptr || p.m > costs.pack_b_rows);
    // The block of A keeps its area: a short A may be deep, and a shallow one tall.
    const Index deepest = plan.pack_b ? plan.kc : clamp(block_elements / round_up(p.m, plan.mr), plan.kc, 8 * plan.kc);
    plan.kc = even_step(p.k, deepest, 4);
    plan.mc = max(1, block_elements / plan.kc / plan.mr) * plan.mr;
}

template <class T>
Plan starting_plan(const Product<T>& p) {
    const Blocks& sizes = blocks<T>();
    return {Route::panels, must_pack_a(p), false,    false, sizes.mr,     sizes.nr,
            sizes.kc,      sizes.mc,       sizes.nc, 1,     cycles_for(p)};
}

}  // namespace

template <class T>
Plan plan_for(const Product<T>& p) {
    constexpr Index size = sizeof(T);
    const Costs& costs = dispatch.tuning.costs;
    const Index level2 = dispatch.caches.level2;
    Plan plan = starting_plan(p);
    if (p.sums != nullptr) {
        plan.prefetch = true;
        take_blocks(p, plan);
        return plan;
    }
    const Index footprint = ((p.m + p.n) * p.k + p.m * p.n) * size;
    plan.prefetch = footprint > level2 * 4 / 4;
    plan.depth_chunks = depth_chunks(p, plan.cycles);
    const bool small = footprint <= level2 * 2 / 4 && (!is_mirrored(p.b) || p.k <= 32);
    if (suits_dots(p)) {
        take_dots(p, plan);
    } else if (small) {
        plan.pack_a = plan.pack_a || (p.a.form == Form::general && p.n > 1000);
        take_panels(p, plan);
    } else if (p.n <= costs.pack_a_cols && !is_mirrored(p.b)) {
        // A is read once, from memory: a few of its columns at a time, from top to bottom.
        if (!plan.pack_a && p.a.form == Form::general && p.m > 4 * plan.mr) plan.kc = costs.streams * (p.n > 8 ? 2 : 1);
        take_panels(p, plan);
    } else {
        take_blocks(p, plan);
    }
    return plan;
}

template <class T>
Plan plan_on_stack(const Product<T>& p) {
    Plan plan = starting_plan(p);
    take_panels(p, plan);
    return plan;
}

// Each thread reads its rows of A and its columns of B, so the squarest blocks read least. Columns win a near tie,
// because their threads share packed A and write no cache line in common.
Grid grid_for(Index m, Index n, const Plan& plan, Index threads) {
    const Index row_tiles = ceil_div(m, plan.mr);
    const Index col_tiles = ceil_div(n, plan.nr);
    Grid best{1, 1};
    Index least = -1;
    for (Index rows = 1; rows <= min(threads, row_tiles); ++rows) {
        const Index cols = min(threads / rows, col_tiles);
        const Index height = ceil_div(m, rows);
        const Index width = ceil_div(col_tiles, cols) * plan.nr;
        const Index cost = height * width + 8 * height + 12 * width;
        if (least >= 0 && cost >= least) continue;
        least = cost;
        best = {rows, cols};
    }
    return best;
}

template Plan plan_for(const Product<float>&);
template Plan plan_for(const Product<double>&);
template Plan plan_for(const Product<Complex<float>>&);
template Plan plan_for(const Product<Complex<double>>&);
template Plan plan_on_stack(const Product<float>&);
template Plan plan_on_stack(const Product<double>&);
template Plan plan_on_stack(const Product<Complex<float>>&);
template Plan plan_on_stack(const Product<Complex<double>>&);

}  // namespace hpc::level3
