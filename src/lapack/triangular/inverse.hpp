// dtrtri: the inverse of a triangle, in place.
#pragma once

#include "src/lapack/policy.hpp"
#include "src/level3/triangular.hpp"

namespace hpc::lapack {

template <class T>
Failure first_zero_on_diagonal(const Triangular<T>& a) {
    for (Index j = 0; j < a.order() && !a.unit; ++j)
        if (a.matrix(j, j) == T(0)) return j + 1;
    return 0;
}

template <class T>
Failure solve_if_regular(const Triangular<T>& a, Matrix<T> b) {
    const Failure failure = first_zero_on_diagonal(a);
    if (failure == 0) level3::solve(a, b);
    return failure;
}

// dtrti2 for an upper triangle. A lower one is passed as its reversed view.
template <class T>
void invert_small_upper(Matrix<T> a, bool unit) {
    for (Index j = 0; j < a.cols; ++j) {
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
void invert_by_halves(Matrix<T> a, bool lower, bool unit) {
    constexpr Index leaf_order = 8;
    const Index n = a.rows;
    if (n <= leaf_order) return invert_small_upper(lower ? a.reversed() : a, unit);
    const Index middle = halve(n, leaf_order);
    const Range rows = lower ? Range{middle, n} : Range{0, middle};
    const Range cols = lower ? Range{0, middle} : Range{middle, n};
    const Triangular<T> whole{a, lower, false, unit};
    invert_by_halves(a.block(rows, rows), lower, unit);
    level3::apply_left(Apply::product, 1, whole.block(rows), a.block(rows, cols));
    level3::apply_right(Apply::inverse, -1, whole.block(cols), a.block(rows, cols));
    invert_by_halves(a.block(cols, cols), lower, unit);
}

template <class T>
Failure invert_triangle(Matrix<T> a, bool lower, bool unit) {
    if (const Failure failure = first_zero_on_diagonal<T>({a, lower, false, unit})) return failure;
    const OneThreadIfShort serial(cycles_to_multiply<T>(a.rows, a.rows, a.rows) / 6);
    if (!a.empty()) invert_by_halves(a, lower, unit);
    return 0;
}

}  // namespace hpc::lapack
