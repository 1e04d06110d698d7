// Goto and van de Geijn's five loops (2008), on one thread.
#pragma once

#include "src/level3/panel_loops.hpp"
#include "src/runtime/workspace.hpp"

namespace hpc::level3 {

// The buffer for some columns of packed B.
template <class T>
struct PanelOfB {
    T* buffer;
    Range cols;  // all columns that the buffer has room for
    bool is_packed;
};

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
    T* own_b() const { return workspace_.as<T>() + a_elements_; }

    Panels<T> pack_a(Range rows, Range depth) const {
        if (!plan_.pack_a) return in_place(p_.a, depth.begin);
        return pack(p_.a, p_.sums != nullptr ? &p_.sums->a : nullptr, rows, depth, plan_.mr, workspace_.as<T>());
    }

    // The block of A stays in L2 while each sliver of B passes through L1. Afterwards the cell's columns are packed.
    void multiply(const Panels<T>& a, const PanelOfB<T>& panel, const Cell& cell, bool is_first) const {
        const auto [rows, cols, depth] = cell;
        const Panels<T> source = in_place(p_.b, depth.begin);
        const Panels<T> b = plan_.pack_b ? packed_at<T>(panel.buffer, panel.cols, depth, plan_.nr) : source;
        Range wanted = p_.band.cols_of(rows).within(cols);
        wanted.begin -= (wanted.begin - cols.begin) % plan_.nr;
        // A sliver of B is packed just before its first use. A transposed B is packed all at once, which reads it
        // sequentially.
        bool packs = plan_.pack_b && !panel.is_packed;
        if (packs && (source.row_step == 1 || wanted.size() < cols.size())) {
            pack_b(panel, cols, depth);
            packs = false;
        }
        Tiles<T> tiles(p_, depth, is_first, a, b);
        // With a short k a tile ends before its own prefetch of C arrives, so it prefetches for a later tile.
        constexpr Index steps_to_arrive = 48;
        tiles.prefetch_c_from(steps_to_arrive / depth.size() * plan_.mr);
        const Index row_tiles = ceil_div(rows.size(), plan_.mr);
        const bool in_order = fetches_c_in_order(rows);
        for (Index j = wanted.begin; j < wanted.end; j += plan_.nr) {
            const Range sliver{j, min(j + plan_.nr, cols.end)};
            if (packs) pack_b(panel, sliver, depth);
            // The tiles of this sliver share the prefetching of the next one, packed or not.
            const Ahead ahead = sliver.end < panel.cols.end ? ahead_of(packs ? source : b, sliver.end, depth, row_tiles)
                                                            : ahead_of(b, panel.cols.begin, depth, row_tiles);
            tiles.prefetch_by(ahead.step_bytes);
            const T* fetch = plan_.prefetch ? ahead.start : nullptr;
            Index fetches_left = ahead.count;
            const Range run =
                p_.k() <= dispatch.crossovers.shallow_depth && !in_order ? whole_tiles(rows, sliver) : Range{};
            for (Index top = rows.begin; top < rows.end;) {
                const Range tile{top, min(top + plan_.mr, rows.end)};
                if (top == run.begin && run.size() > plan_.mr) {
                    tiles.multiply_run(a, b, tile, sliver, fetch, run.size() / plan_.mr, plan_.mr, 0);
                    top = run.end;
                    continue;
                }
                if (in_order) fetch_c(p_.c_at(rows.begin, sliver.end) + (top - rows.begin) * plan_.nr);
                tiles.multiply(a.at(top), b.at(j), tile, sliver, fetch);
                if (fetch != nullptr && --fetches_left > 0) fetch += ahead.tile_step;
                top = tile.end;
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
        if (b.row_step != 1) return {b.at(col), size, b.row_step, plan_.nr};  // each tile takes one column
        // One tile takes a line of each row.
        if (b.advance == 1) return {b.at(col) + plan_.nr - 1, b.depth_step * size, 0, 1};
        const Index step_bytes =
            min(ceil_div(plan_.nr * size, row_tiles), cache_line / 4);  // each tile takes a part of the packed sliver
        return {b.at(col), step_bytes, step_bytes * depth.size() / size, row_tiles};
    }

    // The rows of the tiles that neither an edge nor the diagonal cuts, which one repeating call can take.
    Range whole_tiles(Range rows, Range sliver) const {
        if (p_.sums != nullptr) return {};
        const Range common = p_.band.common_rows(sliver).within(rows);
        const Index first = rows.begin + round_up(common.begin - rows.begin, plan_.mr);
        return {first, first + (common.end - first) / plan_.mr * plan_.mr};
    }

    // With a short k, the traffic of C is the bottleneck, so C is prefetched as one sequential stream, as in level 2.
    bool fetches_c_in_order(Range rows) const {
        return p_.k() * parts<T> * parts<T> <= dispatch.crossovers.shallow_depth && plan_.prefetch &&
               p_.band.is_whole() && p_.c.col_step < rows.size() + rows.size() / 4 &&
               2 * p_.c.col_step * Index{sizeof(T)} <= dispatch.tuning.costs.ordered_column_bytes;
    }

    [[gnu::always_inline]] void fetch_c(const T* run) const {
        constexpr int into_level2 = 2;
        for (Index i = 0; i < plan_.mr * plan_.nr; i += cache_line / sizeof(T))
            __builtin_prefetch(run + i, 0, into_level2);
    }

    void pack_b(const PanelOfB<T>& panel, Range cols, Range depth) const {
        pack(p_.b, p_.sums != nullptr ? &p_.sums->b : nullptr, cols, depth, plan_.nr,
             panel.buffer + (cols.begin - panel.cols.begin) * depth.size());
    }

    const Product<T>& p_;
    const Plan& plan_;
    Index a_elements_;
    Workspace workspace_;
};

// Strassen's sums exist only in packed panels, so without workspace each term is a product of its own.
template <class T>
void multiply_without_workspace(const Product<T>& p, const Cell& cell) {
    if (p.sums == nullptr) return multiply_by_panels(p, plan_on_stack(shape_of(p)), cell);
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

template <class T>
void multiply_by_blocks(const Product<T>& p, const Plan& plan, const Cell& cell) {
    const Index mc = even_step(cell.rows.size(), plan.mc, plan.mr);
    const Index nc = plan.pack_b ? even_step(cell.cols.size(), plan.nc, plan.nr) : cell.cols.size();
    const BlockWorker<T> worker(p, plan, mc, nc);
    if (!worker.has_memory()) return multiply_without_workspace(p, cell);
    for (const Range cols : Steps(cell.cols, nc)) {
        for (const Range depth : Steps(cell.depth, plan.kc)) {
            PanelOfB<T> b{.buffer = worker.own_b(), .cols = cols, .is_packed = false};
            for (const Range rows : Steps(cell.rows, mc)) {
                if (p.band.rows_of(cols).within(rows).empty()) continue;
                worker.multiply(worker.pack_a(rows, depth), b, {rows, cols, depth}, depth.begin == cell.depth.begin);
                b.is_packed = true;
            }
        }
    }
}

}  // namespace hpc::level3
