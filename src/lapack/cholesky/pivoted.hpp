// dpstrf: Cholesky's factorization of a semidefinite matrix, with the largest diagonal entry as each pivot (Lucas,
// 2004).
#pragma once

#include "src/lapack/dense.hpp"

namespace hpc::lapack {

// The vector kernel compares magnitudes, which is right unless the winner is negative.
template <class R>
Index largest_place(Index n, const R* x) {
    const Index place = kernels<R>().vectors.largest(n, x);
    return x[place] < 0 ? std::max_element(x, x + n) - x : place;
}

// Factors the lower triangle, and returns the rank. It stops at a pivot of at most `tolerance`, which has LAPACK's
// default if negative. `remaining` has room for the diagonal.
template <class T>
Index factor_cholesky_with_pivoting(const Matrix<T>& a, Integers order, Real<T> tolerance, Real<T>* remaining) {
    constexpr Index widest = 32;
    const Index n = a.rows;
    const OneThreadIfShort serial(cycles_to_multiply<T>(n, n, n) / 12);
    for (Index j = 0; j < n; ++j) order.set(j, j + 1);
    Index rank = 0;
    for (const Range panel : Steps({0, n}, min(crossovers().narrowest_panel, widest))) {
        Index partners[widest];
        for (Index i = panel.begin; i < n; ++i) remaining[i] = real(a(i, i));
        for (Index j = panel.begin; j < panel.end; rank = ++j) {
            const Index best = j + largest_place(n - j, remaining + j);
            const Real<T> pivot = remaining[best];
            if (j == 0 && tolerance < 0) tolerance = Real<T>(n) * unit_roundoff<Real<T>> * pivot;
            if (!(pivot > (j == 0 ? 0 : tolerance))) {
                if (j > 0) a(j, j) = pivot;
                break;
            }
            exchange_symmetrically(a, panel.begin, j, partners[j - panel.begin] = best, true);
            remaining[best] = remaining[j];
            const Index displaced = order[j];
            order.set(j, order[best]), order.set(best, displaced);
            T row[widest];
            for (Index p = panel.begin; p < j; ++p) row[p - panel.begin] = conj(a(j, p));
            const Strided<T> column = a.column(j).from(j + 1);
            a(j, j) = square_root(pivot);
            if (j + 1 == n) continue;
            multiply_vector(-1, a.block({j + 1, n}, {panel.begin, j}), Strided<T>{row, 1}, 1, column);
            scale(n - j - 1, 1 / real(a(j, j)), column);
            for (Index i = j + 1; i < n; ++i) remaining[i] -= squared_modulus(a(i, j));
        }
        // The earlier columns take the panel's exchanges in one pass.
        for (Index c = 0; c < panel.begin && a.is_column_major(); ++c)
            for (Index j = panel.begin; j < rank; ++j) std::swap(a(j, c), a(partners[j - panel.begin], c));
        for (Index j = panel.begin; j < rank && !a.is_column_major(); ++j)
            swap(panel.begin, a.row(j), a.row(partners[j - panel.begin]));
        if (rank < panel.end || rank == n) break;
        const Matrix<T> below = a.cols_in(panel).below(panel.end);
        level3::multiply(-1, below, adjoint(below), 1, a.trailing(panel.end), lower_triangle);
    }
    return rank;
}

}  // namespace hpc::lapack
