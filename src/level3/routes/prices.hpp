// The terms that the routes' costs are sums of, in cycles. Each is linear in the CPU's rates.
#pragma once

#include <algorithm>

#include "src/level3/packing.hpp"
#include "src/level3/plan.hpp"

namespace hpc::level3 {

// Only a side this short can gain from vectors along another one.
inline constexpr Index short_side = 24;

// A plan with the CPU's own block sizes, for a route to adjust.
inline Plan usual_plan(Route route, const Shape& s) {
    const auto [mr, nr, kc, mc, nc] = *s.blocks;
    return {.route = route,
            .prefetch = s.footprint > dispatch.caches.level2,
            .mr = mr,
            .nr = nr,
            .kc = kc,
            .mc = mc,
            .nc = nc};
}

// How many blocks of `size` cover `total`. Many CPUs divide 32 bits much faster than 64.
inline float count_of(Index total, Index size) {
    if (total <= size) return 1;
    if (total >= 1 << 30) return float(total) / float(size);
    const std::uint32_t count = std::uint32_t(total + size - 1) / std::uint32_t(size);
    return float(count);
}

// Where data is found when it is read, as what a line costs from there.
struct Home {
    float line, start, stray;
};

// `cols` columns of a matrix, each a contiguous run of `rows` elements.
struct Runs {
    float rows, cols;
    Index step;  // in bytes
    float work;  // cycles of arithmetic on each cache line, which hide some of its latency
};

// A way through such columns: from top to bottom, `together` of them at a time and `piece` rows of each in turn.
struct Walk {
    Index piece, together;
    bool is_prefetched;
};

class Prices {
public:
    Prices(const Shape& shape, const Rates& rates)
        : cpu(rates),
          m(float(shape.m)),
          n(float(shape.n)),
          k(float(shape.k)),
          parts(float(shape.parts)),
          operands(home_of(shape.footprint)),
          s_(shape),
          bytes_(float(shape.bytes_of(1))) {}

    // For data that is reread after so many bytes. A cache starts to lose lines when it is half full, and has lost all
    // at one and a half times its size.
    Home home_of(Index bytes) const {
        if (bytes <= dispatch.caches.level1) return {};
        const auto missed = [=](Index size) { return std::clamp(float(bytes) / float(size) - 0.5F, 0.0F, 1.0F); };
        const float l2 = missed(dispatch.caches.level1);
        if (2 * bytes <= dispatch.caches.level2) return {.line = l2 * cpu.line_l2, .start = 0, .stray = 0};
        const float l3 = missed(dispatch.caches.level2);
        const float memory = missed(max(dispatch.tuning.costs.near_bytes, 8 * dispatch.caches.level2) * 5 / 8);
        return {.line = l2 * cpu.line_l2 + l3 * cpu.line_l3 + memory * cpu.line_memory,
                .start = l3 * cpu.start_l3 + memory * cpu.start_memory,
                .stray = l3 * cpu.stray_l3 + memory * cpu.stray_memory};
    }

    // One column after another. Each starts with a miss, unless it follows on the last.
    float read(const Home& home, const Runs& runs) const {
        constexpr float hiding_work = 8, straddled_lines = 0.75F;
        if (home.line == 0 && home.start == 0) return 0;
        const float length = runs.rows * bytes_;
        const float line = home.line * hiding_work / (hiding_work + runs.work);
        const auto step = float(runs.step);
        if (step >= length && step <= length + 2 * cache_line) return runs.cols * step / cache_line * line;
        return runs.cols *
               ((length / cache_line + (runs.step % cache_line != 0 ? straddled_lines : 0)) * line + home.start);
    }

    // Hardware prefetchers follow only so many columns at once, and the first-level TLB holds only so many pages.
    float read(const Home& home, const Runs& runs, const Walk& walk) const {
        constexpr float tlb_pages = 32, left_by_prefetching = 0.25F, hiding_work = 48;
        if (runs.rows <= float(walk.piece) || walk.together * runs.step <= page_bytes) return read(home, runs);
        const auto together = float(walk.together);
        const float strays = std::min(together / float(dispatch.tuning.costs.streams), 1.0F) *
                             (walk.is_prefetched ? left_by_prefetching : 1) * hiding_work / (hiding_work + runs.work);
        const float pages_each = float(min(runs.step, page_bytes)) / page_bytes;
        const float page_misses = pages_each * std::clamp(together * pages_each / tlb_pages - 0.5F, 0.0F, 1.0F);
        return read(home, runs) +
               runs.cols * runs.rows / float(walk.piece) * (strays * home.stray + page_misses * cpu.page);
    }

