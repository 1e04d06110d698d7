#include "src/level3/plan.hpp"

#include <algorithm>
#include <cmath>

#include "src/level3/packing.hpp"
#include "src/runtime/pool.hpp"
#include "src/runtime/threads.hpp"
#include "src/runtime/workspace.hpp"

namespace hpc::level3 {
namespace {

// Tiles read B through any steps, but A only down contiguous columns.
template <class T>
bool must_pack_a(const Product<T>& p) {
    return p.a.is_mirrored() || (p.a.form == Form::general && p.a.matrix.row_step != 1);
}

// Whether a panel of A would evict itself from the cache. A copy cures that, and pays if enough tiles read it.
template <class T>
bool a_collides(const Product<T>& p) {
    return p.a.form == Form::general &&
           p.a.matrix.col_step * Index{sizeof(T)} % dispatch.tuning.costs.colliding_bytes == 0;
}

template <class T>
bool has_short_tiles() {
    return blocks<T>().mr * Index{sizeof(T)} <= cache_line;
}

template <class T>
Index cycles_for(const Product<T>& p) {
    const Index all =
        cycles_to_multiply<T>(p.m(), p.n(), p.k()) + cycles_to_read<T>((p.m() + p.n()) * p.k() + p.m() * p.n());
    return p.band.is_whole() ? all : all / 2;
}

// A small C gives too few tiles to share, unless k is long enough to repay adding up the partial products.
template <class T>
Index depth_chunks(const Product<T>& p, Index cycles) {
    constexpr Index depth_to_repay_a_sum = 256;
    constexpr Index depth_per_side = 8;  // with less, blocks of C give the threads enough to do
    const Index least_depth = max(depth_to_repay_a_sum, depth_per_side * max(p.m(), p.n()));
    if (!worth_threads(cycles) || p.k() < 2 * least_depth) return 1;
    return fixed_chunks(cycles, clamp(partial_sum_bytes / (p.m() * p.n() * Index{sizeof(T)}), 1, p.k() / least_depth));
}

// Which of m, n and k the vectors should run along, for a product with a short side: each choice wastes lanes on that
// side, or pays for transposing an operand that lies the other way.
template <class T>
Route cheapest_direction(const Product<T>& p) {
    constexpr Index short_side = 24;
    if (min(p.m(), p.n()) > short_side || p.a.form != Form::general || p.b.form != Form::general || !p.band.is_whole())
        return Route::panels;
    const ProductKernels<T>& kernel = kernels<T>().products;
    const auto m = double(p.m());
    const auto n = double(p.n());
    const auto k = double(p.k());
    const auto mv = double(kernel.vectors_for(p.m()));
    const auto nv = double(kernel.vectors_for(p.n()));
    const auto kv = double(kernel.vectors_for(p.k()));
    // In cycles. A dot tile loads more for each multiply-add, and must fold its sums at the end.
    constexpr double step = 0.5 * parts<T>;
    constexpr double dot_step = step + 0.25 / parts<T>;
    constexpr double fold = 4;
    constexpr double latency = 4;
    // The call of a dot tile counts where there are too few registers for a large one.
    constexpr double call = 30;
    const double calls = has_short_tiles<T>() && m >= kernel.lanes
                             ? call * double(ceil_div(p.m(), kernel.dot_rows) * ceil_div(p.n(), kernel.dot_cols))
                             : 0;
    const double square = kernel.lanes * (__builtin_ctz(kernel.lanes) + 2);
    const auto to_transpose = [&](Index rows, Index cols) {
        const double squares = double(kernel.vectors_for(rows) * kernel.vectors_for(cols));
        const bool is_thin = kernel.lanes >= 16 && 2 * min(rows, cols) <= kernel.lanes;
        return squares * (is_thin ? square / 2 : square);
    };
    const auto outer = [&](double vectors, double cols) { return k * std::max(vectors * cols * step, latency); };
    const auto to_pack = [&](bool fits, Index side) {
        return fits ? 0 : side <= short_side ? to_transpose(side, p.k()) : HUGE_VAL;
    };

    const double along_m = outer(mv, n) + (p.a.matrix.row_step == 1 ? 0 : to_transpose(p.m(), p.k()));
    const double along_n = p.b.matrix.row_step == 1 ? outer(nv, m) + 2 * to_transpose(p.m(), p.n()) : HUGE_VAL;
    const double along_k = m * n * (kv * dot_step + fold) + to_pack(p.a.matrix.col_step == 1, p.m()) +
                           to_pack(p.b.matrix.col_step == 1, p.n());
    // The transposed route never packs its long operand, so it loses to tiles of full height that waste a few lanes.
    const double without_blocks = m >= 2 * kernel.lanes ? outer(nv, m) / 8 : 0;
    if (along_m <= std::min(along_n + without_blocks, along_k + calls)) return Route::panels;
    return along_n < along_k ? Route::transposed : Route::dots;
}

// A short panel of a shallow product has too little work to repay its set-up, unless it is wide.
template <class T>
bool suits_walking_down(const Product<T>& p, const Plan& plan) {
    constexpr Index deepest = 16, least_panels = 12;
    return has_short_tiles<T>() && p.k() <= deepest && p.n() <= dispatch.tuning.costs.pack_a_cols &&
           p.m() >= least_panels * plan.mr && !plan.pack_a && p.a.form == Form::general && p.b.form == Form::general &&
           p.band.is_whole();
}

// One panel of A meets B and C as two streams. For a few panels, some of their columns wait in L2, but the first panel
// then skips through them, which is slow from memory.
template <class T>
bool suits_walking_across(const Product<T>& p, const Plan& plan) {
    if (!plan.shallow || p.m() > max(plan.mr, 3 * cache_line / Index{sizeof(T)}) || p.b.is_mirrored()) return false;
    const Index spanned = p.n() * (p.c.col_step + max(p.b.matrix.row_step, p.k())) * Index{sizeof(T)};
    return (p.m() <= plan.mr && p.b.matrix.col_step == 1) || spanned <= dispatch.tuning.costs.near_bytes;
}

// Transposing one short, shallow panel takes less time than setting up its copy does.
template <class T>
bool repays_packing_all_of_a(const Product<T>& p, const Plan& plan) {
    return has_short_tiles<T>() && plan.pack_a && plan.shallow && p.a.form == Form::general && p.band.is_whole() &&
           p.m() > 4 * plan.mr;
}

// A tile's closing arithmetic and its unaligned stores outweigh a k of a few, above all a complex one. But a tile
// loads each vector of A once for all of its columns, and has no set-up for each.
template <class T>
bool suits_columns(const Product<T>& p, const Plan& plan, Index footprint) {
    if (p.k() > max_shallow_depth || p.a.form != Form::general || p.b.form != Form::general || imag(p.beta) != 0)
        return false;
    const Index vectors = kernels<T>().products.vectors_for(p.m());
    const bool is_in_level2 = footprint <= dispatch.caches.level2;
    // A triangle gains sooner, since the tiles on its diagonal pass through a copy.
    if (is_in_level2 && !p.band.is_whole()) return is_complex<T> || p.k() <= 2 || vectors <= 8;
    if (is_in_level2 && is_complex<T>) return vectors >= (has_short_tiles<T>() ? 6 * p.k() - 2 : 4);
    // Short tiles cost more for each element of C, so columns stay ahead of them to twice the depth.
    const Index deepest = (is_in_level2 ? 2 : parts<T>)*(has_short_tiles<T>() && vectors >= 32 ? 2 : 1);
    return p.n() > plan.nr && vectors >= 16 && p.k() <= deepest &&
           footprint <= parts<T> * dispatch.tuning.costs.near_bytes &&
           (is_in_level2 || !suits_walking_down(p, plan) || p.k() <= parts<T>);
}

template <class T>
void take_columns(const Product<T>& p, Plan& plan) {
    constexpr Index line = cache_line / sizeof(T);
    constexpr Index room = stack_bytes * 3 / 4 / sizeof(T);  // A stays in L1 while C passes through
    plan.route = Route::columns;
    plan.mc = round_up(even_step(p.m(), room / p.k()), line);
}

template <class T>
void take_dots(const Product<T>& p, Plan& plan) {
    const ProductKernels<T>& kernel = kernels<T>().products;
    plan.route = Route::dots;
    plan.pack_a = p.a.matrix.col_step != 1;
    plan.pack_b = p.b.matrix.col_step != 1;
    plan.mr = kernel.dot_rows;
    plan.nr = kernel.dot_cols;
    const Index packed_rows = max(plan.pack_a ? p.m() : 0, plan.pack_b ? p.n() : 0);
    const Index bytes_per_row =
        packed_rows > 0 ? stack_bytes / 2 / packed_rows : max(4096, dispatch.caches.level2 / 4 / min(p.m(), p.n()));
    plan.kc = even_step(p.k(), bytes_per_row / Index{sizeof(T)} & -16, 16);
}

template <class T>
void take_panels(const Product<T>& p, Plan& plan) {
    constexpr Index room = stack_bytes / sizeof(T);
    plan.route = Route::panels;
    plan.pack_b = p.b.is_mirrored();
    // A symmetric B shares the stack with the panel of A.
    Index deepest = plan.kc;
    if (plan.pack_b) {
        deepest = min(deepest, room / 2 / max(plan.mr, 4 * plan.nr));
        plan.nc = room / 2 / min(deepest, p.k()) / plan.nr * plan.nr;
    } else if (plan.pack_a) {
        deepest = min(deepest, room / min(plan.mr, round_up(p.m(), kernels<T>().products.lanes)));
    }
    plan.kc = even_step(p.k(), deepest);
}

template <class T>
void take_blocks(const Product<T>& p, Plan& plan) {
    const Costs& costs = dispatch.tuning.costs;
    const Index block_elements = plan.mc * plan.kc;
    // A sliver whose columns are contiguous is nearly as good as a packed one. Across the rows of B, each step of k is
    // a cache line of its own, so a copy pays this many times sooner.
    constexpr Index penalty_across_rows = 16;
    constexpr Index short_row_bytes = 400;  // neighbouring slivers then find those lines still in L1
    const Index step_bytes = p.b.form == Form::general ? p.b.matrix.col_step * Index{sizeof(T)} : 0;
    const bool is_dense = step_bytes <= short_row_bytes;
    // The lines of longer rows last too, if a sliver is shallow and few rows of A pass through L1 beside it.
    const Index depth_across_rows = dispatch.caches.level1 / cache_line / 5;
    const bool stays_in_level1 =
        (plan.shallow || p.m() <= dispatch.crossovers.few_rows) && !crowds_level1(p.b, min(p.k(), depth_across_rows));
    const bool repays_packing_b = !stays_in_level1 && p.m() > costs.pack_b_rows / (is_dense ? 1 : penalty_across_rows);
    plan.route = Route::blocks;
    plan.pack_a = p.a.form != Form::prepacked;
    plan.pack_b = p.b.form != Form::prepacked && (p.b.is_mirrored() || p.sums != nullptr || repays_packing_b);
    // The block of A keeps its area: a short A may be deep, and a shallow one tall.
    constexpr Index most_deepening = 8;  // by then the passes over C cost nothing
    const Index deepest_in_place =
        step_bytes > cache_line ? min(depth_across_rows, plan.kc)
                                : clamp(block_elements / round_up(p.m(), plan.mr), plan.kc, most_deepening * plan.kc);
    plan.kc = even_step(p.k(), plan.pack_b ? plan.kc : deepest_in_place, 4);
    plan.mc = max(1, block_elements / plan.kc / plan.mr) * plan.mr;
}

// The most columns of C for which a large A is streamed without a copy.
template <class T>
Index most_cols_unpacked(const Product<T>& p, const Plan& plan) {
    constexpr Index most_colliding_tiles = 3, few_cols = 20;
    // Panels walk along the rows of C, which is slow once a shallow product has little else to do and C is far away.
    if (plan.shallow && p.m() * p.n() * Index{sizeof(T)} > 2 * dispatch.caches.level2) return max(few_cols, p.k());
    // Columns that only just miss colliding evict each other too, and each load then fetches two lines from L2.
    constexpr Index near = 16;
    const Index step = p.a.matrix.col_step * Index{sizeof(T)};
    const bool collides_easily = dispatch.tuning.costs.colliding_bytes < page_bytes;
    if (collides_easily && step % cache_line != 0 && step > page_bytes / 2 && (step + near) % page_bytes <= 2 * near)
        return 2 * plan.nr;
    return a_collides(p) ? most_colliding_tiles * plan.nr : dispatch.tuning.costs.pack_a_cols;
}

template <class T>
Plan starting_plan(const Product<T>& p) {
    const Blocks& sizes = blocks<T>();
    return {Route::panels,
            must_pack_a(p),
            false,
            false,
            p.k() <= dispatch.crossovers.shallow_depth,
            sizes.mr,
            sizes.nr,
            sizes.kc,
            sizes.mc,
            sizes.nc,
            1,
            cycles_for(p)};
}

}  // namespace

template <class T>
Plan plan_for(const Product<T>& p) {
    constexpr Index size = sizeof(T);
    const Costs& costs = dispatch.tuning.costs;
    const Index level2 = dispatch.caches.level2;
    Plan plan = starting_plan(p);
    if (p.sums != nullptr) {
        // Each pass over k updates several blocks of C, so there are half as many passes.
        plan.kc *= 2;
        plan.mc = round_up(plan.mc / 2, plan.mr);
        plan.nc = round_up(plan.nc / 2, plan.nr);
        plan.prefetch = true;
        take_blocks(p, plan);
        return plan;
    }
    const Index footprint = ((p.m() + p.n()) * p.k() + p.m() * p.n()) * size;
    plan.prefetch = footprint > level2;
    if (suits_columns(p, plan, footprint)) {
        take_columns(p, plan);
        return plan;
    }
    plan.depth_chunks = depth_chunks(p, plan.cycles);
    constexpr Index most_small_bytes = 1280 << 10;  // beyond it, walking along rows loses even in a larger L2
    const bool small = footprint <= min(level2, most_small_bytes) && (!p.b.is_mirrored() || plan.shallow);
    const Route direction = cheapest_direction(p);
    // An operand with long columns is read once, from memory: a few of them at a time, from top to bottom. With one
    // tile to a panel, the hardware alone follows them better.
    const auto stream = [&](Index rows, Index cols) {
        plan.prefetch = cols > plan.nr;
        constexpr Index panels_to_stream = 4;  // shorter columns end before a prefetcher has found them
        if (rows > panels_to_stream * plan.mr) plan.kc = plan.prefetch ? costs.streams : costs.bare_streams;
        // Short tiles come back often to a block of short columns, which should then still be in L1.
        else if (has_short_tiles<T>() && p.band.is_whole() && (rows > plan.mr || p.b.matrix.col_step != 1))
            plan.kc = clamp(dispatch.caches.level1 * 3 / 4 / size / (rows + cols), min(48, plan.kc), plan.kc);
    };
    if (direction == Route::dots) {
        take_dots(p, plan);
        // Small dot tiles have no loads to spare, and the hardware follows long rows unless they come from memory.
        if (has_short_tiles<T>() && plan.kc * size >= page_bytes) plan.prefetch = footprint / 2 > costs.near_bytes;
    } else if (direction == Route::transposed) {
        plan.route = direction;
        plan.pack_a = false;
        if (!small) stream(p.n(), p.m());
        plan.kc = even_step(p.k(), plan.kc);
    } else if (suits_walking_down(p, plan)) {
        plan.downwards = true;
        plan.prefetch = false;
        take_panels(p, plan);
    } else if (small && !repays_packing_all_of_a(p, plan)) {
        constexpr Index least_side_to_copy = 40;
        plan.pack_a = plan.pack_a || (min(p.n(), p.k()) >= least_side_to_copy && a_collides(p));
        take_panels(p, plan);
    } else if (suits_walking_across(p, plan)) {
        plan.prefetch = false;
        take_panels(p, plan);
        plan.nc = round_up(ceil_div(level2 / 4, (p.m() + p.k()) * size), plan.nr);
    } else if (p.n() <= most_cols_unpacked(p, plan) && !plan.pack_a && !p.b.is_mirrored()) {
        stream(p.a.form == Form::general ? p.m() : 0, p.n());
        take_panels(p, plan);
    } else {
        plan.prefetch = !plan.shallow || footprint > costs.near_bytes;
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

template Plan plan_for(const Product<float>&);
template Plan plan_for(const Product<double>&);
template Plan plan_for(const Product<Complex<float>>&);
template Plan plan_for(const Product<Complex<double>>&);
template Plan plan_on_stack(const Product<float>&);
template Plan plan_on_stack(const Product<double>&);
template Plan plan_on_stack(const Product<Complex<float>>&);
template Plan plan_on_stack(const Product<Complex<double>>&);

}  // namespace hpc::level3
