// Goto and van de Geijn's five loops (2008), for one thread or for a team that shares packed A.
#pragma once

#include "src/level3/panels.hpp"
#include "src/runtime/pool.hpp"
#include "src/runtime/topology.hpp"
#include "src/runtime/workspace.hpp"

namespace hpc::level3 {

// One thread's packing buffers, and the two inner loops.
template <class T>
class BlockWorker {
public:
    BlockWorker(const Product<T>& product, const Plan& plan, Index most_rows, Index most_cols)
        : p_(product),
          plan_(plan),
          a_elements_(plan.pack_a ? round_up(round_up(most_rows, plan.mr) * plan.kc, cache_line) : 0),
          workspace_((a_elements_ + (plan.pack_b ? round_up(most_cols, plan.nr) * plan.kc : 0)) * sizeof(T)) {}

    bool has_memory() const { return !workspace_.failed(); }

    Panels<T> pack_a(Range rows, Range depth, T* buffer = nullptr) const {
        if (!plan_.pack_a) return in_place(p_.a, depth.begin);
        return pack(p_.a, p_.sums != nullptr ? &p_.sums->a : nullptr, rows, depth, plan_.mr,
                    buffer != nullptr ? buffer : workspace_.as<T>());
    }

    // The block of A stays in L2 while each sliver of B passes through L1. A sliver is packed just before its first
    // use, and kept for the next block of the same columns.
    void multiply(const Panels<T>& a, Range rows, Range cols, Range depth, bool is_first) {
        T* const b_buffer = workspace_.as<T>() + a_elements_;
        const Panels<T> source = in_place(p_.b, depth.begin);
        const Panels<T> b = plan_.pack_b ? packed_at<T>(b_buffer, cols, depth, plan_.nr) : source;
        if (cols.begin != b_first_col_ || depth.begin != b_depth_) b_packed_ = {};
        b_first_col_ = cols.begin;
        b_depth_ = depth.begin;

        Range wanted = p_.band.cols_of(rows).within(cols);
        wanted.begin -= (wanted.begin - cols.begin) % plan_.nr;
        // Slivers that lie across the source's rows are packed all at once, which reads it in order.
        if (plan_.pack_b && source.row_step == 1 && b_packed_.empty()) pack_b(cols, cols, depth, b_buffer);
        Tiles<T> tiles(p_, depth, is_first, a, b);
        // A shallow tile is over before its own C could arrive.
        constexpr Index steps_to_arrive = 48;
        tiles.prefetch_c_from(steps_to_arrive / depth.size() * plan_.mr);
        const Index row_tiles = ceil_div(rows.size(), plan_.mr);
        for (Index j = wanted.begin; j < wanted.end; j += plan_.nr) {
            const Range sliver{j, min(j + plan_.nr, cols.end)};
            if (plan_.pack_b && !is_packed(j)) pack_b(sliver, cols, depth, b_buffer);
            // Between them, the tiles of this sliver fetch the next one, from wherever it is now.
            const Panels<T>& next = plan_.pack_b && !is_packed(sliver.end) && sliver.end < cols.end ? source : b;
            const Ahead ahead = ahead_of(next, sliver.end < cols.end ? sliver.end : cols.begin, depth, row_tiles);
            tiles.prefetch_by(ahead.step_bytes);
            const T* fetch = plan_.prefetch ? ahead.start : nullptr;
            Index fetches_left = ahead.count;
            Range rest = rows;
            if (const Index count = rows.size() / plan_.mr; plan_.shallow && tiles.can_repeat() && count > 1) {
                tiles.multiply_run(a, b, {rows.begin, rows.begin + plan_.mr}, sliver, fetch, count, plan_.mr, 0);
                rest.begin += count * plan_.mr;
            }
            for (const Range tile : Steps(rest, plan_.mr)) {
                tiles.multiply(a.at(tile.begin), b.at(j), tile, sliver, fetch);
                if (fetch != nullptr && --fetches_left > 0) fetch += ahead.tile_step;
            }
        }
    }

private:
    struct Ahead {
        const T* start;
        Index step_bytes;  // for each step of k
        Index tile_step, count;
    };

    Ahead ahead_of(const Panels<T>& b, Index col, Range depth, Index row_tiles) const {
        constexpr Index size = sizeof(T);
        if (b.row_step != 1) return {b.at(col), size, b.row_step, plan_.nr};               // a column each
        if (b.advance == 1) return {b.at(col) + plan_.nr - 1, b.depth_step * size, 0, 1};  // a line of each row
        const Index step_bytes =
            min(ceil_div(plan_.nr * size, row_tiles), cache_line / 4);  // a stretch of the sliver each
        return {b.at(col), step_bytes, step_bytes * depth.size() / size, row_tiles};
    }

    bool is_packed(Index col) const { return b_packed_.begin <= col && col < b_packed_.end; }

    void pack_b(Range some, Range cols, Range depth, T* buffer) {
        pack(p_.b, p_.sums != nullptr ? &p_.sums->b : nullptr, some, depth, plan_.nr,
             buffer + (some.begin - cols.begin) * depth.size());
        b_packed_ = {some.begin == b_packed_.end && !b_packed_.empty() ? b_packed_.begin : some.begin, some.end};
    }