    // One reading of B by tiles of so many rows in all. Only the blocks route prefetches it.
    float read_b(const Home& home, const Plan& plan, Index rows) const {
        const float work = float(s_.vectors_for(rows)) * parts * cache_line / bytes_ / 2;
        if (s_.b.has_contiguous_columns)
            return read(home, {n, k, s_.b.depth_step, work},
                        {.piece = plan.nr, .together = plan.kc, .is_prefetched = plan.route == Route::blocks});
        const Index step = s_.b.is_general() ? s_.b.row_step : s_.bytes_of(plan.kc);
        // The hardware follows one stream in a page, and a tile takes several columns of it by turns.
        const bool is_jumbled = plan.route != Route::blocks && step > 2 * cache_line && step < page_bytes;
        return read(home, {float(plan.kc), n * k / float(plan.kc), step, work}) +
               (is_jumbled ? n * k * bytes_ / cache_line * home.stray * 4 / (8 + work) : 0);
    }

    // The outer-product tiles of so many rows and columns of C. A step of k is bound by its multiply-adds, by its
    // loads, or by the latency of one multiply-add.
    float tiles(Index rows, Index cols, const Plan& plan) const {
        const float passes = count_of(s_.k, plan.kc);
        const float scalars = float(cols) * parts;
        // The first steps of a tile overlap the last of the one before, which hides their latency.
        constexpr float overlapped_steps = 10;
        const float exposed = 1 - overlapped_steps / (float(plan.kc) + overlapped_steps);
        const auto panel = [&](Index height) {
            const Index vectors = s_.vectors_for(height);
            const float count = count_of(cols, plan.route == Route::blocks ? plan.nr : s_.tile_cols[vectors - 1]);
            const float products = float(vectors) * scalars;
            const float ending = count * cpu.tile + products * cpu.update + masked(height) * float(cols);
            return k * steps(products, float(vectors) * count + scalars, count * exposed) + passes * ending;
        };
        const float whole = count_of(rows, plan.mr) - 1;
        return (whole > 0 ? whole * panel(plan.mr) : 0) + panel(clamp(rows - Index(whole) * plan.mr, 1, plan.mr));
    }

    float steps(float multiply_adds, float loads, float chains) const {
        constexpr float latency = 8;  // in multiply-adds
        return std::max({multiply_adds, loads, chains * latency}) * cpu.multiply_add;
    }

    // Of a triangle's cost before it is halved: the tiles on the diagonal pass through a scratch tile.
    float diagonal(const Plan& plan) const {
        return s_.is_triangle ? 2 * (m / float(plan.mr) + n / float(plan.nr)) * count_of(s_.k, plan.kc) * cpu.panel : 0;
    }

    // Each square of lanes x lanes is loaded, shuffled log2(lanes) times, and stored.
    float transpose(Index rows, Index cols) const {
        const auto strips = float(s_.vectors_for(rows));
        return strips *
                   (cpu.tile + float(s_.vectors_for(cols) * s_.lanes * (2 + __builtin_ctz(s_.lanes))) / 4 * cpu.pack) +
               masked(rows) * float(cols);
    }

    // To pack all rows of an operand into panels of `width`, `depth` columns at a time.
    float pack(const Storage& x, Index rows, Index width, Index depth) const {
        const Index own = min(width, rows);
        return count_of(rows, width) * (x.has_contiguous_columns
                                            ? k * (float(s_.vectors_for(own)) * cpu.pack + masked(own))
                                            : count_of(s_.k, depth) * transpose(own, depth));
    }

    // To read it for that, a block of `height` x `depth` at a time.
    float read_to_pack(const Storage& x, Index rows, Index height, Index depth) const {
        if (x.has_contiguous_columns)
            return read(operands, {float(min(rows, height)), k * count_of(rows, height), x.depth_step, 0});
        return read(operands, {float(depth), float(rows) * count_of(s_.k, depth), x.row_step, 0});
    }

    // Extra, where so many tiles read `rows` of an operand in place, a line for each step of k.
    float conflicts(const Storage& x, const Plan& plan, float tiles, Index rows) const {
        if (!x.has_contiguous_columns || !has_conflict_misses(x.depth_step, plan.kc)) return 0;
        return tiles * k * float(ceil_div(s_.bytes_of(rows), cache_line)) * cpu.conflict;
    }

    float unaligned(Index step, float vectors) const {
        return (step & (s_.bytes_of(s_.lanes) - 1)) != 0 ? vectors * cpu.unaligned : 0;
    }
    float masked(Index rows) const { return (rows & (s_.lanes - 1)) != 0 ? cpu.masked : 0; }

    const Rates& cpu;
    const float m, n, k, parts;
    const Home operands;  // at their first reading

private:
    const Shape& s_;
    float bytes_;
};

}  // namespace hpc::level3
