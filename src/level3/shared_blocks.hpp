// The five loops on a team. The jc loop runs between cache groups: each has a panel of B, which its threads pack once
// between them. Inside a group they share out the ic and jr loops, and each packs the blocks of A that fall to it.
#pragma once

#include <optional>

#include "src/level3/block_loops.hpp"
#include "src/runtime/pool.hpp"
#include "src/runtime/topology.hpp"

namespace hpc::level3 {

inline constexpr Index max_panels = 32;
inline constexpr Index max_chunks = 64;  // in a panel

// Cuts some columns of C into pieces: panels, blocks of rows in each, and chunks of columns in each of those. Each
// thread takes consecutive pieces, so it seldom has to pack another block of A.
class Tiling {
public:
    // The chunks of one block of rows that lie inside the band.
    struct Strip {
        Index panel, block, first_piece;
        Range chunks;
    };

    Tiling(Index m, Range cols, Band band, const Plan& plan, Index panels, Index threads)
        : m_(m), band_(band), panels_(panels) {
        // Many pieces balance the load, but a chunk must be wide enough to repay its cache misses on B.
        constexpr Index pieces_per_thread = 16;
        constexpr Range slivers_per_chunk{2, 16};
        // Every thread that works on a block of A packs it. So blocks are short enough to give each thread a nearly
        // square share of C, as long as each sliver of B still serves a few tiles. Shares are somewhat tall, which
        // keeps columns whole.
        constexpr Index least_tiles_per_block = 2;
        constexpr double tallness = 1.5;
        const auto side = Index(tallness * std::sqrt(double(m) * double(cols.size()) / double(threads)));
        const Index rows_each = round_up(max(ceil_div(m, ceil_div(threads, panels)), side), plan.mr);
        mc_ = even_step(m, min(plan.mc, max(rows_each, least_tiles_per_block * plan.mr)), plan.mr);
        blocks_ = ceil_div(m, mc_);
        Index widest = 0;
        for (Index i = 0; i < panels; ++i) {
            edges_[i] = share_of_band(cols, band, {0, m}, i, panels, plan.nr).begin;
            edges_[i + 1] = cols.end;
        }
        for (Index i = 0; i < panels; ++i) widest = max(widest, panel(i).size());
        const Index slivers = ceil_div(cols.size(), plan.nr) * blocks_ / (pieces_per_thread * threads);
        chunk_ = max(clamp(slivers, slivers_per_chunk.begin, slivers_per_chunk.end) * plan.nr,
                     round_up(ceil_div(widest, max_chunks), plan.nr));
    }

    Index mc() const { return mc_; }
    Index chunk_width() const { return chunk_; }
    Range panel(Index i) const { return {edges_[i], edges_[i + 1]}; }
    Range rows(const Strip& strip) const { return {strip.block * mc_, min((strip.block + 1) * mc_, m_)}; }
    Range cols(const Strip& strip, Index chunk) const {
        const Range all = panel(strip.panel);
        return all.within({all.begin + chunk * chunk_, all.begin + (chunk + 1) * chunk_});
    }

    Strip first_strip() const { return strip_at(0, 0, 0); }

    // The strip that holds the piece, searched from `strip` on. Past the end, its first_piece is the number of pieces.
    Strip strip_of(Index piece, Strip strip) const {
        if (piece < strip.first_piece) strip = first_strip();
        while (strip.panel < panels_ && piece >= strip.first_piece + strip.chunks.size()) {
            const bool wraps = strip.block + 1 == blocks_;
            strip = strip_at(strip.panel + (wraps ? 1 : 0), wraps ? 0 : strip.block + 1,
                             strip.first_piece + strip.chunks.size());
        }
        return strip;
    }
    Index pieces() const { return strip_of(Band::unlimited, first_strip()).first_piece; }

    // Each block starts at a different chunk, so that threads begin by packing different ones.
    Index chunk_of(Index piece, const Strip& strip) const {
        const Index count = strip.chunks.size();
        return strip.chunks.begin + (piece - strip.first_piece + strip.block * count / blocks_) % count;
    }

private:
    Strip strip_at(Index panel_index, Index block, Index first_piece) const {
        Strip strip{panel_index, block, first_piece, {}};
        if (panel_index == panels_) return strip;
        const Range all = panel(panel_index);
        const Range reached = band_.cols_of(rows(strip)).within(all);
        if (!reached.empty())
            strip.chunks = {(reached.begin - all.begin) / chunk_, ceil_div(reached.end - all.begin, chunk_)};
        return strip;
    }