    const Product<T>& p_;
    const Plan& plan_;
    Index a_elements_;
    Workspace workspace_;
    Index b_first_col_ = -1, b_depth_ = -1;  // the panel that the buffer holds slivers of
    Range b_packed_{};
};

template <class T>
void multiply_without_workspace(const Product<T>& p, const Cell& cell);

template <class T>
void multiply_by_blocks(const Product<T>& p, const Plan& plan, const Cell& cell) {
    const Index mc = even_step(cell.rows.size(), plan.mc, plan.mr);
    const Index nc = plan.pack_b ? even_step(cell.cols.size(), plan.nc, plan.nr) : cell.cols.size();
    BlockWorker<T> worker(p, plan, mc, nc);
    if (!worker.has_memory()) return multiply_without_workspace(p, cell);
    for (const Range cols : Steps(cell.cols, nc)) {
        for (const Range depth : Steps(cell.depth, plan.kc)) {
            for (const Range rows : Steps(cell.rows, mc)) {
                if (p.band.rows_of(cols).within(rows).empty()) continue;
                worker.multiply(worker.pack_a(rows, depth), rows, cols, depth, depth.begin == cell.depth.begin);
            }
        }
    }
}

// Blocks of packed A for the threads under each last-level cache. The first thread to need a block packs it, and one
// that comes meanwhile packs its own rather than wait.
template <class T>
class SharedBlocks {
public:
    static constexpr Index max_blocks = 32, max_cache_groups = 16;

    SharedBlocks(const Plan& plan, Index mc, Index m, Index threads)
        : block_elements_(round_up(round_up(mc, plan.mr) * plan.kc, cache_line)),
          blocks_(clamp(bytes_per_group / (block_elements_ * sizeof(T)), 1, min(ceil_div(m, mc), max_blocks))),
          groups_(min(min(topology().cache_groups, max_cache_groups), threads)),
          workspace_(groups_ * blocks_ * block_elements_ * sizeof(T)) {}

    bool has_memory() const { return !workspace_.failed(); }
    Index blocks() const { return blocks_; }

    void clear() {
        for (Index i = 0; i < groups_ * blocks_; ++i) states_[i].store(empty, std::memory_order_relaxed);
    }

    Panels<T> get(const BlockWorker<T>& worker, Index block, Range rows, Range depth, Index mr) {
        const Index slot = current_place().group % groups_ * blocks_ + block;
        T* const buffer = workspace_.as<T>() + slot * block_elements_;
        State state = empty;
        if (!states_[slot].compare_exchange_strong(state, packing, std::memory_order_acquire))
            return state == ready ? packed_at<T>(buffer, rows, depth, mr) : worker.pack_a(rows, depth);
        const Panels<T> packed = worker.pack_a(rows, depth, buffer);
        states_[slot].store(ready, std::memory_order_release);
        return packed;
    }

private:
    enum State : char { empty, packing, ready };
    static constexpr Index bytes_per_group = 8 << 20;

    Index block_elements_, blocks_, groups_;
    Workspace workspace_;
    std::atomic<State> states_[max_cache_groups * max_blocks];
};

// The jc loop in parallel. A piece is one block of A times one panel of B. Each panel starts at a different block, so
// that the threads begin by packing different ones.
template <class T>
bool multiply_sharing_a(const Product<T>& p, const Plan& plan, const Team& team, Grid grid) {
    const Index panels = grid.cols * ceil_div(p.n(), grid.cols * plan.nc);
    const auto panel = [&](Index i) { return share({0, p.n()}, i, panels, plan.nr); };
    const Index widest = round_up(ceil_div(p.n(), panels), plan.nr);
    const Index mc = even_step(p.m(), min(plan.mc, ceil_div(p.m(), 2 * grid.rows)), plan.mr);
    SharedBlocks<T> shared(plan, mc, p.m(), team.size());
    if (!shared.has_memory()) return false;

    for (const Range depth : Steps({0, p.k()}, plan.kc)) {
        for (const Range slab : Steps({0, p.m()}, even_step(ceil_div(p.m(), mc), shared.blocks()) * mc)) {
            const Index blocks = ceil_div(slab.size(), mc);
            shared.clear();
            team.run(panels * blocks, [&](Claims& claims) {
                BlockWorker<T> worker(p, plan, mc, widest);
                for (Index piece = 0; claims.next(piece);) {
                    const Index panel_index = piece / blocks;
                    const Index first_block = panel_index * blocks / panels;
                    const Index block = (first_block + piece) % blocks;
                    const Range rows = slab.within({slab.begin + block * mc, slab.begin + (block + 1) * mc});
                    const Range cols = panel(panel_index);
                    if (cols.empty()) continue;
                    if (worker.has_memory()) {
                        worker.multiply(shared.get(worker, block, rows, depth, plan.mr), rows, cols, depth,
                                        depth.begin == 0);
                    } else {
                        Product<T> rest = p;
                        rest.beta = depth.begin == 0 ? p.beta : T(1);
                        multiply_without_workspace(rest, {rows, cols, depth});
                    }
                }
            });
        }
    }
    return true;
}

// Strassen's sums exist only in packed panels, so here they are multiplied out.
template <class T>
void multiply_without_workspace(const Product<T>& p, const Cell& cell) {
    if (p.sums == nullptr) return multiply_by_panels(p, plan_on_stack(p), cell);
    const auto& [a, b, c] = *p.sums;
    for (int i = 0; i < a.count * b.count * c.count; ++i) {
        const int in_a = i % a.count;
        const int in_b = i / a.count % b.count;
        const int in_c = i / a.count / b.count;
        Product<T> term = p;
        term.sums = nullptr;
        term.alpha = Real<T>(a.signs[in_a] * b.signs[in_b] * c.signs[in_c]) * p.alpha;
        term.a.matrix.data += a.offsets[in_a];
        term.b.matrix.data += b.offsets[in_b];
        term.c.data += c.offsets[in_c];
        multiply_without_workspace(term, cell);
    }
}

}  // namespace hpc::level3
