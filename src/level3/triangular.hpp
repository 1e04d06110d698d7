// trmm and trsm. The left-side forms are the right-side ones on transposed views.
#pragma once

#include "src/core/matrix.hpp"

namespace hpc::level3 {

// X = alpha X A, or X = alpha X inverse(A), where X is m x n.
template <class T>
void apply_right(Apply apply, Index m, Index n, T alpha, const Triangular<T>& a, View<T> x);

// X = alpha A X, or X = alpha inverse(A) X.
template <class T>
void apply_left(Apply apply, Index m, Index n, T alpha, const Triangular<T>& a, View<T> x) {
    apply_right(apply, n, m, alpha, a.transposed(), x.transposed());
}

}  // namespace hpc::level3
