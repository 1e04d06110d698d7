// trmm and trsm. The left-side forms are the right-side ones on transposed views.
#pragma once

#include "src/level3/multiply.hpp"

namespace hpc::level3 {

// X = alpha X A, or X = alpha X inverse(A), for some rows of X and a nonzero alpha. Their bits do not depend on which.
template <class T>
void apply_to_rows(Apply apply, T alpha, const Triangular<T>& a, Matrix<T> x, Range rows);

// apply_to_rows() for all of X, on threads.
template <class T>
void apply_right(Apply apply, std::type_identity_t<T> alpha, const Triangular<T>& a, Matrix<T> x) {
    if (alpha == T(0)) scale(alpha, x);
    else apply_to_rows(apply, alpha, a, x, {0, x.rows});
}

// X = alpha A X, or X = alpha inverse(A) X.
template <class T>
void apply_left(Apply apply, std::type_identity_t<T> alpha, const Triangular<T>& a, Matrix<T> x) {
    apply_right(apply, alpha, a.transposed(), x.transposed());
}

// X = inverse(A) X.
template <class T>
void solve(const Triangular<T>& a, Matrix<T> x) {
    apply_left(Apply::inverse, 1, a, x);
}

}  // namespace hpc::level3
