// ger, syr, syr2 and gemm with a tiny k, a column at a time, so that each column is one stream of aligned stores.
#pragma once

#include "kernels/vector.hpp"

namespace hpc::HPC_ISA {

// column[i] = updated(i, lanes). It uses no masks, since a masked store would stall the next column's loads.
template <class T, class Updated>
void rewrite_column(T* column, Range span, Index fetch_ahead, Updated updated) {
    constexpr Index least_to_align = 8 * lanes<T>;
    if (span.size() < least_to_align) {
        Index i = span.begin;
        for (; i + lanes<T> <= span.end; i += lanes<T>) store(column + i, updated(i, AllLanes<T>{}));
        return in_pieces<T>(i, span.size(), [&](Index at, auto live) { live.store(column + at, updated(at, live)); });
    }
    // The ends are whole vectors that overlap the middle.
    const Index last = span.end - lanes<T>;
    const Vec<T> head = updated(span.begin, AllLanes<T>{});
    const Vec<T> tail = updated(last, AllLanes<T>{});
    constexpr int round = 128 / vector_bytes;
    Index i = span.begin + lanes<T> - misalignment(column + span.begin);
    for (; has_fma && i + (round - 1) * lanes<T> < last; i += round * lanes<T>) {
        if (fetch_ahead != 0) {
            prefetch<Cache::level2>(column + i + fetch_ahead);
            prefetch<Cache::level2>(column + i + fetch_ahead + cache_line / sizeof(T));
        }
        Vec<T> values[round];
        unroll<round>([&](int v) { values[v] = updated(i + v * lanes<T>, AllLanes<T>{}); });
        unroll<round>([&](int v) { store(column + i + v * lanes<T>, values[v]); });
    }
    for (; i < last; i += lanes<T>) store(column + i, updated(i, AllLanes<T>{}));
    store(column + span.begin, head);
    store(column + last, tail);
}

template <class T, int Terms>
HPC_KERNEL void rank_update(const ColumnUpdate<T>& __restrict update) {
    // One stream does not saturate memory, so a large matrix also prefetches the next column.
    constexpr Index beyond_caches = (16 << 20) / sizeof(T);
    const bool is_far = update.a.band.is_whole() && update.rows.size() * update.cols.size() > beyond_caches;
    const T* x[Terms];
    unroll<Terms>([&](int t) { x[t] = update.terms[t].x - update.rows.begin; });
    T* column = update.a.column(update.cols.begin);
    Index step = update.a.step + update.a.growth * update.cols.begin;
    for (Index j = update.cols.begin; j < update.cols.end; ++j, column += step, step += update.a.growth) {
        const Range span = update.a.band.rows_of({j, j + 1}).within(update.rows);
        Factor<T> factors[Terms];
        bool changes = false;
        unroll<Terms>([&](int t) {
            const T y = conj(update.terms[t].y[j], update.conjugate_y);
            changes = changes || !(y == T(0));
            factors[t] = Factor<T>(scaled(update.terms[t].alpha, y), update.conjugate_x);
        });
        if (span.empty() || !changes) continue;
        rewrite_column(column, span, is_far ? step : 0, [&](Index i, auto live) {
            Vec<T> sum = live.load(column + i);
            unroll<Terms>([&](int t) { sum = factors[t].times_plus(live.load(x[t] + i), sum); });
            return sum;
        });
    }
}

// A rank update with gemm's rules: a real beta, and no skipping of zeros.
template <class T, int Depth>
HPC_KERNEL void shallow_product(const TileArgs<T>& __restrict args, const T* a, const T* b, T* c, Index rows,
                                Index cols, Band band) {
    alignas(vector_bytes) static constexpr Real<T> zeros[lanes<Real<T>>] = {};
    const Index reads_c = real(args.beta) == 0 ? 0 : -1;
    const Vec<T> beta = broadcast(real(args.beta));
    for (Index j = 0; j < cols; ++j, b += args.b_col_step, c += args.c_step) {
        const Range span = band.rows_of({j, j + 1}).within({0, rows});
        if (span.empty()) continue;
        Factor<T> factors[Depth];
        unroll<Depth>([&](int p) {
            factors[p] =
                Factor<T>(scaled(args.alpha, conj(b[p * args.b_row_step], args.conjugate_b)), args.conjugate_a);
        });
        const T* const old = reads_c != 0 ? c : reinterpret_cast<const T*>(zeros);
        rewrite_column(c, span, args.c_ahead, [&](Index i, auto live) {
            Vec<T> sum = live.load(old + (i & reads_c)) * beta;
            unroll<Depth>([&](int p) { sum = factors[p].times_plus(live.load(a + p * args.a_step + i), sum); });
            return sum;
        });
    }
}

}  // namespace hpc::HPC_ISA