    Index m_;
    Band band_;
    Index panels_, mc_, blocks_, chunk_;
    Index edges_[max_panels + 1];
};

// A shared panel of packed B. The first thread to need a chunk packs it, and one that comes meanwhile packs a private
// copy rather than wait. The first thread of all allocates the panel, so that it lies on that thread's NUMA node.
template <class T>
class SharedPanel {
public:
    void clear() {
        for (auto& state : chunks_) state.store(untouched, std::memory_order_relaxed);
    }

    // Calls use(PanelOfB), which must pack the chunk if it is not packed. Returns false if it cannot be had.
    template <class Use>
    bool with_chunk(Index chunk, Range cols, Index elements, const Use& use) {
        if (claim(memory_state_)) {
            memory_.emplace(elements * sizeof(T));
            if (!memory_->failed()) buffer_ = memory_->as<T>();
            memory_state_.store(ready, std::memory_order_release);
        }
        if (memory_state_.load(std::memory_order_acquire) != ready || buffer_ == nullptr) return false;
        const bool packs = claim(chunks_[chunk]);
        if (!packs && chunks_[chunk].load(std::memory_order_acquire) != ready) return false;
        use(PanelOfB<T>{buffer_, cols, !packs});
        if (packs) chunks_[chunk].store(ready, std::memory_order_release);
        return true;
    }

private:
    enum State : char { untouched, claimed, ready };

    static bool claim(std::atomic<State>& state) {
        State expected = untouched;
        return state.load(std::memory_order_relaxed) == untouched && state.compare_exchange_strong(expected, claimed);
    }

    std::atomic<State> chunks_[max_chunks];
    std::atomic<State> memory_state_ = untouched;
    T* buffer_ = nullptr;
    std::optional<Workspace> memory_;
};

template <class T>
void multiply_pieces(const Product<T>& p, const Plan& plan, const Tiling& tiling, Range depth, SharedPanel<T>* shared,
                     Claims& claims) {
    const BlockWorker<T> worker(p, plan, tiling.mc(), tiling.chunk_width());
    Tiling::Strip strip = tiling.first_strip();
    Index held_block = -1;
    Panels<T> a{};
    for (Index piece = 0; claims.next(piece);) {
        strip = tiling.strip_of(piece, strip);
        const Index chunk = tiling.chunk_of(piece, strip);
        const Cell cell{tiling.rows(strip), tiling.cols(strip, chunk), depth};
        if (!worker.has_memory()) {
            Product<T> rest = p;
            rest.beta = depth.begin == 0 ? p.beta : T(1);
            multiply_without_workspace(rest, cell);
            continue;
        }
        if (std::exchange(held_block, strip.block) != strip.block) a = worker.pack_a(cell.rows, depth);
        const auto multiply = [&](const PanelOfB<T>& b) { worker.multiply(a, b, cell, depth.begin == 0); };
        const Range panel = tiling.panel(strip.panel);
        const Index elements = round_up(panel.size(), plan.nr) * plan.kc;
        if (!plan.pack_b) multiply({.buffer = nullptr, .cols = panel, .is_packed = true});
        else if (p.m() <= tiling.mc() || !shared[strip.panel].with_chunk(chunk, panel, elements, multiply))
            multiply({.buffer = worker.own_b(), .cols = cell.cols, .is_packed = false});
    }
}

template <class T>
[[gnu::noinline]] void multiply_by_shared_blocks(const Product<T>& p, const Plan& plan, const Team& team) {
    const Index groups = min(min(team.size(), topology().cache_groups), max_panels);
    const Index panels = clamp(p.n() / dispatch.crossovers.least_panel_cols, 1, groups);
    for (const Range cols : Steps({0, p.n()}, plan.pack_b ? even_step(p.n(), panels * plan.nc, plan.nr) : p.n())) {
        const Tiling tiling(p.m(), cols, p.band, plan, panels, team.size());
        const Index pieces = tiling.pieces();
        SharedPanel<T> shared[max_panels];
        for (const Range depth : Steps({0, p.k()}, plan.kc)) {
            for (Index i = 0; i < panels; ++i) shared[i].clear();
            team.run(pieces, [&](Claims& claims) { multiply_pieces(p, plan, tiling, depth, shared, claims); });
        }
    }
}

}  // namespace hpc::level3
