// LU of a few columns, one at a time. A tall leaf is split by rows, which changes neither the pivots nor the bits.
#pragma once

#include <utility>

#include "src/lapack/policy.hpp"
#include "src/level1/reduce.hpp"

namespace hpc::lapack {

// Each thread eliminates in its own rows, and finds their candidate for the next pivot.
template <class T>
[[gnu::noinline]] Failure factor_tall_leaf(Matrix<T> a, Index* pivots, const Team& team) {
    const Kernels<T>& kernel = kernels<T>();
    const Index parts = team.size();
    Index candidates[max_threads];
    T pivot_row[max_panel_cols];
    Failure failure = 0;
    for (Index j = -1; j < a.cols; ++j) {
        team.for_each(parts, [&](Index part) {
            const Range rows = share({0, a.rows}, part, parts, cache_line / sizeof(T)).within({j + 1, a.rows});
            candidates[part] = -1;
            if (rows.empty()) return;
            if (j >= 0) kernel.factors.eliminate(rows, a.cols - j, &a(0, j), a.col_step, pivot_row + j);
            if (j + 1 < a.cols)
                candidates[part] = rows.begin + kernel.vectors.largest(rows.size(), &a(rows.begin, j + 1));
        });
        const Index next = j + 1;
        if (next == a.cols) break;
        Index row = next;
        for (const Index other : std::span(candidates, parts))
            if (other >= 0 && level1::beats<true>(magnitude(a(other, next)), magnitude(a(row, next)))) row = other;
        pivots[next] = row;
        for (Index c = 0; c < a.cols; ++c) {
            std::swap(a(next, c), a(row, c));
            pivot_row[c] = a(next, c);
        }
        if (pivot_row[next] == T(0)) failure = first_of(failure, next + 1);
    }
    return failure;
}

// Pivots count from 0.
template <class T>
Failure factor_leaf(Matrix<T> a, Index* pivots) {
    if (const Team team(cycles_to_read<T>(a.rows * a.cols)); team.size() > 1 && a.rows > a.cols)
        return factor_tall_leaf(a, pivots, team);
    return kernels<T>().factors.lu(a.rows, a.cols, a.data, a.col_step, pivots);
}

}  // namespace hpc::lapack
