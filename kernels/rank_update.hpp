// A += x y' for one or two terms, a column at a time.
#pragma once

#include "kernels/vector.hpp"

namespace hpc::HPC_ISA {

template <class T, int Terms>
HPC_KERNEL void rank_update(const ColumnUpdate<T>& __restrict update) {
    constexpr Index least_to_align = 8 * lanes<T>;
    // One stream alone leaves memory idle, so the next column is fetched too.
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
        const auto updated = [&](Index i, auto live) {
            Vec<T> sum = live.load(column + i);
            unroll<Terms>([&](int t) { sum = factors[t].times_plus(live.load(x[t] + i), sum, live); });
            return sum;
        };
        if (span.size() < least_to_align) {
            Index i = span.begin;
            for (; i + lanes<T> <= span.end; i += lanes<T>) store(column + i, updated(i, AllLanes<T>{}));
            in_pieces<T>(i, span.size(), [&](Index at, auto live) { live.store(column + at, updated(at, live)); });
            continue;
        }
        // The middle is stored at aligned addresses, and the ends are whole vectors that overlap it.
        const Index last = span.end - lanes<T>;
        const Vec<T> head = updated(span.begin, AllLanes<T>{});
        const Vec<T> tail = updated(last, AllLanes<T>{});
        for (Index i = span.begin + lanes<T> - misalignment(column + span.begin); i < last; i += lanes<T>) {
            if (is_far) prefetch<Cache::level2>(column + i + update.a.step);
            store(column + i, updated(i, AllLanes<T>{}));
        }
        store(column + span.begin, head);
        store(column + last, tail);
    }
}

}  // namespace hpc::HPC_ISA
