// The inverse of a triangle, in place.
#pragma once

#include "src/core/split.hpp"
#include "src/level3/triangular.hpp"

namespace hpc::lapack {

// LAPACK's info for a singular triangle.
template <class T>
Index first_zero_on_diagonal(Index n, View<const T> a) {
    for (Index j = 0; j < n; ++j)
        if (a(j, j) == T(0)) return j + 1;
    return 0;
}

// Column by column, from the end at which the triangle is narrowest. Reversed steps turn a lower triangle into this.
template <class T>
void invert_small_upper(Index n, View<T> a, bool unit) {
    for (Index j = 0; j < n; ++j) {
        if (!unit) a(j, j) = divide(T(1), a(j, j));
        for (Index i = 0; i < j; ++i) {
            T sum = unit ? a(i, j) : a(i, i) * a(i, j);
            for (Index p = i + 1; p < j; ++p) sum = sum + a(i, p) * a(p, j);
            a(i, j) = unit ? -sum : -(sum * a(j, j));
        }
    }
}

// The block off the diagonal is multiplied by the inverse of the triangle beside it, and solved with the one above or
// below it. That is LAPACK's order, which keeps the residual of X A = I small.
template <class T>
void invert(Index n, View<T> a, bool lower, bool unit) {
    constexpr Index leaf_order = 8;
    if (n == 0) return;
    if (n <= leaf_order)
        return invert_small_upper(n, lower ? View<T>{&a(n - 1, n - 1), -a.row_step, -a.col_step} : a, unit);
    const Index middle = halve(n, leaf_order);
    const Range rows = lower ? Range{middle, n} : Range{0, middle};
    const Range cols = lower ? Range{0, middle} : Range{middle, n};
    const Triangular<T> whole{a, lower, false, unit};
    const View<T> block = a.from(rows.begin, cols.begin);
    invert(rows.size(), a.from(rows.begin, rows.begin), lower, unit);
    level3::apply_left<T>(Apply::product, rows.size(), cols.size(), 1, whole.from(rows.begin), block);
    level3::apply_right<T>(Apply::inverse, rows.size(), cols.size(), -1, whole.from(cols.begin), block);
    invert(cols.size(), a.from(cols.begin, cols.begin), lower, unit);
}

}  // namespace hpc::lapack
