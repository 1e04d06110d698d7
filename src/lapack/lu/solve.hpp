// Linear systems by LU.
#pragma once

#include "src/lapack/lu/factor.hpp"

namespace hpc::lapack {

// B = inverse(op(A)) B.
template <class T, class Int>
void solve_lu(Matrix<const T> factors, bool transpose, bool conjugate, const Int* pivots, Matrix<T> b) {
    const Triangular<T> l{factors, true, conjugate, true};
    const Triangular<T> u{factors, false, conjugate, false};
    if (!transpose) swap_rows<T, Int>(b, {0, b.rows}, {pivots, 1});
    level3::solve(transpose ? u.transposed() : l, b);
    level3::solve(transpose ? l.transposed() : u, b);
    if (transpose) swap_rows<T, Int>(b, {0, b.rows}, {pivots, 1}, false);
}

template <class T, class Int>
Failure factor_and_solve_lu(Matrix<T> a, Int* pivots, Matrix<T> b) {
    const Failure failure = factor_lu(a, pivots);
    if (failure == 0) solve_lu<T, Int>(a, false, false, pivots, b);
    return failure;
}

}  // namespace hpc::lapack
