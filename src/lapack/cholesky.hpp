// Cholesky's factorization. An upper triangle is the lower one of the transposed view.
#pragma once

#include "src/core/split.hpp"
#include "src/level3/product.hpp"
#include "src/level3/triangular.hpp"

namespace hpc::lapack {

// Returns LAPACK's info.
template <class T>
Index factor_cholesky(Index n, View<T> a) {
    if (n <= max_cholesky_order) return kernels<T>().factors.cholesky(n, a);
    const Index done = halve(n, 16);
    const Index rest = n - done;
    if (const Index info = factor_cholesky(done, a)) return info;
    const View<T> below = a.from(done, 0);
    level3::apply_right<T>(Apply::inverse, rest, done, 1, Triangular<T>{a, true, false, false}.adjoint(), below);
    level3::multiply(
        level3::product_into<T>(rest, rest, done, -1, {below}, {below, true}, 1, a.from(done, done), lower_triangle));
    const Index info = factor_cholesky(rest, a.from(done, done));
    return info != 0 ? done + info : 0;
}

template <class T>
void solve_cholesky(bool lower, Index n, Index count, const T* a, Index lda, T* b, Index ldb) {
    const Triangular<T> stored{column_major(a, lda), lower, false, false};
    const Triangular<T> l = lower ? stored : stored.adjoint();
    level3::apply_left<T>(Apply::inverse, n, count, 1, l, column_major(b, ldb));
    level3::apply_left<T>(Apply::inverse, n, count, 1, l.adjoint(), column_major(b, ldb));
}

}  // namespace hpc::lapack
