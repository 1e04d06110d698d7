// Cholesky's factorization, by halves. An upper triangle is the lower one of the transposed view.
#pragma once

#include "src/lapack/policy.hpp"
#include "src/level3/triangular.hpp"

namespace hpc::lapack {

template <class T>
Failure factor_cholesky_by_halves(Matrix<T> a) {
    if (a.rows <= max_cholesky_order) return kernels<T>().factors.cholesky(a.rows, a);
    const Index done = halve(a.rows, 16);
    if (const Failure failure = factor_cholesky_by_halves(a.leading(done))) return failure;
    const Matrix<T> below = a.left_of(done).below(done);
    level3::apply_right(Apply::inverse, 1, lower_of(a.leading(done)).adjoint(), below);
    level3::multiply(-1, below, level3::adjoint(below), 1, a.trailing(done), lower_triangle);
    return shifted(factor_cholesky_by_halves(a.trailing(done)), done);
}

// Fails at the first leading minor that is not positive.
template <class T>
Failure factor_cholesky(Matrix<T> a, bool lower) {
    const OneThreadIfShort serial(cycles_to_multiply<T>(a.rows, a.rows, a.rows) / 6);
    return factor_cholesky_by_halves(lower ? a : a.transposed());
}

template <class T>
void solve_cholesky(const Triangular<T>& factor, Matrix<T> b) {
    const Triangular<T> l = factor.lower ? factor : factor.adjoint();
    level3::solve(l, b);
    level3::solve(l.adjoint(), b);
}

template <class T>
Failure factor_and_solve_cholesky(Matrix<T> a, bool lower, Matrix<T> b) {
    const Failure failure = factor_cholesky(a, lower);
    if (failure == 0) solve_cholesky<T>({a, lower}, b);
    return failure;
}

}  // namespace hpc::lapack
