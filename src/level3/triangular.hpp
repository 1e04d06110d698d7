// trmm and trsm. The left-side forms are the right-side ones on transposed views.
#pragma once

#include "src/level3/product.hpp"

namespace hpc::level3 {

// X = alpha X A, or X = alpha X inverse(A), for some rows of the m x n matrix X and a nonzero alpha. Their bits do not
// depend on which rows.
template <class T>
void apply_to_rows(Apply apply, Index m, Range rows, Index n, T alpha, const Triangular<T>& a, View<T> x);

// The same for all of X.
template <class T>
void apply_right(Apply apply, Index m, Index n, T alpha, const Triangular<T>& a, View<T> x) {
    if (!(alpha == T(0))) apply_to_rows(apply, m, {0, m}, n, alpha, a, x);
    else if (x.row_step == 1) scale(m, n, alpha, x.data, x.col_step);
    else scale(n, m, alpha, x.data, x.row_step);
}

// X = alpha A X, or X = alpha inverse(A) X.
template <class T>
void apply_left(Apply apply, Index m, Index n, T alpha, const Triangular<T>& a, View<T> x) {
    apply_right(apply, n, m, alpha, a.transposed(), x.transposed());
}

}  // namespace hpc::level3
