// Linear systems by LU.
#pragma once

#include "src/lapack/lu/factor.hpp"

namespace hpc::lapack {

// B = inverse(op(A)) B.
template <class T, class Int>
void solve_lu(Matrix<const T> factors, Op op, const Int* pivots, Matrix<T> b) {
    const auto [transpose, conjugate] = op;
    const Triangular<T> l{.matrix = factors, .lower = true, .conjugate = conjugate, .unit = true};
    const Triangular<T> u{.matrix = factors, .lower = false, .conjugate = conjugate};
    if (!transpose) swap_rows<T, Int>(b, {0, b.rows}, {pivots, 1});
    level3::solve(transpose ? u.transposed() : l, b);
    level3::solve(transpose ? l.transposed() : u, b);
    if (transpose) swap_rows<T, Int>(b, {0, b.rows}, {pivots, 1}, false);
}

template <class T, class Int>
Failure factor_and_solve_lu(Matrix<T> a, Int* pivots, Matrix<T> b) {
    constexpr Index few_cols = 8;  // more fill the vectors of trsm
    if (is_tiny_square(a) && b.cols <= few_cols) return solve_tiny_system(a, pivots, b);
    const Failure failure = factor_lu(a, pivots);
    if (failure == 0) solve_lu<T, Int>(a, Op{}, pivots, b);
    return failure;
}

}  // namespace hpc::lapack
